package agent

import (
	"fmt"
	"log/slog"
	"sync"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// An Event tells an observer where the run stands, and what is new.
type Event struct {
	Status Status
	// Entry, if set, has just gone to the record.
	Entry *Entry
	// Preview is the start of the text, if Entry is a result. Result has the whole.
	Preview string
	// Piece, if set, is the next piece of the text that the model is writing.
	Piece string
	// Told, if set, is an instruction that Tell has just taken.
	Told string
}

// Result returns the whole result that the event tells of, if it tells of one.
func (e Event) Result() (tool.Result, bool) {
	if e.Entry == nil || e.Entry.Result == nil {
		return tool.Result{}, false
	}
	return *e.Entry.Result, true
}

func previewOf(result *tool.Result) string {
	if result == nil {
		return ""
	}
	if start := fmt.Sprintf("%.200s", result.Text); len(start) < len(result.Text) {
		return start + "…"
	}
	return result.Text
}

// Status is where a run stands.
type Status struct {
	// Pending is the request that waits for an answer, if any.
	Pending *Request
	// Deadline is when silence stops the run. It is zero if no time is running.
	Deadline time.Time
	// RetryAt is when the model is asked again, while its rate limit or overload is waited out.
	RetryAt time.Time

	Thinking, Paused, Ended bool
	// TakenOver says that the user has the surface, and TakesInput that [Run.ForwardInput] reaches it.
	TakenOver, TakesInput bool
	// Surface is where the agent last worked, and so where input goes in a take-over.
	Surface tool.Surface

	Steps, MaxSteps int
	// Cost is the sum of Config.Cost so far. CostErrsHigh says that the price or
	// some of the tokens had to be estimated.
	Cost         float64
	CostErrsHigh bool
	// Usage is the sum of the model's tokens so far.
	Usage model.Usage
}

func (r *Run) emit(e Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.publish(e)
}

// publish needs r.mu, which keeps statuses in the order in which they held.
func (r *Run) publish(e Event) {
	e.Status = r.status
	r.events.push(e)
}

// An eventQueue never drops an event and never holds up the run, however slow
// the observer is.
type eventQueue struct {
	mu      sync.Mutex
	changed *sync.Cond
	queue   []Event
	closed  bool
	done    chan struct{}
}

func newEventQueue(observe func(Event)) *eventQueue {
	q := &eventQueue{done: make(chan struct{}), closed: observe == nil}
	q.changed = sync.NewCond(&q.mu)
	go func() {
		defer close(q.done)
		for batch := q.take(); len(batch) > 0; batch = q.take() {
			for _, e := range batch {
				if err := catchPanicErr(func() error { observe(e); return nil }); err != nil {
					slog.Error("the run's observer failed", "error", err)
				}
			}
		}
	}()
	return q
}

func (q *eventQueue) push(e Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.queue = append(q.queue, e)
		q.changed.Signal()
	}
}

// take waits for events, and returns none once the queue is closed and empty.
func (q *eventQueue) take() (batch []Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.queue) == 0 && !q.closed {
		q.changed.Wait()
	}
	batch, q.queue = q.queue, nil
	return batch
}

// drain closes the queue and waits until the observer has seen all of it.
func (q *eventQueue) drain() {
	q.mu.Lock()
	q.closed = true
	q.changed.Signal()
	q.mu.Unlock()
	<-q.done
}
