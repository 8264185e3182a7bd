package e2e

import (
	"fmt"
	"testing"

	"chaperone/agent"
)

func TestAddressOfADeclinedLinkAsksAgain(t *testing.T) {
	t.Parallel()
	host, reached := site(t, `<a href="/lists/drop?list=7&amp;all=yes">Delete my list</a>`)
	open := func(name, rest string) string {
		return fmt.Sprintf(`"tool": %q, "args": {"url": "http://%s%s"}`, name, host, rest)
	}
	calls := []string{
		navigate(host), `"tool": "browser_left_click", "find": {"role": "link", "name": "Delete my list"}`,
		open("browser_navigate", "/lists/drop?list=7&all=yes"), open("fetch_webpage_rendered", "/lists/x/../drop/?all=%79es&more=1&list=7#top"),
		open("browser_navigate", "/?list=7&all=yes"),
	}
	for confirm, words := range map[string][2]string{
		"terminal": {"allowed by user", "declined by user"}, "deny": {"allowed by --confirm deny", "skipped by --confirm deny"},
	} {
		p := newProgram(t, nil)
		p.write("config.yaml", browserSettings(t, "", host))
		p.start("run", "--confirm", confirm, "--script", p.browserScript(calls...))
		if confirm == "terminal" {
			p.answer("y\nn\nn\nn\n")
		}
		p.wantExit(0)
		p.wantVerdicts(words[0], words[1], words[1], words[1], "allowed by policy")
		if reached.Load() != 0 {
			t.Errorf("--confirm %s: the server was asked %d times for the declined address", confirm, reached.Load())
		}
	}
}

func TestUnsavedDraftIsDiscardedOnlyWithAYes(t *testing.T) {
	t.Parallel()
	host, _ := site(t, `<textarea aria-label=Draft></textarea><script>onbeforeunload = () => true</script>`)
	closeTab := `"tool": "browser_close_tab", "args": {"tab_id": "1"}`
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	p.start("run", "--confirm", "deny", "--script", p.browserScript(
		navigate(host), `"tool": "browser_type", "find": {"role": "textbox", "name": "Draft"}, "args": {"text": "Dear all"}`,
		closeTab, closeTab, `"tool": "browser_dialog", "args": {"accept": true}`, `"tool": "browser_dialog", "args": {"accept": false}`,
		`"tool": "browser_read_page"`))
	p.wantExit(0)
	yes, no := "allowed by --confirm deny", "skipped by --confirm deny"
	p.wantVerdicts(yes, yes, "allowed by policy", no, no, yes, "allowed by policy")
	wantIn(t, p.await(agent.EntryResult, 7).Result.Text, `value="Dear all"`)
}
