package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
)

// formSite serves a page, and passes on the body of each POST.
func formSite(t *testing.T, page string) (host string, posted chan string) {
	posted = make(chan string, 64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			body, _ := io.ReadAll(r.Body)
			posted <- string(body)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), posted
}

func wantPosted(t *testing.T, posted chan string, want ...string) {
	t.Helper()
	var got []string
	for len(posted) > 0 {
		got = append(got, <-posted)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the site got %q, want %q", got, want)
	}
}

// inOneTurn joins calls for browserScript.
func inOneTurn(calls ...string) string { return strings.Join(calls, "}, {") }

func fillIn(field, text string) string {
	return fmt.Sprintf(`"tool": "browser_left_click", "find": {"role": "textbox", "name": %q}}, {"tool": "browser_type", "args": {"text": %q}`, field, text)
}

func TestTenFieldsTakeOneAnswerAndTheSubmitAnother(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	page, calls, body := `<form method="post">`, []string{}, []string{}
	for i, name := range strings.Fields("Title Given Family Company Street Number Postcode Town Country Phone") {
		page += fmt.Sprintf(`<p><label>%s <input name="%[1]s"></label>`, name)
		calls, body = append(calls, fillIn(name, fmt.Sprint("text", i))), append(body, fmt.Sprint(name, "=text", i))
	}
	host, posted := formSite(t, page+`<p><button>Continue</button></form>`)
	s.write("config.yaml", browserSettings(t, "", host))
	s.start("run", "--script", s.browserScript(navigate(host), inOneTurn(append(calls, clickButton("Continue"))...)))
	s.approve() // the private address
	s.approve()
	target := s.await(agent.EntryTarget, 22).Target
	submit, _ := s.card()
	if target.Action != "Click button 'Continue'" || len(s.entries(agent.EntryVerdict)) != 21 {
		t.Fatalf("the last card is about %q", target.Action)
	}
	wantPosted(t, posted)
	s.user.Click(submit)
	s.wantExit(0)
	s.wantVerdicts(slices.Repeat([]string{"allowed by user"}, 22)...)
	wantPosted(t, posted, strings.Join(body, "&"))
}

func TestTerminalTakesAnEditAndAYesToAll(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, `<form method="post"><input name="a" aria-label="A"><input name="b" aria-label="B"><button>Next</button></form>`)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	script := p.browserScript(navigate(host), inOneTurn(fillIn("A", "wrong"), fillIn("B", "two"), clickButton("Next")))
	said := p.do("y\ny\nedit one\ny\nall\ny\n", 0, "run", "--confirm", "terminal", "--script", script)
	wantIn(t, said, "[a]ll 4", "[a]ll 2")
	wantPosted(t, posted, "a=one&b=two")
	wantIn(t, p.await(agent.EntryResult, 3).Result.Text, "The user corrected this call", `"one"`)
}
