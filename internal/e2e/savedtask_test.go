package e2e

import (
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/computer/screen"
	"chaperone/internal/history"
	"chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/xtest"
)

// signUpSite has a form whose button, which fills the lower half of the page, has the given name.
func signUpSite(t *testing.T, button *atomic.Pointer[string]) (host string, posted chan string) {
	posted = make(chan string, 9)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			posted <- string(body)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<form method="post"><label>Your town: <input name="town"></label>
			<button style="position: fixed; inset: 50% 0 0; width: 100%">`+*button.Load()+`</button></form>`)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), posted
}

func saveTownTask(p *program, host string) {
	p.write("config.yaml", browserSettings(p.t, "", host))
	p.do("", 0, "run", "Name the town", "--confirm", "off", "--script", p.browserScript(navigate(host), fillIn("Your town", "Leeds"), clickButton("Onward")))
	p.do("", 0, "tasks", "save", "last", "My town")
	p.do("", 0, "runs", "delete", "last")
}

// openWindow starts the window, and presses one of the three buttons above the task: 1 is the last.
func (s *seat) openWindow(button int) {
	s.t.Helper()
	s.program, s.answered = s.again(), nil
	s.env = append(s.env, "ANTHROPIC_API_KEY="+anthropictest.Key) // so that no card asks for one
	s.start()
	window, _ := s.button(false, primary)
	xtest.Eventually(s.t, "the window has the focus", func() bool { return s.desk.Focused().ID == window.ID })
	s.user.Press(strings.Repeat("shift+Tab ", button) + "space")
}

// runFirstTask runs it from its form, with other values for the first fields.
func (s *seat) runFirstTask(values ...string) {
	s.t.Helper()
	s.openWindow(3)
	s.user.Press("space")
	for i, value := range values {
		s.user.Press(strings.Repeat("Tab ", min(i, 1)) + "ctrl+a")
		s.user.Type(value)
	}
	s.user.Press("Return space")
	s.awaitStop(true)
}

// repairAt points at a place on the page for the step that failed, and keeps that.
func (s *seat) repairAt(place image.Point, name string) {
	s.t.Helper()
	s.await(agent.EntryEnd, 1)
	s.goOn(200, 230)
	s.approve() // the plan
	s.card()
	window, _ := s.desk.Find("Chaperone")
	marker := window.Area.Min.Add(image.Pt(216, 262)) // The picture is at five eighths of its size.
	s.drag(marker, marker.Add(place.Sub(image.Pt(320, 240)).Mul(5).Div(8)))
	s.await(agent.EntryCorrection, 1)
	ends := len(s.entries(agent.EntryEnd))
	// The new card looks like the one before it, which takes no answer. A click too many would fall on the run's last card.
	xtest.Eventually(s.t, "the run's end", func() bool {
		ended := func() bool { return len(s.entries(agent.EntryEnd)) > ends }
		if button, asks := lowestPatch(s.desk.Screenshot(), window.Area, primary); asks && !ended() {
			s.user.Click(button)
			screen.Poll(s.t.Context(), 5*time.Second, ended)
		}
		return ended()
	})
	s.awaitStop(false)
	s.pressPrimary() // Keep the repair.
	xtest.Eventually(s.t, "the repair in the file", func() bool {
		files, _ := filepath.Glob(filepath.Join(s.home, "tasks", "*.yaml"))
		text, _ := os.ReadFile(files[0])
		return strings.Contains(string(text), `name: "`+name+`"`)
	})
}

// awaitStop waits until the button Stop shows, or has gone.
func (s *seat) awaitStop(shown bool) (window image.Rectangle) {
	s.t.Helper()
	xtest.Eventually(s.t, fmt.Sprint("Stop shows: ", shown), func() bool {
		window = s.desk.Await("Chaperone").Area
		_, found := lowestPatch(s.desk.Screenshot(), image.Rect(window.Max.X-100, window.Min.Y, window.Max.X, window.Min.Y+56), danger)
		return found == shown
	})
	return window
}

// goOn clicks a button of the last card, at a distance from the window's lower right corner, and waits for the next run.
func (s *seat) goOn(left, up int) {
	s.t.Helper()
	s.user.Click(s.awaitStop(false).Max.Sub(image.Pt(left, up)))
	s.awaitStop(true)
	s.answered = nil
}

func TestSavedTaskOutlivesItsRecordAndAsksForItsPlanAndItsWrite(t *testing.T) {
	t.Parallel()
	var button atomic.Pointer[string]
	button.Store(new("Onward"))
	host, posted := signUpSite(t, &button)
	p := newProgram(t, nil)
	saveTownTask(p, host)
	wantPosted(t, posted, "town=Leeds")
	wantIn(t, p.do("", 0, "tasks", "list"), "My town  Name the town", "Your town=Leeds")
	wantIn(t, p.do("", 2, "tasks", "run", "my town", "City=York"), `no value "City"`)

	wantIn(t, p.do("y\nn\n", 1, "tasks", "run", "my town", "your town=Hull"), "Enter 'Hull' in 'Your town", "stopped at step 4")
	wantPosted(t, posted)
	wantIn(t, p.do("y\ny\n", 0, "tasks", "run", "my town", "your town=York"), "Every step of the task was done.")
	wantPosted(t, posted, "town=York")

	button.Store(new("Onward and pay"))
	wantIn(t, p.do("", 1, "tasks", "run", "My town", "--confirm", "off"), "no longer fits")
	wantPosted(t, posted)
	p.do("", 0, "tasks", "delete", "my town")
	wantIn(t, p.do("", 0, "tasks", "list"), "no task yet")
}

func TestTaskIsRunFromItsFormAndGoesOnAfterItsButtonIsRenamed(t *testing.T) {
	for _, way := range []string{"by pointing", "by hand", "by the model"} {
		t.Run(way, func(t *testing.T) {
			var button atomic.Pointer[string]
			button.Store(new("Onward"))
			host, posted := signUpSite(t, &button)
			s := newSeat(t)
			s.wide = true
			saveTownTask(s.program, host)
			wantPosted(t, posted, "town=Leeds")
			button.Store(new("Further"))
			s.useAPI(modeltest.APIs[0], "", browserSettings(t, "", host), playing(func(request modelRequest) modelReply {
				wantIn(t, request.Last().Text, "Name the town", "- Click button 'Onward'")
				return modeltest.Does("run_steps", `{"steps": [{`+clickButton("Further")+`}]}`)
			}))

			s.runFirstTask("York")
			s.approve() // the plan
			switch s.await(agent.EntryEnd, 1); way {
			case "by pointing":
				s.repairAt(image.Pt(320, 600), "Further")
				s.do("", 0, "tasks", "run", "My town", "--confirm", "off")
				wantPosted(t, posted, "town=York", "town=Leeds")
				return
			case "by hand":
				s.goOn(280, 275)
				s.approve() // the plan
				s.approve() // taking over
				s.await(agent.EntryTakeOver, 1)
				xtest.Eventually(t, "the user's own click", func() bool {
					s.user.Click(s.desk.Await("Chaperone").Area.Min.Add(image.Pt(400, 560)))
					return len(posted) > 0
				})
				s.pressPrimary() // Hand back
			default:
				s.goOn(110, 275)
				s.approve()
			}
			if end, sent := s.await(agent.EntryEnd, 2), <-posted; end.Fate != agent.Finished || sent != "town=York" {
				t.Errorf("the site got %q, and the end is %+v", sent, end)
			}
		})
	}
}

func TestClientsRunHasATitleAndIsFinished(t *testing.T) {
	t.Parallel()
	host, _ := site(t, "<p>Some words")
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	for title, plan := range map[string]string{"Work on " + host: "", "Read it": `{"goal": "Read it", "steps": ["Look"]}`} {
		c := p.serve("--confirm", "off")
		if plan != "" {
			c.call("propose_plan", plan)
		}
		c.call("browser_navigate", fmt.Sprintf(`{"url": "http://%s/"}`, host))
		c.call("browser_get_page_text", `{}`)
		must(t, c.session.Close())
		if run := p.lastRun(); run.Task != title || run.Outcome != agent.Finished {
			t.Errorf("got %+v, want %q", run.Summary, title)
		}
	}
	if report := p.do("", 0, "runs", "export", "last"); strings.Contains(report, "page-content") || !strings.Contains(report, "Some words") {
		t.Error("the report has tags around the page's text, or lacks it")
	}

	record := filepath.Join(p.lastRun().Dir, "journal.jsonl")
	text, err := os.ReadFile(record)
	must(t, err)
	must(t, os.WriteFile(record, []byte(strings.Replace(string(text), `{"kind":"result"`, `{"kind`, 1)), 0o600))
	wantIn(t, p.do("", 0, "runs", "list"), string(history.Damaged))
}
