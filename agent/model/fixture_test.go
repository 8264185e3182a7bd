package model_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	"chaperone/agent/model/chat"
	"chaperone/agent/model/openai"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/testkit/modeltest"
)

type (
	request = modeltest.Request
	reply   = modeltest.Reply
)

var (
	does = modeltest.Does
	done = reply{Thinking: "That was all.", Text: "It is all done, as you asked."}
)

const task = "Tidy the list."

type adapter interface {
	model.Bounded
	Models(context.Context) ([]string, error)
}

func connect(api modeltest.API, url string, timeout time.Duration) adapter {
	switch api.Provider {
	case "anthropic":
		return anthropic.New(anthropic.Options{Name: api.Model, BaseURL: url, APIKey: api.Key, Timeout: timeout})
	case "openai":
		return openai.New(openai.Options{Name: api.Model, BaseURL: url, APIKey: api.Key, Timeout: timeout})
	}
	return chat.New(chat.Options{Name: api.Model, BaseURL: url, APIKey: api.Key, Timeout: timeout})
}

// limited is a model with other limits.
type limited struct {
	model.Model
	limits model.Limits
}

func (l limited) Limits() model.Limits { return l.limits }

// A rig is the real agent, policy and adapter between a stand-in and a surface
// that notes what reaches it. A click at x 0 changes nothing there.
type rig struct {
	t       *testing.T
	model   model.Model
	surface tool.Surface
	picture *tool.Frame
	// user answers requests. Without one, the answer is yes.
	user    func(agent.Request) agent.Answer
	earlier agent.Conversation
	run     *agent.Run

	mu       sync.Mutex
	requests []request
	asked    []agent.Request
	entries  []agent.Entry
	acted    []string
	changes  int
}

func newRig(t *testing.T, api modeltest.API, answer func(request) reply) *rig {
	r := bareRig(t)
	r.model = connect(api, api.Serve(t, r.noting(answer)), 0)
	return r
}

func bareRig(t *testing.T) *rig {
	area := image.Rect(0, 0, 64, 40)
	picture, err := tool.NewFrame(image.NewGray(area), area)
	if err != nil {
		t.Fatal(err)
	}
	return &rig{t: t, picture: picture, surface: tool.Virtual}
}

func (r *rig) noting(answer func(request) reply) func(request) reply {
	return func(req request) reply {
		r.mu.Lock()
		r.requests = append(r.requests, req)
		r.mu.Unlock()
		return answer(req)
	}
}

// says gives the replies in order, and then finishes.
func says(replies ...reply) func(request) reply {
	return func(req request) reply { return append(slices.Clip(replies), done)[min(req.Index, len(replies))] }
}

func (r *rig) Specs() []tool.Spec {
	point := []tool.Param{{Name: "x", Kind: tool.Integer, Description: "Pixels from the left."}, {Name: "y", Kind: tool.Integer}}
	prefix := map[tool.Surface]string{tool.Virtual: "computer_", tool.Browser: "browser_"}[r.surface]
	return []tool.Spec{
		{Name: prefix + "screenshot", Surface: r.surface, LookOnly: true},
		{Name: prefix + "wait", Surface: r.surface, LookOnly: true},
		{Name: prefix + "zoom", Surface: r.surface, LookOnly: true, Params: []tool.Param{{Name: "region", Kind: tool.Integers}}},
		{Name: prefix + "left_click", Surface: r.surface, Params: point},
		{Name: "steps", Surface: r.surface, Params: []tool.Param{{Name: "steps", Kind: tool.Calls}}},
		{Name: "read", Surface: r.surface, LookOnly: true, Params: []tool.Param{{Name: "x", Kind: tool.Integer}}},
	}
}

func (r *rig) frame() *tool.Frame {
	frame := *r.picture
	frame.ID = fmt.Sprint(r.changes)
	return &frame
}

func (r *rig) Inspect(_ context.Context, call tool.Call) (tool.Target, error) {
	return tool.Target{Action: "Use " + string(call.Args), Gesture: tool.Click, Name: "Next", App: "List", Frame: r.frame()}, nil
}

func (r *rig) Act(_ context.Context, call tool.Call, _ tool.Target, _ tool.Reveal) (tool.Result, error) {
	var at image.Point
	_ = json.Unmarshal(call.Args, &at)
	switch name := call.Name[strings.Index(call.Name, "_")+1:]; name {
	case "screenshot":
		return tool.Result{Text: fmt.Sprintf("Took a screenshot, %d×%d.", r.picture.Size.X, r.picture.Size.Y), Frame: r.frame()}, nil
	case "zoom":
		r.acted = append(r.acted, string(call.Args))
		return tool.Result{Text: "Zoomed in.", Frame: tool.FrameOf(r.picture.JPEG, image.Pt(7, 7), r.picture.Area)}, nil
	case "read":
		return tool.Result{Text: "Read.\n<page>" + strings.Repeat("é word ", at.X) + "</page>"}, nil
	case "left_click":
		r.acted = append(r.acted, fmt.Sprint(at))
		r.changes += min(at.X, 1)
		return tool.Result{Text: fmt.Sprintf("Clicked 'at 1, 2' at %d, %d.", at.X, at.Y), NoEffect: at.X == 0}, nil
	}
	return tool.Result{Text: "Waited."}, nil
}

func (*rig) Close() error { return nil }

func (r *rig) Append(e agent.Entry) error {
	r.entries = append(r.entries, e)
	return nil
}

func (r *rig) try() (agent.Outcome, error) {
	started := make(chan struct{})
	var err error
	r.run, err = agent.Start(r.t.Context(), agent.Config{
		Model: r.model, Task: task, Earlier: r.earlier, Tools: []tool.Set{r, agent.RunSteps()}, Recorder: r, AskUser: true,
		Hooks: []agent.Hook{consent.Policy{AskOnVirtual: true}.Hook(consent.Memory{})},
		Standing: func(request agent.Request) (agent.Answer, bool) {
			<-started
			r.asked = append(r.asked, request)
			answer := agent.Answer{Choice: agent.Yes}
			if r.user != nil {
				answer = r.user(request)
			} else if request.Kind != agent.AskCalls {
				answer.Choice = agent.No
			}
			answer.By, answer.Choice = agent.ByUser, cmp.Or(answer.Choice, agent.Yes)
			return answer, true
		},
	})
	close(started)
	if err != nil {
		r.t.Fatal(err)
	}
	defer r.run.Close()
	outcome, err := r.run.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return outcome, err
}

func (r *rig) finish() agent.Outcome {
	r.t.Helper()
	outcome, err := r.try()
	if err != nil || outcome.Answer != done.Text {
		r.t.Fatalf("the run ended with %q, %v", outcome.Answer, err)
	}
	return outcome
}

func (r *rig) wantActed(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.acted, want) {
		r.t.Errorf("the surface got %q, want %q", r.acted, want)
	}
}

// wantResults takes a phrase for each result in the last message of a request.
func (r *rig) wantResults(index int, phrases ...string) {
	r.t.Helper()
	if got := r.requests[index].Last().Results; !slices.EqualFunc(got, phrases, strings.Contains) {
		r.t.Errorf("request %d has the results %q, want %q", index, got, phrases)
	}
}

func (r *rig) recorded(kind agent.EntryKind) []agent.Entry {
	return slices.DeleteFunc(slices.Clone(r.entries), func(e agent.Entry) bool { return e.Kind != kind })
}

const (
	look  = "computer_screenshot"
	click = "computer_left_click"
)

func at(x int) string { return fmt.Sprintf(`{"x": %d, "y": 5}`, x) }
