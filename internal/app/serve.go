package app

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/agent"
	"chaperone/agent/bridge"
	"chaperone/agent/tool"
	"chaperone/assets"
	"chaperone/computer"
	"chaperone/consent"
)

const idleRun = 10 * time.Minute

const serverInstructions = "These tools work under a person's supervision. A call may wait until they approve it. " +
	"Say in each call's intent what it is for. If a call is declined or skipped, do not get the same effect another way."

// A Starter starts a run in a front end, which closes it when it has ended.
// Cancelling the context stops the run.
type Starter func(context.Context, Task) (*Run, error)

// Serve offers the session's tools to an MCP client until it leaves.
func (s *Session) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser, start Starter) error {
	server := bridge.Server{Name: "chaperone", Version: assets.Version}
	planner := s.planner(nil)
	guides := []string{serverInstructions + " " + planner.Guide() + " Use " + agent.RunStepsTool + " for several calls that you know in advance."}
	if s.Options.Browser {
		server.Specs, guides = s.browser.Specs(), append(guides, s.browser.Guide())
	}
	if s.Options.Desktop != "" {
		specs, guide := computer.Describe(s.Options.Desktop, s.virtualFiles.Shared...)
		server.Specs, guides = append(server.Specs, specs...), append(guides, guide)
	}
	if s.attach(ctx, servedAttachLimit); s.attached != nil {
		server.Specs, guides = append(server.Specs, s.attached.Specs()...), append(guides, s.attached.Guide())
	}
	server.Specs = slices.Concat(server.Specs, planner.Specs(), agent.RunSteps().Specs())
	if len(s.secrets) > 0 {
		guides = append(guides, consent.NewSecrets(s.secrets).Guide())
	}
	runs := &servedRuns{ctx: ctx, session: s, start: start, attended: s.attended(), askingSlot: make(chan struct{}, 1)}
	server.Instructions, server.Call, server.Waiting = strings.Join(guides, "\n\n"), runs.call, runs.waiting
	if s.Options.Confirm == Elicit {
		server.Converse = runs.callAndAsk
	}
	defer runs.end("the client has left")
	return server.Serve(ctx, in, out)
}

// servedRuns gives a client's calls a run: the first call starts one, and so
// does the first after it has ended.
type servedRuns struct {
	ctx        context.Context
	session    *Session
	start      Starter
	attended   bool
	askingSlot chan struct{}       // held by the call that may elicit
	latest     atomic.Pointer[Run] // run, for those who cannot wait while one starts

	mu     sync.Mutex
	run    *Run
	cancel context.CancelCauseFunc
	busy   int
	idle   *time.Timer
}

func (s *servedRuns) call(ctx context.Context, client string, call tool.Call) tool.Result {
	_, turn, err := s.submit(ctx, client, call)
	if err != nil {
		return notDone(call, err)
	}
	return s.result(turn)
}

func notDone(call tool.Call, why error) tool.Result {
	return tool.Result{Text: "Not done: " + call.Name + ": " + why.Error() + ".", IsError: true}
}

func (s *servedRuns) waiting() string {
	run := s.latest.Load()
	if run == nil {
		return ""
	}
	switch status := run.Status(); {
	case status.TakenOver:
		return "Waiting for the user, who has taken over."
	case status.Pending != nil:
		return "Waiting for the user's answer."
	case status.Paused:
		return "Waiting for the user to resume."
	}
	return ""
}

func (s *servedRuns) result(turn *agent.Turn) tool.Result {
	defer s.callEnded()
	results, _ := turn.Wait() // the result says why it was cut short
	return results[0].Result
}

func (s *servedRuns) submit(ctx context.Context, client string, call tool.Call) (*Run, *agent.Turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.session.reload(s.run); err != nil {
		return nil, nil, err
	}
	if s.run == nil || s.run.Over() {
		task := Task{Text: "Calls from " + client, Client: client, Again: s.run != nil && s.attended}
		if s.run != nil {
			_, err := s.run.Wait()
			if stop, ok := errors.AsType[*agent.StopError](err); ok && stop.By == agent.ByUser && !s.attended {
				return nil, nil, errors.New("the user stopped the run, and nobody can be asked to start again; they must restart Chaperone's server")
			}
			s.cancel(nil)
		}
		runCtx, cancel := context.WithCancelCause(s.ctx)
		run, err := s.start(runCtx, task)
		if err != nil {
			cancel(nil)
			return nil, nil, err
		}
		s.run, s.cancel = run, cancel
		s.latest.Store(run)
	}
	if s.busy++; s.idle != nil {
		s.idle.Stop()
	}
	return s.run, s.run.Submit(ctx, call), nil
}

// callEnded starts the idle time once no call is under way.
func (s *servedRuns) callEnded() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.busy--; s.busy == 0 {
		s.waitIdle(idleRun)
	}
}

// waitIdle needs s.mu. The time starts again when the user hands back.
func (s *servedRuns) waitIdle(left time.Duration) {
	var timer *time.Timer
	timer = time.AfterFunc(left, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		switch back := s.run.handedBack.Load(); {
		case s.idle != timer || s.busy > 0:
		case s.run.Status().TakenOver:
			s.waitIdle(idleRun)
		case back != nil && time.Since(*back) < idleRun:
			s.waitIdle(idleRun - time.Since(*back))
		default:
			s.cancel(&agent.StopError{Cause: agent.Silence, By: string(agent.Silence), Reason: "there was no call for ten minutes"})
		}
	})
	s.idle = timer
}

func (s *servedRuns) end(reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.idle != nil {
		s.idle.Stop()
	}
	if s.run != nil {
		s.cancel(errors.New(reason))
	}
}
