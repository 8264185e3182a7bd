package browser_test

import (
	"errors"
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
)

// A user works the browser through the live view.
type user struct {
	*rig
	tool.Controls
}

func (r *rig) lend() user {
	r.Helper()
	controls, err := r.set.BeginTakeOver(r.Context())
	must(r, err)
	r.Cleanup(func() { must(r, controls.Close()) })
	return user{r, controls}
}

func (u user) send(inputs ...tool.Input) {
	u.Helper()
	for _, input := range inputs {
		must(u, u.Send(u.Context(), input))
	}
}

func pointer(kind tool.InputKind, x, y int) tool.Input {
	return tool.Input{Kind: kind, At: image.Pt(x, y), Button: "left"}
}

func (u user) clickAt(x, y int) {
	u.Helper()
	u.send(pointer(tool.PointerMove, x, y), pointer(tool.PointerDown, x, y), pointer(tool.PointerUp, x, y))
}

func (u user) write(text string) {
	u.Helper()
	for _, r := range text {
		u.send(tool.Input{Kind: tool.TextInput, Text: string(r)})
	}
}

func (u user) press(keys string) {
	u.Helper()
	chords, err := tool.ParseChords(keys)
	must(u, err)
	for _, chord := range chords {
		u.send(tool.Input{Kind: tool.KeyInput, Keys: chord})
	}
}

// sees waits until the live view shows an address, and returns that frame.
func (u user) sees(address string) (frame *tool.Frame) {
	u.Helper()
	u.eventually("the view shows "+address, func() bool {
		frame, _ = u.set.View(u.Context())
		return frame != nil && strings.HasPrefix(frame.URL, address)
	})
	return frame
}

// brightness is that of a pixel of the live view, from 0 to 255.
func (u user) brightness(x, y int) int {
	u.Helper()
	picture, err := u.sees("").Decode()
	must(u, err)
	_, green, _, _ := picture.At(x, y).RGBA()
	return int(green >> 8)
}

// heardNow waits for what the pages should have told, and checks that it is all.
func (r *rig) heardNow(want ...string) {
	r.Helper()
	r.awaitHeard(want[len(want)-1])
	r.wantHeard(want...)
}

func TestUserSignsInAcrossTwoHostsAndTheAgentHearsNothingOfIt(t *testing.T) {
	r := newRig(t)
	r.serve("login", `<form action=check><input name=u style="`+at100+`"><input name=p type=password><button>Go</button></form>
		<script>oninput = (e) => console.log('typed', e.target.value); onload = () => tell('login')</script>`)
	r.handle("check", func(w http.ResponseWriter, req *http.Request) {
		r.hear("checked " + req.URL.RawQuery)
		http.Redirect(w, req, r.url("back?code=ticket"), http.StatusFound)
	})
	r.handle("back", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "who", Value: "ada", Path: r.folder})
		fmt.Fprint(w, `<script>opener.postMessage('hunter2-É'); close()</script>`)
	})
	r.open(`<button style="` + at100 + `" onclick="open('OTHER/login', '', 'width=400,height=300')">Sign in</button><p id=p></p>
		<script>console.log('earlier'); onmessage = async (e) => {
			p.textContent = document.cookie + ' ' + e.data; console.log('welcome'); await fetch('forbidden').catch(() => {}); tell('in') }</script>`)

	u := r.lend()
	r.has(r.refused("screenshot"), "the user has the browser")
	u.clickAt(150, 120)
	u.sees(r.otherURL("login"))
	r.heardNow("login")
	u.clickAt(150, 120)
	u.write("Ada L")
	u.press("Tab")
	u.write("hunter2-Éx")
	u.press("BackSpace Return")
	r.heardNow("checked u=Ada+L&p=hunter2-%C3%89", "in")
	u.sees(r.url("page"))
	must(t, u.Close())

	var said string
	for _, name := range []string{"read_page", "read_console", "read_network", "list_tabs"} {
		said += r.do(name).Text + "\n"
	}
	r.has(said, "who=ada [password]", "earlier", "Listed 1 tab")
	r.lacks(said, "hunter2", "Ada", "typed", "welcome", "login", "ticket", "forbidden", "has closed")
	r.value("console.log('later'), fetch('later')")
	r.has(r.do("read_console").Text, "later")
	r.has(r.do("read_network").Text, "later")
	if u.Send(t.Context(), pointer(tool.PointerDown, 150, 120)) == nil {
		t.Error("input was taken after the hand-back")
	}
}

func TestUserDragsScrollsAndTypesInACrossSiteFrame(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<body style="margin:0;height:2000px"><input style="width:200px;height:40px" ondblclick="tell('double')" onchange="tell(value)">
		<input type=range value=0 style="position:absolute;left:0;top:60px;width:200px;margin:0" onchange="tell('slid', value)">
		<script>onscrollend = () => tell('scrolled', scrollY)</script>`)
	r.open(`<iframe src="OTHER/inner" style="position:absolute;left:300px;top:200px;border:0"></iframe>
		<button style="` + at100 + `" onclick="tell('clicked')" onmousedown="tell('down')"></button><script>onmouseup = () => tell('up')</script>`)
	r.do("screenshot") // a frame takes input once it has been drawn
	u := r.lend()
	u.clickAt(350, 220)
	u.write("wrong")
	u.clickAt(320, 220)
	u.clickAt(320, 220)
	u.send(tool.Input{Kind: tool.TextInput, Text: "日本語 ok"})
	u.send(pointer(tool.PointerDown, 308, 268), pointer(tool.PointerMove, 400, 268), pointer(tool.PointerMove, 560, 268), pointer(tool.PointerUp, 560, 268))
	u.send(tool.Input{Kind: tool.Wheel, At: image.Pt(350, 320), Notches: image.Pt(0, 2)})
	r.heardNow("double", "日本語 ok", "slid 100", "scrolled 200")

	for _, bad := range []tool.Input{{}, {Kind: tool.PointerDown, Button: "fourth"}, {Kind: tool.KeyInput}, {Kind: tool.TextInput, Text: "\x00"}} {
		if u.Send(t.Context(), bad) == nil {
			t.Errorf("%+v was taken", bad)
		}
	}
	u.send(pointer(tool.PointerDown, 150, 120))
	must(t, u.Close())
	r.heardNow("down", "up")
}

func TestUserSeesAndWorksTheListOfASelect(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<body style="margin:0;background:black"><select aria-label=S style="width:200px;height:40px;display:block" onchange="tell(value)">
		<option>one<option disabled>two<option>three<option>four</select>`)
	r.open(`<body style="background:black"><iframe src="OTHER/inner" style="position:absolute;left:300px;top:200px;border:0"></iframe>`)
	r.do("screenshot")
	u := r.lend()
	listed := func() bool { return u.brightness(450, 325) > 200 }
	equal(t, "listed at first", listed(), false)
	u.clickAt(350, 220)
	equal(t, "listed after a click", listed(), true)
	u.clickAt(350, 277)
	equal(t, "listed after a click on a disabled line", listed(), true)
	u.clickAt(350, 301)
	r.wantHeard("three")
	equal(t, "listed after the choice", listed(), false)
	u.write(" ")
	u.press("Down Return")
	r.wantHeard("four")
	u.clickAt(400, 220)
	u.clickAt(900, 600)
	equal(t, "listed after a click beside it", listed(), false)
	u.clickAt(350, 220)
	must(t, u.Close())
	r.wantHeard()
	r.has(r.do("list_tabs").Text, "Listed 1 tab")
	r.lacks(r.do("read_page").Text, "expanded")
}

func TestUserSeesAndAnswersDialogs(t *testing.T) {
	r := newRig(t)
	r.open(`<body style="background:black"><button style="` + at100 + `"
		onclick="alert('<b>'); tell(confirm('Sure?'), confirm('Really?'), prompt('Name?', 'old'), prompt('Again?')); alert('Left open')"></button>`)
	u := r.lend()
	u.sees(r.url("page"))
	asked := func() {
		t.Helper()
		r.eventually("a dialog shows", func() bool {
			frame, _ := r.set.View(t.Context())
			return frame != nil && u.brightness(640, 10) > 200
		})
	}
	u.clickAt(150, 120)
	for _, answer := range []func(){
		func() { u.press("Return") },
		func() { u.clickAt(815, 203) },
		func() { u.clickAt(715, 203) },
		func() { u.write("Čeněk\n") },
		func() { u.press("Escape") },
	} {
		asked()
		answer()
	}
	r.heardNow("true false Čeněk ")
	asked()
	must(t, u.Close())
	r.has(r.refused("read_page"), "Left open")
	if frame := r.inspect("dialog", "accept", true).Frame; frame != nil {
		t.Error("a picture from the take-over was kept")
	}
	r.has(r.do("list_tabs").Text, "Listed 1 tab")
	r.do("dialog", "accept", true)
}

func TestUserGoesBackReloadsAndChangesTabsUnderTheGuard(t *testing.T) {
	r := newRig(t)
	const shows = `<script>onpageshow = () => setTimeout(tell, 0, location.pathname.split('/').pop())</script>`
	r.handle("forbidden", func(http.ResponseWriter, *http.Request) { r.hear("forbidden") })
	r.handle("posted", func(w http.ResponseWriter, req *http.Request) {
		r.hear(req.Method)
		fmt.Fprint(w, prelude+shows+`<a href=extra target=_blank style="`+at100+`">x</a>`)
	})
	r.serve("extra", shows+`<a href=forbidden style="`+at100+`">x</a>`)
	r.open(shows + `<form method=post action=posted><button style="` + at100 + `"></button></form>`)
	r.heardNow("page")
	u := r.lend()
	u.press("F5")
	r.heardNow("page")
	u.clickAt(150, 120)
	r.heardNow("POST", "posted")
	u.press("F5 Escape F5 Return")
	r.heardNow("POST", "posted")
	u.clickAt(150, 120)
	r.heardNow("extra")
	u.sees(r.url("extra"))
	u.clickAt(150, 120)
	u.sees(r.url("forbidden"))
	u.press("ctrl+Tab")
	u.sees(r.url("posted"))
	u.press("alt+Left")
	r.heardNow("page")
	u.press("ctrl+w ctrl+Tab")
	u.sees(r.url("forbidden"))
	u.press("ctrl+w")
	u.sees(r.url("page"))
	must(t, u.Close())
	result := r.do("list_tabs")
	equal(t, "the tabs and refusals", fmt.Sprint(len(result.Tabs), result.Refused), "1 []")
	r.wantHeard()
}

func TestLendStartsTheBrowserAndKeepsItFromIdling(t *testing.T) {
	o := options(guard.Rules{})
	o.IdleTimeout, o.FilesDir = 300*time.Millisecond, t.TempDir()
	r := ownRig(t, o)
	u := r.lend()
	u.sees("about:blank")
	if _, err := r.set.BeginTakeOver(t.Context()); err == nil {
		t.Error("the browser was lent twice")
	}
	must(t, u.Close())
	r.open(`<a download=mine.txt href="data:,mine" style="` + at100 + `" onclick="setTimeout(tell, 900, 'still here')">x</a>`)
	u = r.lend()
	u.clickAt(150, 120)
	r.heardNow("still here")
	must(t, u.Close())
	r.lacks(r.do("read_page").Text, "mine.txt", "idle")
	r.eventually("the browser closes", func() bool {
		_, err := r.set.View(t.Context())
		return err != nil
	})
	r.eventually("the user's download is kept", func() bool {
		data, _ := os.ReadFile(filepath.Join(o.FilesDir, "mine.txt"))
		return string(data) == "mine"
	})
}

func TestUserChoosesAFileForThePage(t *testing.T) {
	r := newRig(t)
	r.open(`<input type=file style="` + at100 + `" onchange="files[0].text().then(tell)">`)
	path := filepath.Join(t.TempDir(), "mine.txt")
	must(t, os.WriteFile(path, []byte("1843"), 0o600))
	u := r.lend()
	u.send(pointer(tool.PointerMove, 120, 110), pointer(tool.PointerDown, 120, 110))
	if err := u.Send(t.Context(), pointer(tool.PointerUp, 120, 110)); !errors.Is(err, tool.ErrWantsFile) {
		t.Fatalf("the click gave %v", err)
	}
	u.send(tool.Input{Kind: tool.FilesInput, Files: []string{path}})
	r.awaitHeard("1843")
}
