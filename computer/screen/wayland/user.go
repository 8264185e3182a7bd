package wayland

import (
	"errors"
	"slices"
	"sync"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// ErrUnwatched says that no helper tells this process of the user's input.
var ErrUnwatched = errors.New("a Wayland desktop keeps the user's input to itself")

// A Watch follows the user's input, from the first Take of the driver that was open when it began.
type Watch struct {
	driver *sharing
	chords []tool.Chord
	fire   func(index int)
	active func()
}

// watchList has this process's Watches, and the drivers that can serve one.
type watchList struct {
	mu      sync.Mutex
	drivers []*sharing
	watches []*Watch
	// calling is held during a call of a Watch's functions, and sending while the helper is given the chords.
	calling, sending sync.Mutex
}

var watchers watchList

func (l *watchList) open(d *sharing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drivers = append(l.drivers, d)
}

func (l *watchList) close(d *sharing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drivers = slices.DeleteFunc(l.drivers, func(other *sharing) bool { return other == d })
}

// current returns the driver that hears the keys or else the newest, or nil.
func (l *watchList) current() (d *sharing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d = range l.drivers {
		if d.hearsKeys.Load() {
			break
		}
	}
	return d
}

func (l *watchList) of(d *sharing) []*Watch {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.watches), func(w *Watch) bool { return w.driver != d })
}

// sendChords gives the helper the chords of all Watches, in their order.
func (l *watchList) sendChords(d *sharing) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	if d.placed == nil || !d.hearsKeys.Load() {
		return nil
	}
	keys := request{Op: "keys"}
	for _, c := range l.chordsOf(d) {
		modifiers, key := c[:len(c)-1], c[len(c)-1]
		keys.Chords = append(keys.Chords, chord{Modifiers: append([]string{}, modifiers...), Key: key, Keysym: uint32(xconn.Keysyms(key)[0])})
	}
	_, err := d.placed.ask(d.lasts, keys)
	return err
}

func (l *watchList) chordsOf(d *sharing) (chords []tool.Chord) {
	for _, w := range l.of(d) {
		chords = append(chords, w.chords...)
	}
	return chords
}

// fire passes on a press of one of chordsOf.
func (l *watchList) fire(d *sharing, index int) {
	l.calling.Lock()
	defer l.calling.Unlock()
	for _, w := range l.of(d) {
		if index >= 0 && index < len(w.chords) {
			w.fire(index)
		}
		index -= len(w.chords)
	}
}

func (l *watchList) add(w *Watch) (*Watch, error) {
	if w.driver = l.current(); w.driver == nil || w.active != nil && w.driver.placed == nil {
		return nil, ErrUnwatched
	}
	l.mu.Lock()
	l.watches = append(l.watches, w)
	l.mu.Unlock()
	if err := l.sendChords(w.driver); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// WatchKeys calls fire, on one goroutine, for each press of one of the chords.
func WatchKeys(chords []tool.Chord, fire func(index int)) (*Watch, error) {
	return watchers.add(&Watch{chords: slices.Clone(chords), fire: fire})
}

// WatchUser calls active, on one goroutine, for the user's input that is not meant for Chaperone.
func WatchUser(active func()) (*Watch, error) { return watchers.add(&Watch{active: active}) }

// Owns reports whether the keys work yet. Only one process has the screen.
func (w *Watch) Owns(int) bool { return w.driver.hearsKeys.Load() }

// Close waits for a call that is under way.
func (w *Watch) Close() {
	watchers.calling.Lock()
	watchers.mu.Lock()
	watchers.watches = slices.DeleteFunc(watchers.watches, func(other *Watch) bool { return other == w })
	watchers.mu.Unlock()
	watchers.calling.Unlock()
	_ = watchers.sendChords(w.driver) // A helper that has gone holds no keys.
}

// ReturnFocus gives the keyboard back to the user's application, if a window of Chaperone's has it.
func ReturnFocus() {
	if d := watchers.current(); d != nil && d.placed != nil {
		_ = d.placed.returnFocus(d.lasts) // It is tried again before any key is sent.
	}
}

func (d *placedDriver) passOnNotices(h *helper) {
	for {
		select {
		case notice := <-h.notices:
			d.passOn(notice)
		case <-d.lasts.Done():
			return
		}
	}
}

func (d *placedDriver) passOn(notice message) {
	switch notice.Did {
	case "end":
		d.end(errEnded)
		return
	case "chord":
		watchers.fire(d.sharing, notice.Index)
		return
	case "press":
		d.inputs.Of(notice.Window).Add(1)
	}
	v := d.last.Load()
	if v != nil && notice.Window != 0 && v.window(notice.Window).ID == 0 {
		v, _ = d.look(d.lasts) // It has opened since.
	}
	watchers.calling.Lock()
	defer watchers.calling.Unlock()
	for _, w := range watchers.of(d.sharing) {
		if w.active != nil && v != nil && v.window(notice.Window).Owner == screen.Application {
			w.active()
		}
	}
}
