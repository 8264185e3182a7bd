package kit

import (
	"context"
	"sync"
	"sync/atomic"

	"fyne.io/fyne/v2"
)

// A Window is the main window as a screen uses it. A screen's state belongs to
// Fyne's main goroutine: whatever can block runs on another, and comes back through Do.
type Window struct {
	Main fyne.Window
	// Context ends when the window closes.
	Context context.Context
	// Do runs a function on the main goroutine, unless the window has closed.
	Do     func(func())
	Closed atomic.Bool
	// The program waits for both of these before it ends. Work is for what starts
	// other programs or writes files, and Serial for what must not overlap.
	Work   sync.WaitGroup
	Serial Queue
	// Page returns what Page Up and Page Down scroll. It may be nil.
	Page func() *Scroll
}

// SetScreen replaces what the window shows.
func (w *Window) SetScreen(content fyne.CanvasObject, page func() *Scroll) {
	w.Page = page
	w.Main.Canvas().Unfocus()
	w.Main.SetContent(content)
}

// Focus gives a widget the keyboard.
func (w *Window) Focus(widget fyne.Focusable) { w.Main.Canvas().Focus(widget) }

// A Queue runs functions in order, off the main goroutine, which alone may add to it.
type Queue struct {
	done chan struct{} // It is closed when the last function has returned.
	// skip drops the last function, if that came from [Queue.AddLatest] and has not begun.
	skip *atomic.Bool
}

// Add runs f after all that were added before.
func (q *Queue) Add(f func()) {
	before, done := *q, make(chan struct{})
	q.done, q.skip = done, nil
	go func() {
		defer close(done)
		before.Wait()
		f()
	}()
}

// AddLatest is Add for a function that the next of its kind makes needless.
func (q *Queue) AddLatest(f func()) {
	if q.skip != nil {
		q.skip.Store(true)
	}
	skip := new(atomic.Bool)
	q.Add(func() {
		if !skip.Load() {
			f()
		}
	})
	q.skip = skip
}

// Wait returns once all that were added have run.
func (q *Queue) Wait() {
	if q.done != nil {
		<-q.done
	}
}
