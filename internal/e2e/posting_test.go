package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"chaperone/agent"
	"chaperone/agent/steplog"
	"chaperone/internal/testkit/browsertest"
)

// receiver returns a server for record.url, and the steps that reach it.
func receiver(t *testing.T) (host string, steps chan steplog.Step) {
	steps = make(chan steplog.Step, 10)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var step steplog.Step
		if err := json.NewDecoder(r.Body).Decode(&step); err != nil {
			t.Error(err)
		}
		steps <- step
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), steps
}

func onlyStep(t *testing.T, steps chan steplog.Step) steplog.Step {
	t.Helper()
	if len(steps) != 1 {
		t.Fatalf("the receiver got %d steps, want 1", len(steps))
	}
	return <-steps
}

func TestClientsChosenStepsArePostedWithScreenshotAndHTML(t *testing.T) {
	t.Parallel()
	host, steps := receiver(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><h1>Tea</h1><input type=password value=sesame>`)
	}))
	defer site.Close()
	args, err := json.Marshal(browsertest.QuietArgs)
	must(t, err)
	p := newProgram(t, nil)
	p.write("config.yaml", fmt.Sprintf("browser: {allow_private: [%[1]q], allowed_urls: [%[1]q], args: %[3]s}\n"+
		"record: {url: 'http://%[2]s/steps', screenshot: true, html: true, tools: [browser_get_*]}", site.Listener.Addr(), host, args))
	d := p.drive("--confirm", "off")
	d.call("browser_navigate", fmt.Sprintf(`{"url": %q}`, site.URL))
	d.want("done")
	d.call("browser_get_page_text", `{}`)
	d.want("done", "Tea")
	d.leave()

	step := onlyStep(t, steps)
	_, err = jpeg.Decode(bytes.NewReader(step.Screenshot))
	must(t, err)
	wantIn(t, step.HTML, `<h1>Tea</h1><input type="password"/>`)
	wantIn(t, step.ExtractedContent, "Tea")
	if step.Step != 2 || step.URL != site.URL+"/" || step.RunID != filepath.Base(p.files("")[0]) || p.await(agent.EntrySent, 1).To != host {
		t.Errorf("the receiver got step %d of %s, at %s", step.Step, step.RunID, step.URL)
	}
}

func TestConsentNamesTheReceiverWhichGetsOnlyTheFrameThatWasRecorded(t *testing.T) {
	host, steps := receiver(t)
	s := newSeat(t)
	s.write("config.yaml", fmt.Sprintf("record: {url: 'http://%s/', screenshot: true}", host))
	s.start("run", "--on", "host", "--host-consent", "--confirm", "off", "--script", s.script("screenshot"))
	s.wantExit(0)
	wantIn(t, fmt.Sprint(s.await(agent.EntryRun, 1).Terms), "Steps are posted to "+host, "are taken, and sent to "+host)
	s.wantSaid(&s.stderr, "Steps are posted to "+host)
	recorded, err := os.ReadFile(s.files(s.await(agent.EntryResult, 1).Result.Frame.ID + ".jpg")[0])
	must(t, err)
	if !bytes.Equal(onlyStep(t, steps).Screenshot, recorded) {
		t.Error("the receiver got another frame than the agent")
	}
}

func TestFailingReceiverIsReportedAndTheRunFinishes(t *testing.T) {
	t.Parallel()
	failing := httptest.NewServer(http.NotFoundHandler())
	defer failing.Close()
	p := newProgram(t, nil)
	p.write("config.yaml", "record: {url: '"+failing.URL+"'}")
	p.start("run", "--on", "virtual", "--confirm", "off", "--script", p.script("cursor_position"))
	p.wantExit(0)
	p.wantSaid(&p.stderr, "1 of 1 steps did not reach")
	wantIn(t, p.await(agent.EntryNote, 1).Text, "status 404")
}
