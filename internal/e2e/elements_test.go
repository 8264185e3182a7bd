package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/xtest"
)

func TestAccessibilityIsOnForARunOnlyAlsoIfThatIsKilled(t *testing.T) {
	t.Parallel()
	desk := xtest.Start(t, 1000, 700)
	_, isOn := desk.OneSession()
	p := newProgram(t, desk.Env())
	p.start("run", "--on", "host", "--host-consent", "--confirm", "terminal", "--script", p.script("list_windows", `launch {"app": "XTerm"}`))
	xtest.Eventually(t, "the card", func() bool { return strings.Contains(p.stderr.String(), "Approve?") })
	p.wantSaid(&p.stderr, "Start XTerm", "Can run a command")
	if !isOn() || !strings.Contains(fmt.Sprint(p.entries(agent.EntryRun)[0].Terms), "accessibility service is on for this run") {
		t.Errorf("it is off, or the consent is silent: %s", p.summary())
	}
	must(t, p.cmd.Process.Kill())
	xtest.Eventually(t, "the service to be off", func() bool { return !isOn() })
}

func TestApplicationThatNeedsARestartForNamesIsSaidToOnce(t *testing.T) {
	t.Parallel()
	desk := xtest.Start(t, 1000, 700)
	desk.OneSession()
	desk.Launch("featherpad", "--standalone")
	w := desk.Await("Untitled")
	desk.Activate(w)
	p := newProgram(t, desk.Env())
	said := p.do("y\ny\n", 0, "run", "--on", "host", "--host-consent", "--confirm", "terminal", "--script", p.script(`type {"text": "a"}`, `type {"text": "b"}`))
	if strings.Count(said, "FeatherPad will name its controls once you have closed it") != 1 {
		t.Error(said)
	}
}

func TestRecordHasNoTextOfAPrivateWindowOrAPasswordField(t *testing.T) {
	t.Parallel()
	desk := xtest.Start(t, 1000, 700)
	desk.Accessibility()
	letter := filepath.Join(t.TempDir(), "canary-title.txt")
	must(t, os.WriteFile(letter, []byte("canary-text"), 0o600))
	desk.Mousepad(letter)
	form := desk.Form("Order", "Name", "Password")
	form.Set("Name", "Ada")
	form.Set("Password", "canary-password")
	p := newProgram(t, desk.Env())
	p.write("config.yaml", "computer:\n  private_apps: [Mousepad]")
	p.do("", 0, "run", "--on", "host", "--host-consent", "--confirm", "off", "--script",
		p.script("list_windows", "read_window", `read_window {"window": "Mousepad"}`, `find {"query": "text password"}`, `focus_window {"window": "txt"}`))
	if read := p.entries(agent.EntryResult)[1].Result.Text; !strings.Contains(read, `value="Ada"`) || !strings.Contains(read, "password filled") {
		t.Errorf("the form reads %s", read)
	}
	for _, file := range p.files("*.json*") {
		if content, _ := os.ReadFile(file); strings.Contains(string(content), "canary") {
			t.Errorf("a canary is in %s", content)
		}
	}
}

func TestModelThatTakesNoPicturesFillsInAFormOnTheDesktop(t *testing.T) {
	t.Parallel()
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		desk := xtest.Start(t, 1000, 700)
		desk.Accessibility()
		form := desk.Form("Order", "Name", "City")
		if api.Provider == "chat" {
			api.Model = "local-text" // its server refuses a picture
		}
		p := newProgram(t, desk.Env())
		p.useAPI(api, "text_only: true", "", playing(
			func(modelRequest) modelReply { return modeltest.Does("computer_read_window", `{}`) },
			func(r modelRequest) modelReply {
				if len(r.Images()) > 0 || slices.Contains(r.Tools, "computer_screenshot") {
					t.Errorf("the model got the pictures %v and the tools %q", r.Images(), r.Tools)
				}
				return modeltest.Does("computer_type", fmt.Sprintf(`{"ref": %q, "text": "Turku"}`, refOf(r, `textbox "City"`)))
			}))
		p.do("", 0, "run", "--on", "host", "--host-consent", "--confirm", "off", "fill in the city")
		if p.wantNoFailedStep(); form.Value("City") != "Turku" {
			t.Errorf("the city is %q", form.Value("City"))
		}
	})
}
