package agent

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// A Request is a question that holds up the run until it is answered.
type Request struct {
	ID   string
	Kind Kind
	// Steps are the calls to approve, for AskCalls. There is one, unless
	// Config.Together is set; then the others are as they are forecast. If its
	// Target has a Write, it stands for a request that the step has set off.
	Steps []Step
	// Terms are what the user agrees to, for AskConsent.
	Terms *Terms
	// Text is the limit that was reached, the model's question or what it wants
	// the user to do. For AskCalls it says why a correction was undone, if one was.
	Text string
	// Plan is what the agent proposes, for AskPlan.
	Plan *tool.Plan
	// Failure is what went wrong, for AskRetry.
	Failure *model.Error
}

// A Kind says what a Request asks.
type Kind string

// The kinds of request, and what No does to each.
const (
	AskConsent Kind = "consent" // stops the run
	AskCalls   Kind = "calls"   // skips the call and the rest of its turn
	AskLimit   Kind = "limit"   // stops the run
	AskRetry   Kind = "retry"   // ends the run with the model's error
	// AskQuestion takes its answer in Text. No is passed on to the model.
	AskQuestion Kind = "question"
	// AskTakeOver starts a TakeOver on Yes. No is passed on to the model.
	AskTakeOver Kind = "take_over"
	// AskPassword takes in Text the password for a script's call, which is not
	// recorded. No skips the call.
	AskPassword Kind = "password"
	// AskPlan grants the plan's places on Yes. After No each step asks.
	AskPlan Kind = "plan"
)

// Terms are the text of a consent.
type Terms struct {
	Title   string   `json:"title"`
	Clauses []Clause `json:"clauses"`
}

// A Clause is one thing that the user agrees to.
type Clause struct {
	Heading string `json:"heading"`
	Detail  string `json:"detail"`
}

// An Answer settles the Request that it names.
type Answer struct {
	ID     string
	Choice Choice
	// By says who answered, for the record. Left empty, it is ByUser.
	By string
	// Text is the reason for a No or the answer to a question, which the model
	// is told. With any other Yes it goes to the record.
	Text string
	// Edited is the first step's call with other arguments, which is inspected
	// and judged again. A Yes covers it if only its text or its picked files differ
	// from what was shown; otherwise the user is asked about it.
	Edited *tool.Call
	// OnlyFirst keeps a Yes from covering the steps after the first.
	OnlyFirst bool
	// Unticked are the indexes of the plan's places that a Yes leaves out.
	Unticked []int
}

// ByUser names the person at the controls in answers and verdicts.
const ByUser = "user"

// A Choice is yes or no. One that does not fit its request counts as No.
type Choice string

// The choices.
const (
	Yes Choice = "yes"
	No  Choice = "no"
	// Revise has an AskCalls put again: with the Edited call, or else with one
	// step at a time for the rest of the turn.
	Revise Choice = "revise"
)

type pending struct {
	id     string
	answer chan Answer
	timer  *time.Timer
}

// Pending returns the request that waits for an answer, if there is one.
func (r *Run) Pending() (Request, bool) {
	if request := r.Status().Pending; request != nil && r.ctx.Err() == nil {
		return *request, true
	}
	return Request{}, false
}

// Approve answers the named request with Yes, as the user.
func (r *Run) Approve(id string) bool { return r.Answer(Answer{ID: id, Choice: Yes}) }

// Decline answers the named request with No, as the user.
func (r *Run) Decline(id, reason string) bool {
	return r.Answer(Answer{ID: id, Choice: No, Text: reason})
}

// Answer reports whether the answer counted. Only the first answer to the
// request that is open does; a late or repeated one changes nothing.
func (r *Run) Answer(a Answer) (counted bool) {
	a.By = cmp.Or(a.By, ByUser)
	r.update(func() {
		if counted = r.isOpen(a.ID); counted {
			r.pending.answer <- a
			r.withdraw()
		}
	})
	return counted
}

// Extend restarts the named request's countdown, for a user who is busy with it.
func (r *Run) Extend(id string) {
	r.update(func() {
		if r.isOpen(id) {
			r.restartCountdown()
		}
	})
}

// SetTimeout replaces Config.Timeout, and restarts any countdown.
func (r *Run) SetTimeout(timeout time.Duration) {
	r.update(func() {
		r.timeout = timeout
		r.restartCountdown()
	})
}

// ask puts a request to the standing answers, then to whoever holds the run.
func (r *Run) ask(ctx context.Context, request Request) (Answer, error) {
	if answer, ok := r.standingAnswer(request); ok {
		return answer, nil
	}
	return r.askUser(ctx, request)
}

// askUser waits for whoever holds the run to answer.
func (r *Run) askUser(ctx context.Context, request Request) (Answer, error) {
	if err := r.interrupted(ctx); err != nil {
		return Answer{}, err
	}
	request.ID = rand.Text()
	select {
	case r.requestSlot <- struct{}{}:
		defer func() { <-r.requestSlot }()
	case <-ctx.Done():
		return Answer{}, causeOf(ctx)
	}
	p := &pending{id: request.ID, answer: make(chan Answer, 1)}
	r.update(func() {
		r.pending, r.status.Pending = p, &request
		r.restartCountdown()
	})
	select {
	case answer := <-p.answer:
		return answer, nil
	case <-ctx.Done():
	}
	r.update(r.withdraw)
	select {
	case answer := <-p.answer: // it counted, so the record must have it
		return answer, nil
	default:
		return Answer{}, causeOf(ctx)
	}
}

func (r *Run) standingAnswer(request Request) (answer Answer, ok bool) {
	if r.cfg.Standing == nil {
		return Answer{}, false
	}
	request.ID = rand.Text()
	ok, _ = catchPanic(func() (given bool, _ error) { // after a panic the user is asked
		answer, given = r.cfg.Standing(request)
		return given, nil
	})
	answer.By = cmp.Or(answer.By, "standing answer")
	return answer, ok
}

// The methods below need r.mu.

func (r *Run) isOpen(id string) bool {
	return r.pending != nil && r.pending.id == id && r.ctx.Err() == nil
}

func (r *Run) withdraw() {
	r.stopCountdown()
	r.pending, r.status.Pending = nil, nil
}

func (r *Run) stopCountdown() {
	if p := r.pending; p != nil && p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	r.status.Deadline = time.Time{}
}

func (r *Run) restartCountdown() {
	r.stopCountdown()
	p := r.pending
	if p == nil || r.status.Paused || r.timeout <= 0 {
		return
	}
	r.status.Deadline = time.Now().Add(r.timeout)
	var timer *time.Timer
	timer = time.AfterFunc(r.timeout, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if p.timer == timer {
			r.cancel(&StopError{Cause: Silence, By: string(Silence), Reason: fmt.Sprintf("there was no answer for %s", formatDuration(r.timeout))})
		}
	})
	p.timer = timer
}

// formatDuration writes whole minutes as people say them.
func formatDuration(d time.Duration) string {
	if d > time.Minute && d%time.Minute == 0 {
		return fmt.Sprintf("%d minutes", d/time.Minute)
	}
	return fmt.Sprintf("%g s", d.Seconds())
}
