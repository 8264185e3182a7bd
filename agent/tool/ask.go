package tool

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// A Question is what a tool asks the user while it acts.
type Question struct {
	Text string
	// TakeOver asks them to work the surface themselves, which a yes begins.
	TakeOver bool
	// Plan, if set, is put to them in place of Text.
	Plan *Plan
}

// A Reply answers a [Question].
type Reply struct {
	Yes bool
	// ByUser is false if a rule answered, because nobody is there.
	ByUser bool
	Text   string
	// Unticked are the indexes of the plan's places that a yes leaves out.
	Unticked []int
}

// A Supervisor is the run, as a [Set] sees it during Act.
type Supervisor struct {
	// HoldsWrites says that Admit may wait or refuse, because a rule or a grant
	// allowed the step, and not the user's own yes.
	HoldsWrites bool
	// Admit records a request that the step has set off, and judges it if it is held.
	Admit func(Target) error
	// Ask shows the question, waits for the answer and records it.
	Ask func(context.Context, Question) (Reply, error)
}

type supervision struct {
	Supervisor
	mu sync.Mutex
	// asking counts the open questions. While there is one, no limit runs.
	asking int
	limits map[*timeLimit]bool
}

type supervisionKey struct{}

// Supervised returns the context for an Act. The agent calls it.
func Supervised(ctx context.Context, supervisor Supervisor) context.Context {
	return context.WithValue(ctx, supervisionKey{}, &supervision{Supervisor: supervisor, limits: map[*timeLimit]bool{}})
}

func supervisionOf(ctx context.Context) *supervision {
	s, _ := ctx.Value(supervisionKey{}).(*supervision)
	return s
}

// Ask puts a question to the user, given Act's context or one made from it.
// Until it returns, the limits that [WithTimeout] has set in that Act stand still.
func Ask(ctx context.Context, question Question) (Reply, error) {
	s := supervisionOf(ctx)
	if s == nil {
		return Reply{}, errors.New("the user can be asked only while a run's tool acts")
	}
	defer s.suspendLimits()()
	return s.Ask(ctx, question)
}

func (s *supervision) suspendLimits() (resume func()) {
	s.change(func() { s.asking++ })
	return func() { s.change(func() { s.asking-- }) }
}

// change alters the questions or the limits, and starts or stops each limit to match.
func (s *supervision) change(alter func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	alter()
	for limit := range s.limits {
		switch runs := !limit.since.IsZero(); {
		case runs && s.asking > 0:
			limit.timer.Stop()
			limit.left, limit.since = limit.left-time.Since(limit.since), time.Time{}
		case !runs && s.asking == 0:
			limit.since, limit.timer = time.Now(), time.AfterFunc(limit.left, func() { limit.end(context.DeadlineExceeded) })
		}
	}
}

// WithTimeout is [context.WithTimeout], but time spent in [Ask] does not count.
func WithTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	s := supervisionOf(ctx)
	if s == nil {
		return context.WithTimeout(ctx, timeout)
	}
	limit := &timeLimit{Context: ctx, supervision: s, left: timeout, done: make(chan struct{})}
	s.change(func() { s.limits[limit] = true })
	unlink := context.AfterFunc(ctx, func() { limit.end(ctx.Err()) })
	return limit, func() {
		unlink()
		limit.end(context.Canceled)
	}
}

// A timeLimit is a context whose timer can stand still. Its supervision's lock
// guards its fields.
type timeLimit struct {
	context.Context
	supervision *supervision
	// left is the time that remained at since, which is zero while it stands still.
	left  time.Duration
	since time.Time
	timer *time.Timer
	done  chan struct{}
	err   error
}

func (l *timeLimit) end(err error) {
	l.supervision.change(func() {
		if l.err != nil {
			return
		}
		if l.timer != nil {
			l.timer.Stop()
		}
		l.err = err
		close(l.done)
		delete(l.supervision.limits, l)
	})
}

func (l *timeLimit) Done() <-chan struct{} { return l.done }

func (l *timeLimit) Err() error {
	if err := l.Context.Err(); err != nil {
		l.end(err) // a stop must show at once, and not when AfterFunc gets to it
	}
	l.supervision.mu.Lock()
	defer l.supervision.mu.Unlock()
	return l.err
}

// Deadline is as things stand. It moves on by the time that a later [Ask] takes.
func (l *timeLimit) Deadline() (time.Time, bool) {
	l.supervision.mu.Lock()
	deadline := cmp.Or(l.since, time.Now()).Add(l.left)
	l.supervision.mu.Unlock()
	if outer, ok := l.Context.Deadline(); ok && outer.Before(deadline) {
		return outer, true
	}
	return deadline, true
}
