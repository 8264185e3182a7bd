package controltree

import (
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"chaperone/computer/screen"
)

// answerTimeout bounds one question, whatever its context allows.
const answerTimeout = 1500 * time.Millisecond

// A Reader reads windows. Its methods may be called from any goroutine.
type Reader struct {
	open func(screen.Window) (Tree, error)

	mu sync.Mutex
	// overdue counts, for each window, the questions that were given up and have not returned.
	overdue map[uint64]int
}

// NewReader returns a Reader that calls open for each question. It never does for a window that is Own, Guarded or Private.
func NewReader(open func(screen.Window) (Tree, error)) *Reader {
	return &Reader{open: open, overdue: map[uint64]int{}}
}

// ask puts a question on a goroutine of its own, since a call into a hung
// application cannot be cancelled. Until it returns, that window is not asked again.
func ask[Answer any](ctx context.Context, r *Reader, w screen.Window, question func(*query) Answer) (none Answer, _ error) {
	if w.ID == 0 || w.Refusal() != nil {
		return none, screen.ErrUnreadable
	}
	if r.addOverdue(w, 0) > 0 {
		return none, screen.ErrStalled
	}
	limited, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	var answer Answer
	done := make(chan error, 1)
	go func() {
		q := &query{ctx: limited, began: time.Now(), hits: map[image.Point][]Node{}}
		if q.tree, q.err = r.open(w); q.err == nil {
			answer = question(q)
			q.tree.Close()
		}
		done <- q.err
	}()
	select {
	case err := <-done:
		if err == nil {
			return answer, nil
		} else if limited.Err() == nil && !errors.Is(err, screen.ErrStalled) {
			return none, errors.Join(screen.ErrUnreadable, err)
		}
	case <-limited.Done():
		r.addOverdue(w, 1)
		go func() {
			<-done
			r.addOverdue(w, -1)
		}()
	}
	return none, errors.Join(screen.ErrStalled, ctx.Err())
}

func (r *Reader) addOverdue(w screen.Window, change int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	count := r.overdue[w.ID] + change
	if r.overdue[w.ID] = count; count == 0 {
		delete(r.overdue, w.ID)
	}
	return count
}
