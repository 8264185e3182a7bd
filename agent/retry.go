package agent

import (
	"errors"
	"fmt"
	"time"

	"chaperone/agent/model"
)

// A rate limit or an overload is waited out for so long in all. Where the server
// names no time, the waits double from firstWait to longestWait.
const (
	mostWaiting            = 10 * time.Minute
	firstWait, longestWait = 4 * time.Second, time.Minute
)

// modelWaits are those for one request so far.
type modelWaits struct {
	count int
	spent time.Duration
}

// next returns how long to wait before another try, or false if waiting will not help.
func (w *modelWaits) next(failure *model.Error) (time.Duration, bool) {
	wait := min(firstWait<<min(w.count, 10), longestWait)
	if failure.Wait > 0 { // A server that keeps naming too short a time gets more and more.
		wait = failure.Wait + time.Duration(w.count)*time.Second
	}
	w.count, w.spent = w.count+1, w.spent+wait
	return wait, failure.Passing && w.spent <= mostWaiting
}

// mayRetry returns nil once a failure of the model's has been waited out, or the user wants another try.
func (r *Run) mayRetry(err error, waits *modelWaits) error {
	failure, retryable := errors.AsType[*model.Error](err)
	if !retryable {
		return err
	}
	if wait, helps := waits.next(failure); helps {
		_ = r.record(Entry{Kind: EntryNote, By: "model", Text: fmt.Sprintf("%s Trying again in %v.", failure.Message, wait.Round(time.Second))}) // a failure stops the run
		r.update(func() { r.status.RetryAt = time.Now().Add(wait) })
		select {
		case <-time.After(wait):
		case <-r.ctx.Done():
		}
		r.update(func() { r.status.RetryAt = time.Time{} })
		return r.proceed(r.ctx)
	}
	*waits = modelWaits{}
	_ = r.record(Entry{Kind: EntryNote, By: "model", Text: failure.Error()})
	answer, err := r.ask(r.ctx, Request{Kind: AskRetry, Failure: failure})
	if err != nil {
		return err
	}
	if _ = r.record(answerEntry(AskRetry, answer)); answer.Choice != Yes {
		return failure
	}
	return r.proceed(r.ctx)
}

// examineModel has a model that can ask its server what it can do, and passes on what that says.
func (r *Run) examineModel() error {
	examined, ok := r.cfg.Model.(model.Examined)
	for waits := new(modelWaits); ok; {
		note, err := examined.Examine(r.ctx)
		if err == nil && note != "" {
			return r.record(Entry{Kind: EntryNote, By: "model", Text: note})
		} else if err == nil {
			break
		}
		if err := r.mayRetry(err, waits); err != nil {
			return err
		}
	}
	return nil
}
