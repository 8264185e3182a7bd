package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

// postSteps has the steps posted, and returns the settings for that and all that arrives.
func postSteps(t *testing.T) (settings string, posted *output) {
	posted = new(output)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(posted, r.Body) }))
	t.Cleanup(server.Close)
	return fmt.Sprintf("\nrecord: {url: %q, html: true}\n", server.URL), posted
}

// exported returns the last run in every form that the program gives it in.
func (p *program) exported() map[string]string {
	forms := map[string]string{"runs show": p.do("", 0, "runs", "show", "last")}
	for _, format := range []string{"json", "html", "txt"} {
		path := filepath.Join(p.t.TempDir(), "run."+format)
		p.do("", 0, "runs", "export", "last", "-o", path)
		data, err := os.ReadFile(path)
		must(p.t, err)
		forms["the export as "+format] = string(data)
	}
	return forms
}

// wantNoPassword also finds one that is written as keys.
func wantNoPassword(t *testing.T, texts map[string]string, passwords ...string) {
	t.Helper()
	bare := strings.NewReplacer(" ", "", ",", "", "then", "", "shift+", "", `"`, "", "[", "", "]", "", "\n", "")
	for where, text := range texts {
		text = bare.Replace(strings.ToLower(text))
		for _, password := range passwords {
			if at := strings.Index(text, bare.Replace(strings.ToLower(password))); at >= 0 {
				t.Errorf("%s holds %s: …%.200s", where, password, text[max(0, at-100):])
			}
		}
	}
}

// leftBehind adds to the exports all else that a run has written or sent.
func (p *program) leftBehind(steps *output) map[string]string {
	texts := p.exported()
	texts["the terminal"], texts["the step log"], texts["runs list"] = p.stdout.String()+p.stderr.String(), steps.String(), p.do("", 0, "runs", "list")
	for _, file := range p.files("*journal*") {
		data, err := os.ReadFile(file)
		must(p.t, err)
		texts[file] = string(data)
	}
	wantIn(p.t, steps.String(), "{{password:1}}")
	return texts
}

const signInPage = `<meta charset="utf-8"><form method="post"><input name="user" aria-label="User"><input name="a" type="password" aria-label="First">
	<input name="b" type="password" aria-label="Second"><input name="c" type="password" aria-label="Third">
	<input name="d" type="password" aria-label="PIN"><button>Sign in</button></form>`

func on(field, call string) string {
	return fmt.Sprintf(`%s, "find": {"role": "textbox", "name": %q}`, call, field)
}

func TestPasswordsTypedInABrowserAreKeptNowhereAndAReplayAsksForThem(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, signInPage)
	p := newProgram(t, nil)
	posting, steps := postSteps(t)
	p.write("config.yaml", browserSettings(t, `, "enable": ["run_script"]`, host)+posting)
	passwords := []string{"Heron & kite 41", "ølstær-wren", "Owl9z", "q#7"}
	script := p.browserScript(navigate(host), inOneTurn(
		on("User", `"tool": "browser_type", "args": {"text": "ada"}`),
		on("First", `"tool": "browser_type", "args": {"text": "Heron & kite 41"}`),
		on("Second", `"tool": "browser_form_input", "args": {"value": "ølstær-wren", "intent": "Enter ølstær-wren"}`),
		on("Third", `"tool": "browser_left_click"`),
		`"tool": "browser_key", "args": {"text": "shift+o w l 9 z Tab"}`,
		`"tool": "browser_run_script", "args": {"steps": [{"tool": "type", "args": {"text": "q#7"}}]}`,
	), clickButton("Sign in"))
	p.start("run", "--confirm", "terminal", "--script", script, "Sign in with Heron & kite 41")
	p.answer(strings.Repeat("y\n", 8))
	p.wantExit(0)
	const sent = "user=ada&a=Heron+%26+kite+41&b=%C3%B8lst%C3%A6r-wren&c=Owl9z&d=q%237"
	wantPosted(t, posted, sent)
	texts := p.leftBehind(steps)
	texts["the script"] = p.do("", 0, "runs", "replay", "last", "--print")
	wantNoPassword(t, texts, passwords...)
	wantIn(t, texts["the script"], `"text": "ada"`, `"text": "{{password:1}}"`)
	wantIn(t, texts["runs list"], "Sign in with {{password:1}}")

	first := p.lastRun().ID
	wantIn(t, p.do("", 1, "runs", "replay", first, "--confirm", "off"), "it needs a password")
	answers := fmt.Sprintf("y\ny\n%s\ny\n%s\ny\ny\n%s\ny\n%s\ny\ny\n", passwords[0], passwords[1], passwords[2], passwords[3])
	for _, again := range [][]string{{"runs", "replay", first}, {"run", "--script", p.write("printed.json", texts["the script"])}} {
		said := p.do(answers, 0, append(again, "--confirm", "terminal")...)
		wantIn(t, said, "The next step types a password into 'First' on "+host)
		wantPosted(t, posted, sent)
		texts = p.leftBehind(steps)
		texts["the replay"] = said
		wantNoPassword(t, texts, passwords...)
	}
}

func TestPasswordsTypedOnADesktopAreKeptNowhere(t *testing.T) {
	s := newSeat(t)
	s.desk.Accessibility()
	form := s.desk.Form("Sign in", "Name", "Password")
	posting, steps := postSteps(t)
	at := func(field string) api.Call {
		return api.Computer("left_click", fmt.Sprintf(`{"coordinate": [%d, %d]}`, form.At(field).X, form.At(field).Y))
	}
	long := strings.Repeat("plover-", 12)
	server := api.New(t,
		does(at("Password"), api.Computer("type", `{"text": "`+long+`"}`)),
		does(api.Computer("key", `{"text": "w r e n 8"}`)),
		does(at("Name"), api.Computer("type", `{"text": "Ada\tStork-55"}`)),
		does(at("Password"), api.Computer("type", `{"text": "never-typed"}`)),
		api.Reply{Text: "Signed in with Stork-55."})
	s.useModel(server.URL + posting)
	s.start("run", "--on", "host", "--host-consent", "--confirm", "terminal", "Sign in")
	_, err := io.WriteString(s.stdin, "y\ny\ny\n")
	must(t, err)
	xtest.Eventually(t, "the passwords", func() bool { return form.Value("Password") == long+"wren8" })
	s.answer("y\ny\nn\n")
	s.wantExit(0)
	if form.Value("Name") != "Ada" || form.Value("Password") != "Stork-55" {
		t.Errorf("the form has %q and %q", form.Value("Name"), form.Value("Password"))
	}
	wantNoPassword(t, s.leftBehind(steps), "plover-plover", "wren8", "Stork-55", "never-typed")
}

func TestWindowAsksForAScriptsPassword(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	host, posted := formSite(t, signInPage)
	s.write("config.yaml", browserSettings(t, "", host))
	s.start("run", "--script", s.browserScript(navigate(host), `"tool": "browser_list_tabs"`,
		on("First", `"tool": "browser_type", "args": {"text": "{{password:1}}\n"}`)))
	s.approve()
	yes, no := s.card()
	s.user.Click(no.Add(yes).Div(2).Sub(image.Pt(0, 60)))
	s.user.Type("linnet 12\n")
	s.wantAnswer(1, agent.AskPassword, agent.Yes)
	s.approve()
	s.await(agent.EntryEnd, 1)
	wantPosted(t, posted, "user=&a=linnet+12&b=&c=&d=")
	record, err := json.Marshal(s.entries(""))
	must(t, err)
	wantNoPassword(t, map[string]string{"the record": string(record)}, "linnet")
}

func TestPasswordInAMistakenCallOrInTheModelsWordsIsKeptNowhere(t *testing.T) {
	t.Parallel()
	host, _ := formSite(t, signInPage)
	p := newProgram(t, nil)
	posting, steps := postSteps(t)
	p.write("config.yaml", browserSettings(t, "", host)+posting)
	script := p.write("script.json", `{"turns": [{"calls": [{`+navigate("ada:Gull-71@"+host)+`}]}, {"calls": [{`+navigate(host)+`}]},
		{"say": "I will enter Heron-41.", "calls": [{`+inOneTurn(on("First", `"tool": "browser_left_click"`), `"tool": "browser_type", "args": {"text": "Heron-41"}`)+`}]},
		{"calls": [{"tool": "browser_key", "args": {"text": "Swordfish"}}]},
		{"calls": [{`+on("Second", `"tool": "browser_type", "args": {"value": "Linnet 12"}`)+`}]},
		{"calls": [{`+on("Second", `"tool": "browser_form_input", "args": {"text": "Stork-55"}`)+`}]}, {"say": "Done."}]}`)
	p.start("run", "--confirm", "terminal", "--script", script)
	p.answer(strings.Repeat("y\n", 8))
	p.wantExit(0)
	wantNoPassword(t, p.leftBehind(steps), "Gull-71", "Heron-41", "Swordfish", "Linnet 12", "Stork-55")
}

func TestCommonWordAsAPasswordSpoilsNoOtherWordAndNoReplay(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, `<form method="post"><input name="a" type="password" aria-label="First"><button>Open admin area</button></form>
		<p>Badminton administration</p>`)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	p.do("", 0, "run", "--confirm", "off", "--script", p.browserScript(navigate(host),
		on("First", `"tool": "browser_type", "args": {"text": "admin"}`), `"tool": "browser_get_page_text"`, clickButton("Open admin area")))
	wantIn(t, p.await(agent.EntryResult, 3).Result.Text, "Badminton administration")
	p.do("y\nadmin\ny\ny\n", 0, "runs", "replay", "last", "--confirm", "terminal")
	wantPosted(t, posted, "a=admin", "a=admin")
}
