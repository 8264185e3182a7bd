package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"sync/atomic"
	"testing"

	"chaperone/agent"
)

// memberSite lists whoever was last set, each with a button that posts the name.
func memberSite(t *testing.T) (host string, set func(...string), posted chan string) {
	var members atomic.Pointer[[]string]
	posted = make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			posted <- string(body)
			return
		}
		fmt.Fprint(w, "<!doctype html><title>Members</title><table>")
		for _, name := range *members.Load() {
			fmt.Fprintf(w, `<tr><td>%s<td><button onclick="fetch('/', {method: 'POST', body: '%[1]s'})">Delete</button>`, name)
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), func(names ...string) { members.Store(&names) }, posted
}

const deleteFirst = `"tool": "browser_left_click", "args": {"ref": "ref_2"}`

func TestRowIsOnTheCardInEveryExportAndFoundAgainByAReplay(t *testing.T) {
	t.Parallel()
	host, set, posted := memberSite(t)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	set("Alice", "Bob")
	texts := map[string]string{"the terminal": p.do("y\ny\n", 0, "run", "--confirm", "terminal", "--script", p.browserScript(navigate(host), deleteFirst))}
	wantPosted(t, posted, "Alice")
	recorded := p.files("journal.jsonl")[0]
	for name, text := range p.exported() {
		texts[name] = text
	}
	for name, text := range texts {
		if !regexp.MustCompile(`(?s)In the row: Alice|"words": \[\s*"Alice"`).MatchString(text) || !regexp.MustCompile(`ooks like deleting`).MatchString(text) {
			t.Errorf("%s lacks the row or the badge:\n%.2000s", name, text)
		}
	}
	id := regexp.MustCompile(`runs/([^/]+)/`).FindStringSubmatch(recorded)[1]
	set("Bob")
	wantIn(t, p.do("", 1, "runs", "replay", id, "--confirm", "off"), "beside the words 'Alice'")
	set("Cleo", "Bob", "Alice")
	p.do("", 0, "runs", "replay", id, "--confirm", "off")
	wantPosted(t, posted, "Alice")
}

func TestRecordWithNoContextReplaysOnlyWhereItsElementWasTheOnlyOne(t *testing.T) {
	t.Parallel()
	for members, status := range map[int]int{1: 0, 2: 2} {
		host, set, posted := memberSite(t)
		p := newProgram(t, nil)
		p.write("config.yaml", browserSettings(t, "", host))
		set([]string{"Alice", "Bob"}[:members]...)
		p.do("", 0, "run", "--confirm", "off", "--script", p.browserScript(navigate(host), deleteFirst))
		wantPosted(t, posted, "Alice")
		path := p.files("journal.jsonl")[0]
		record, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, regexp.MustCompile(`"(context|risk)":`).ReplaceAll(record, []byte(`"no_$1":`)), 0o600))

		set("Bob")
		if said := p.do("y\nn\n", max(status, 1), "runs", "replay", "last", "--confirm", "terminal"); status == 0 {
			wantIn(t, said, "In the row: Bob")
		} else {
			wantIn(t, said, "does not tell from others of its name")
		}
		wantPosted(t, posted)
	}
}

func TestAnswersToADeletingQuestionAskAndBackingOutDoesNot(t *testing.T) {
	t.Parallel()
	const yes = ` onclick="fetch('/', {method: 'POST', body: 'deleted'})"`
	host, posted := formSite(t, `<dialog open><p>Delete the project and its 312 files? This cannot be undone.</p>
		<button>No</button><button`+yes+`>Yes</button><button`+yes+`>OK</button><button`+yes+`>Apply</button></dialog>`)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host)+"approval: {ask: risky}")
	p.do("y\nn\nn\nn\n", 0, "run", "--confirm", "terminal", "--script",
		p.browserScript(navigate(host), clickButton("Yes"), clickButton("OK"), clickButton("Apply"), clickButton("No")))
	no := "declined by user"
	p.wantVerdicts("allowed by user", no, no, no, "allowed by policy")
	wantIn(t, p.await(agent.EntryVerdict, 2).Risk, "deleting")
	wantPosted(t, posted)
}
