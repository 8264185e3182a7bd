package browser_test

import (
	"bytes"
	"fmt"
	"image"
	_ "image/png"
	"os"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/internal/scrub"
)

const (
	canary      = "zq7 canary <&> value-9"
	placeholder = "{{secret:K}}"
)

// conceal tells the shared browser of the canary, for one test.
func (r *rig) conceal() {
	r.set.HideSecrets(scrub.New([]scrub.Secret{{Value: canary, StandIn: placeholder}}).Replace)
	r.Cleanup(func() { r.set.HideSecrets(nil) })
}

func (c card) actWith(secret string) (tool.Result, error) {
	return c.rig.set.Act(c.rig.Context(), c.call, c.Target, func(text string) (string, error) {
		return strings.ReplaceAll(text, placeholder, secret), nil
	})
}

// inks counts the red and the blue pixels of a picture.
func inks(t testing.TB, data []byte) (red, blue int) {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(data))
	must(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch r, g, b, _ := picture.At(x, y).RGBA(); {
			case r > g+0x5000 && r > b+0x5000:
				red++
			case b > g+0x5000 && b > r+0x5000:
				blue++
			}
		}
	}
	return red, blue
}

func TestSecretIsBlankedInEveryPictureAndThePageIsLeftAlone(t *testing.T) {
	r := newRig(t)
	const style = `<style>* { font: bold 24px sans-serif; color: red } u { color: blue }</style>`
	r.serve("inner", style+"<p>"+canary)
	r.open(style + `<p><u>😀 Your key is</u> zq7 can<i>ary <&> val</i>ue-9 <u>for now.</u></p><input size=30 value="` + canary + `">
		<textarea>` + canary + `</textarea><select><option>` + canary + `</select><div id=host></div>
		<iframe src="OTHER/inner" style="scale: 0.8; margin: 30px"></iframe><button>` + canary + `</button><button id=b><u>Go</u></button>
		<script>host.attachShadow({mode: 'open'}).textContent = '` + canary + `'
		onload = () => new MutationObserver(() => tell('changed')).observe(document, {subtree: true, childList: true, attributes: true})</script>`)
	red, blue := inks(t, r.do("screenshot").Frame.JPEG)
	if red < 5000 || blue < 500 {
		t.Fatalf("with nothing concealed there are %d red and %d blue pixels", red, blue)
	}
	r.conceal()
	waiting, shot := r.inspect("left_click", "ref", r.ref("Go")), r.do("screenshot", "save", true)
	view, err := r.set.View(t.Context())
	must(t, err)
	saved, err := os.ReadFile(shot.Files[0])
	must(t, err)
	for name, data := range map[string][]byte{
		"the card": waiting.Frame.JPEG, "the detail": waiting.Detail.JPEG, "the screenshot": shot.Frame.JPEG, "the file": saved,
		"the live view": view.JPEG, "the zoom": r.do("zoom", "region", []int{100, 10, 700, 400}).Frame.JPEG,
	} {
		red, _ := inks(t, data)
		equal(t, "the secret's pixels in "+name, red, 0)
	}
	if _, left := inks(t, shot.Frame.JPEG); left < blue*9/10 {
		t.Errorf("only %d of the %d pixels of other text are left", left, blue)
	}
	r.wantHeard()
}

func TestMovingSecretBlanksThePicture(t *testing.T) {
	r := newRig(t)
	r.conceal()
	r.open(`<style>@keyframes go { to { top: 700px } }</style>
		<b style="position: fixed; top: 0; font-size: 30px; color: red; animation: go 3s linear infinite">` + canary)
	red, _ := inks(t, r.do("screenshot").Frame.JPEG)
	equal(t, "the secret's pixels", red, 0)
}

func TestSecretIsScrubbedBeforeAnyTextIsShortened(t *testing.T) {
	r := newRig(t)
	r.conceal()
	opened := r.open(`<body><script>const across = (limit) => 'a'.repeat(limit - 12) + ' ` + canary + ` and on'
		const add = (tag, properties, to = document.body) => to.appendChild(Object.assign(document.createElement(tag), properties))
		document.title = across(200)
		add('button', {textContent: across(200), onclick: () => alert(across(2000))})
		add('button', {textContent: 'Short ' + across(74)})
		add('input', {value: across(300)})
		add('option', {label: across(60)}, add('select', {ariaLabel: 'List'}))
		add('input', {type: 'checkbox'}).after(across(60))
		for (const n of [1, 2]) add('button', {textContent: 'Twin'}, add('p', {textContent: across(80)}))
		add('p', {textContent: across(2000)})
		console.log(across(494)); console.log({key: across(50) + across(100)})
		history.replaceState(0, '', '?' + 'a'.repeat(290 - location.href.length) + encodeURIComponent('` + canary + `'))</script>`)
	said := []string{
		opened.Text, fmt.Sprint(opened.Tabs), r.do("find", "query", "twin").Text, r.do("read_page", "filter", "all").Text,
		r.do("get_page_text").Text, r.do("read_console").Text, r.refused("form_input", "ref", r.ref("List"), "value", "none"),
	}
	for _, c := range []card{r.inspect("left_click", "ref", r.ref("Short")), r.inspect("left_click", "x", 20, "y", 15)} {
		said = append(said, c.Action, c.Name, c.approve().Text)
	}
	said = append(said, r.do("dialog", "accept", true).Text)
	r.has(said[3], "aaa "+placeholder+"…")
	r.lacks(strings.Join(said, "\n"), "zq7")
}

func TestSecretCannotFollowTheFocusIntoAnotherSitesFrame(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<input id=i><script>onkeydown = oninput = (e) => tell('frame got', e.key, i.value); onfocus = () => i.focus()</script>`)
	r.open(`<input aria-label=Key oninput="tell(this.value); frames[0].focus()"><iframe src="OTHER/inner"></iframe>`)
	_, err := r.inspect("type", "ref", r.ref("Key"), "text", placeholder).actWith("wholly-here")
	must(t, err)
	r.wantHeard("wholly-here")

	r.serve("tab", `<input aria-label=User><iframe src="OTHER/inner"></iframe><button>Go</button>`)
	r.do("navigate", "url", r.url("tab"))
	_, err = r.inspect("type", "ref", r.ref("User"), "text", "me\t"+placeholder).actWith("wholly-here")
	r.has(fmt.Sprint(err), "part of the way")
	r.click("Go")
	_, err = r.inspect("type", "text", placeholder).actWith("wholly-here")
	r.has(fmt.Sprint(err), "a secret cannot be typed into button 'Go'")
	r.wantHeard()
}

func TestSecretFillsTheNextFieldOrARowOfBoxesAndIsBlankedThere(t *testing.T) {
	r := ownRig(t, options(guard.Rules{}))
	r.open(`<style>input { font: bold 30px sans-serif; color: red; width: 150px }</style><form action=sent>
		<input aria-label=User name=u style="color: blue"><input name=k maxlength=5>
		<p oninput="event.target.nextElementSibling.focus()"><input aria-label=Code name=c maxlength=1>` +
		strings.Repeat("<input name=c maxlength=1>", 3) + `<button>Go</button>`)
	_, err := r.inspect("type", "ref", r.ref("User"), "text", "me\t"+placeholder).actWith("too-long-for-it")
	must(t, err)
	_, err = r.inspect("type", "ref", r.ref("Code"), "text", placeholder).actWith("4711")
	must(t, err)
	if red, blue := inks(t, r.do("screenshot").Frame.JPEG); red > 0 || blue == 0 {
		t.Errorf("%d pixels of the secrets show, and %d of the name", red, blue)
	}
	r.lacks(r.do("read_page").Text, "too-l", `"7"`)
	r.click("Go")
	r.wantHeard("sent c=4&c=7&c=1&c=1&k=too-l&u=me")
}

func TestFieldOnPlainHTTPIsInsecureUnlessOnLoopback(t *testing.T) {
	// The browser does not take this spelling of the tests' server for loopback.
	disguised := strings.Replace(web.site, "127.0.0.1", "[::ffff:7f00:1]", 1)
	g, err := guard.New(guard.Rules{Offline: true, AllowPrivate: []string{web.site, web.other, disguised}})
	must(t, err)
	r := ownRig(t, browser.Options{Args: options(guard.Rules{}).Args, Guard: g})
	r.serve("inner", `<input aria-label=Inner>`)
	r.open(`<input aria-label=Outer><iframe src="http://` + disguised + r.folder + `inner"></iframe>`)
	for name, want := range map[string]string{"Outer": web.site + " false", "Inner": disguised + " true"} {
		c := r.inspect("type", "ref", r.ref(name), "text", "x")
		equal(t, "Site and Insecure", fmt.Sprint(c.Site, " ", c.Insecure), want)
	}
}
