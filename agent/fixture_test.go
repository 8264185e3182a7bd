package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"sync"
	"testing"
	"testing/synctest"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// desk is a tool set and a recorder that share one log, so that tests can see
// in which order things happened.
type desk struct {
	surface tool.Surface
	// failOn makes the recorder fail at the first entry of this kind.
	failOn agent.EntryKind

	mu      sync.Mutex
	log     []string
	entries []agent.Entry
	acted   []string
	closed  bool
	// inspecting is the context of the last Inspect.
	inspecting context.Context
}

func (d *desk) Specs() []tool.Spec {
	return []tool.Spec{
		{Name: "look", LookOnly: true, Surface: d.surface},
		{Name: "press", Surface: d.surface, Params: []tool.Param{{Name: "x", Kind: tool.Integer}, {Name: "ref", Kind: tool.String}}},
		{Name: "script", Surface: d.surface, Params: []tool.Param{{Name: "steps", Kind: tool.Calls, Required: true}}},
		{Name: "hold", Surface: d.surface},
		{Name: "vanish", Surface: d.surface},
		{Name: "crash", Surface: d.surface},
	}
}

func (d *desk) note(what string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.log = append(d.log, what)
}

func (d *desk) Find(_ context.Context, call tool.Call) (string, error) {
	d.note("FIND")
	if call.Find.Name != "Send" {
		return "", errors.New("nothing has that name")
	}
	return "ref_7", nil
}

func (d *desk) Inspect(ctx context.Context, call tool.Call) (tool.Target, error) {
	d.inspecting = ctx
	d.note("INSPECT")
	return tool.Target{Action: "Do " + call.ID}, nil
}

func (d *desk) Act(ctx context.Context, call tool.Call, _ tool.Target, _ tool.Reveal) (tool.Result, error) {
	d.note("ACT")
	d.mu.Lock()
	d.acted = append(d.acted, call.ID)
	d.mu.Unlock()
	switch call.Name {
	case "hold":
		<-ctx.Done()
		return tool.Result{}, ctx.Err()
	case "vanish":
		return tool.Result{}, tool.ErrLost
	case "crash":
		panic("broken tool")
	case "look":
		area := image.Rect(0, 0, 8, 8)
		frame, err := tool.NewFrame(image.NewRGBA(area), area)
		return tool.Result{Text: "Looked.", Frame: frame}, err
	}
	return tool.Result{Text: "Did " + string(call.Args)}, nil
}

func (d *desk) Close() error {
	d.closed = true
	return nil
}

func (d *desk) Append(e agent.Entry) error {
	if e.Kind == d.failOn {
		return errors.New("no space left on device")
	}
	if _, err := json.Marshal(e); err != nil {
		return err
	}
	d.note(string(e.Kind))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entries = append(d.entries, e)
	return nil
}

func (d *desk) wantActed(t *testing.T, ids ...string) {
	t.Helper()
	synctest.Wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !slices.Equal(d.acted, ids) {
		t.Fatalf("the calls that ran are %q, want %q", d.acted, ids)
	}
}

func (d *desk) recorded(kind agent.EntryKind) []agent.Entry {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.entries), func(e agent.Entry) bool { return e.Kind != kind })
}

// start runs with the desk as tools and record, and closes the run after the test.
func (d *desk) start(t *testing.T, cfg agent.Config) *agent.Run {
	t.Helper()
	return d.startWith(t, d, cfg)
}

func (d *desk) startWith(t *testing.T, set tool.Set, cfg agent.Config) *agent.Run {
	t.Helper()
	cfg.Tools, cfg.Recorder = []tool.Set{set}, d
	if cfg.Model != nil && cfg.Task == "" {
		cfg.Task = "the task"
	}
	run, err := agent.Start(context.Background(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = run.Close() })
	return run
}

func call(name, id string) tool.Call { return tool.Call{Name: name, ID: id} }

func always(d agent.Decision, reason string) agent.Hook {
	return agent.Hook{Name: reason, BeforeToolCall: func(context.Context, agent.Step) (agent.Verdict, error) {
		return agent.Verdict{Decision: d, Reason: reason}, nil
	}}
}

var allowAll = []agent.Hook{always(agent.Continue, "allow")}

func pending(t *testing.T, run *agent.Run, kind agent.Kind) agent.Request {
	t.Helper()
	synctest.Wait()
	request, ok := run.Pending()
	if !ok || request.Kind != kind {
		t.Fatalf("pending: %+v, want a request of kind %q", request, kind)
	}
	return request
}

func wantStop(t *testing.T, run *agent.Run, cause agent.Cause) (reason string) {
	t.Helper()
	_, err := run.Wait()
	stop, ok := errors.AsType[*agent.StopError](err)
	if !ok || stop.Cause != cause {
		t.Fatalf("the run ended with %v, want a stop by %q", err, cause)
	}
	return stop.Reason
}

// replies is a model that gives its replies in order, then says "done". A
// reply with no Stop stands for an outage.
type replies struct {
	list     []model.Reply
	requests []model.Request
}

func (m *replies) Info() model.Info { return model.Info{Name: "m", Recipient: "provider.test"} }

func (m *replies) Respond(_ context.Context, request model.Request) (model.Reply, error) {
	m.requests = append(m.requests, request)
	if len(m.requests) > len(m.list) {
		request.OnText("done")
		return model.Reply{Stop: model.Done, Message: model.Message{Text: "done"}}, nil
	}
	reply := m.list[len(m.requests)-1]
	if reply.Stop == "" {
		return reply, &model.Error{Problem: model.Unreachable, Message: "Down.", Remedy: "Wait."}
	}
	return reply, nil
}

func (m *replies) lastSent() model.Message {
	messages := m.requests[len(m.requests)-1].Messages
	return messages[len(messages)-1]
}

func asks(calls ...tool.Call) model.Reply {
	return model.Reply{Stop: model.ToolUse, Message: model.Message{Text: "because", Calls: calls}, Usage: model.Usage{Output: 1}}
}

func says(list ...model.Reply) *replies { return &replies{list: list} }
