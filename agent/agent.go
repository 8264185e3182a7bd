// Package agent runs tool calls under supervision. Every call, from a model or
// from Submit, takes one path: it is validated, inspected, judged by the
// hooks, put to the user if a hook asks, recorded, and only then performed.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"chaperone/agent/internal/password"
	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// Config describes a run. It is fixed when the run starts.
type Config struct {
	// Model works on Task. With no Model the run serves Submit until it is
	// aborted or closed.
	Model model.Model
	Task  string
	// Client names the outside agent that a run with no Model serves. The record
	// gives it as the recipient of the frames in Submit's results.
	Client string
	// Instructions are the user's standing instructions.
	Instructions string
	// Earlier is a conversation to carry on, from a run with the same tools.
	Earlier Conversation

	// Tools belong to the run once Start succeeds: Close closes them.
	Tools []tool.Set
	// Hooks all judge each call, and the strictest verdict wins. With no hook
	// to judge them, all calls but the look-only ones ask.
	Hooks []Hook
	// Consent is put to the user before anything else. A run whose tools reach
	// the user's own screen does not start without it.
	Consent *Terms
	// Standing, if set, may answer a request so that nobody is asked. Its
	// answers must say who gave them.
	Standing func(Request) (Answer, bool)
	// Together lets a request hold a run of Steps, all of which its Yes covers.
	// It takes a tool.Forecaster, and a Hook with Forecast.
	Together bool
	// AskUser gives the model the ask_user tool, and so brings requests of the
	// kinds AskQuestion and AskTakeOver.
	AskUser bool
	// Secrets, if set, are filled in as a call acts, and scrubbed from all that comes back.
	Secrets Secrets
	// Timeout stops the run when a request has waited this long. Zero waits for ever.
	Timeout time.Duration

	// MaxSteps and MaxCost make the run ask whether to go on. Zero is no limit.
	MaxSteps int
	MaxCost  float64
	// Cost prices a reply. Without it MaxCost has no effect. Tokens that the
	// model does not report are estimated.
	Cost func(model.Usage) float64
	// CostErrsHigh says that Cost only guesses at the price.
	CostErrsHigh bool

	// NoHistory leaves [Run.History] empty, so that a run of any length takes the same memory.
	NoHistory bool

	Recorder Recorder
	// Observe receives every event in order, on one goroutine of its own. It
	// may call any method of the run but Wait and Close.
	Observe func(Event)
}

// A Conversation is what a run hands on to a follow-up. Every call in it has
// its result, however the run ended.
type Conversation struct {
	System   string
	Messages []model.Message
	// Kept is what the user has said and decided, which outlasts every summary.
	Kept []string

	// passwords are those that the Messages hold.
	passwords *password.Hider
}

// An Outcome is what a run leaves, whether or not it finished.
type Outcome struct {
	Answer       string
	Conversation Conversation
}

// declaredTool is a tool and the Set that has it.
type declaredTool struct {
	spec tool.Spec
	set  tool.Set
}

// Start begins a run. Cancelling the context aborts it. The caller must Close it.
func Start(ctx context.Context, cfg Config) (*Run, error) {
	if cfg.Model != nil && strings.TrimSpace(cfg.Task) == "" {
		return nil, errors.New("the task is empty; say what the agent should do")
	}
	cfg.Tools, cfg.Hooks = slices.Clone(cfg.Tools), slices.Clone(cfg.Hooks)
	r := &Run{
		cfg:         cfg,
		tools:       map[string]declaredTool{},
		requestSlot: make(chan struct{}, 1),
		writeSlot:   make(chan struct{}, 1),
		timeout:     cfg.Timeout,
		done:        make(chan struct{}),
		status:      Status{MaxSteps: cfg.MaxSteps, CostErrsHigh: cfg.CostErrsHigh},
		tasks:       []string{cfg.Task},
		given:       map[string]string{},
	}
	r.passwords = cmp.Or(cfg.Earlier.passwords, new(password.Hider))
	r.cfg.Earlier.passwords = r.passwords
	if cfg.AskUser {
		r.cfg.Tools = append(cfg.Tools, askUserSet{})
	}
	for _, set := range r.cfg.Tools {
		for _, spec := range set.Specs() {
			if _, twice := r.tools[spec.Name]; twice {
				return nil, fmt.Errorf("two tools are named %q", spec.Name)
			}
			if spec.Surface.NeedsConsent() && cfg.Consent == nil {
				return nil, fmt.Errorf("%s reaches the user's own screen, so Config.Consent must be set", spec.Name)
			}
			r.tools[spec.Name] = declaredTool{spec, set}
			r.specs = append(r.specs, spec)
		}
	}
	if cfg.Secrets != nil {
		r.useSecrets(cfg.Secrets)
	}
	if len(r.specs) > 0 {
		r.status.Surface = r.specs[0].Surface
	}
	r.ctx, r.cancel = context.WithCancelCause(ctx)
	r.untilTakeOver, r.cancelUntilTakeOver = context.WithCancelCause(r.ctx)
	r.events = newEventQueue(cfg.Observe)
	opened := make(chan struct{})
	r.lastTurn = opened
	go r.runToEnd(opened)
	return r, nil
}

// runToEnd is the run from its consent to its last entry. Turns queue behind opened.
func (r *Run) runToEnd(opened chan<- struct{}) {
	r.outcome.Conversation = r.cfg.Earlier
	recorded, err := r.open()
	if err != nil {
		r.cancel(err)
	}
	close(opened)

	if err == nil && r.cfg.Model != nil {
		err = r.runModel()
	} else {
		<-r.ctx.Done()
		err = causeOf(r.ctx)
	}
	if err != nil {
		r.cancel(err)
	} else {
		r.cancel(&StopError{Cause: Aborted, By: byAgent, Reason: "the run has finished"})
	}

	r.mu.Lock()
	last, takeOver := r.lastTurn, r.takeOver
	r.mu.Unlock()
	<-last
	if takeOver != nil {
		<-takeOver.done
	}
	r.writeSlot <- struct{}{}

	if recorded {
		r.endRun()
		r.takeUnread() // what nobody heard is still part of the record
		if failure := r.record(endEntry(r.outcome.Answer, err)); err == nil {
			err = failure
		}
	}
	r.err = err
	r.update(func() { r.status.Ended, r.status.Paused, r.status.Thinking = true, false, false })
	r.events.drain()
	close(r.done)
}

// open asks for consent and starts the record. A run that is aborted while the
// question is still open has done nothing, and leaves no record.
func (r *Run) open() (recorded bool, err error) {
	first := Entry{Kind: EntryRun, Text: r.cfg.Task, By: r.cfg.Client, Terms: r.cfg.Consent}
	if r.cfg.Model != nil {
		first.Model = new(r.cfg.Model.Info())
	}
	if r.cfg.Consent == nil {
		return true, r.record(first)
	}
	answer, err := r.ask(r.ctx, Request{Kind: AskConsent, Terms: r.cfg.Consent})
	if stop, ok := errors.AsType[*StopError](err); ok && stop.Cause == Aborted {
		return false, err
	}
	if failure := r.record(first); failure != nil {
		return true, failure
	}
	if err != nil {
		return true, err
	}
	if err := r.record(answerEntry(AskConsent, answer)); err != nil {
		return true, err
	}
	if answer.Choice != Yes {
		return true, &StopError{Cause: NoConsent, By: answer.By, Reason: "consent was not given"}
	}
	return true, nil
}
