package steplog_test

import (
	"context"
	"encoding/json"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/agent/steplog"
	"chaperone/agent/tool"
)

// A rig is a run with the tools look and peek, and its record.
type rig struct {
	*agent.Run
	mu      sync.Mutex
	entries []agent.Entry
}

func (r *rig) Append(e agent.Entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = append(r.entries, e)
	return nil
}

func (r *rig) recorded(kind agent.EntryKind) []agent.Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.entries), func(e agent.Entry) bool { return e.Kind != kind })
}

func (r *rig) start(t *testing.T, options steplog.Options, cfg agent.Config) *rig {
	area := image.Rect(0, 0, 8, 8)
	frame := orPanic(tool.NewFrame(image.NewRGBA(area), area))
	for _, name := range []string{"look", "peek"} {
		cfg.Tools = append(cfg.Tools, orPanic(tool.Func(tool.Spec{Name: name, LookOnly: true}, func(context.Context, struct{}) (tool.Result, error) {
			return tool.Result{Text: "Looked.", Frame: frame}, nil
		})))
	}
	cfg.Hooks, cfg.Recorder = append(cfg.Hooks, orPanic(steplog.Hook(options))), r
	r.Run = orPanic(agent.Start(t.Context(), cfg))
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func (r *rig) do(name string) { _, _ = r.Submit(context.Background(), tool.Call{Name: name}).Wait() }

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func receive(t *testing.T, each func(steplog.Step)) string {
	return serve(t, func(_ http.ResponseWriter, r *http.Request) {
		var step steplog.Step
		if err := json.NewDecoder(r.Body).Decode(&step); err != nil || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("the post is not JSON: %v", err)
		}
		each(step)
	}).URL
}

func TestChosenStepsArriveInOrderAndEachFrameIsRecordedFirst(t *testing.T) {
	r := &rig{}
	var got []int
	url := receive(t, func(step steplog.Step) {
		got = append(got, step.Step)
		if !slices.ContainsFunc(r.recorded(agent.EntrySent), func(e agent.Entry) bool {
			return e.Step == step.Step && strings.HasPrefix(e.To, "127.0.0.1:") && slices.Equal(e.Frames[0].JPEG, step.Screenshot)
		}) {
			t.Errorf("the frame of step %d came with no entry", step.Step)
		}
	})
	r.start(t, steplog.Options{URL: url, Screenshot: true, Tools: []string{"lo*"}}, agent.Config{})
	var want []int
	for i := range 20 {
		r.do("look")
		r.do("peek")
		want = append(want, 2*i+1)
	}
	_ = r.Close()
	if !slices.Equal(got, want) || len(r.recorded(agent.EntrySent)) != len(want) || len(r.recorded(agent.EntryNote)) > 0 {
		t.Errorf("the receiver got the steps %v; notes: %v", got, r.recorded(agent.EntryNote))
	}
}

func TestNoFrameIsPostedUnlessChosenNorOnceTheUserTakesOver(t *testing.T) {
	takeOver := agent.Hook{StepEnd: func(ctx context.Context, _ agent.Report) error {
		agent.RunOf(ctx).TakeOver()
		return nil
	}}
	for chosen, hooks := range map[bool][]agent.Hook{false: nil, true: {takeOver}} {
		var got []steplog.Step
		url := receive(t, func(step steplog.Step) { got = append(got, step) })
		r := new(rig).start(t, steplog.Options{URL: url, Screenshot: chosen}, agent.Config{Hooks: hooks})
		r.do("look")
		_ = r.Close()
		if len(got) != 1 || got[0].Screenshot != nil || len(r.recorded(agent.EntrySent)) > 0 {
			t.Errorf("chosen %v: the receiver got %+v", chosen, got)
		}
	}
}

func TestNothingIsPostedWithoutConsent(t *testing.T) {
	url := receive(t, func(step steplog.Step) { t.Errorf("the receiver got %+v", step) })
	r := new(rig).start(t, steplog.Options{URL: url, Screenshot: true}, agent.Config{
		Consent:  &agent.Terms{},
		Standing: func(agent.Request) (agent.Answer, bool) { return agent.Answer{Choice: agent.No}, true },
	})
	r.do("look")
}

func TestSilentReceiverHoldsUpNeitherTheRunNorItsEnd(t *testing.T) {
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	r := new(rig).start(t, steplog.Options{URL: silent.URL, Screenshot: true}, agent.Config{})
	began := time.Now()
	for range 300 {
		r.do("look")
	}
	_ = r.Close()
	if took := time.Since(began); took > 8*time.Second {
		t.Errorf("the run took %v", took)
	}
	notes := r.recorded(agent.EntryNote)
	if len(notes) != 2 || !strings.Contains(notes[0].Text, "too slow") || !strings.Contains(notes[1].Text, "300 of 300 steps") {
		t.Errorf("notes: %+v", notes)
	}
	if sent := len(r.recorded(agent.EntrySent)); sent > 257 {
		t.Errorf("%d frames were queued", sent)
	}
}

func TestFailuresAreNotedWithoutTheAddressAndNoRedirectIsFollowed(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	for want, handler := range map[string]http.HandlerFunc{
		"redirects":  http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		"status 404": http.NotFound,
		"1 of 1":     func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		r := new(rig).start(t, steplog.Options{URL: serve(t, handler).URL + "/?key=sesame"}, agent.Config{})
		r.do("look")
		_ = r.Close()
		note := r.entries[len(r.entries)-2]
		if note.Kind != agent.EntryNote || !strings.Contains(note.Text, want) || strings.Contains(note.Text, "sesame") {
			t.Errorf("before the end came %+v, want a note with %q", note, want)
		}
	}
}
