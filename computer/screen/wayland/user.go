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
	driver *placedDriver
	chords []tool.Chord
	fire   func(index int)
	active func()
}

// watchList has this process's placed drivers and Watches.
type watchList struct {
	mu      sync.Mutex
	drivers []*placedDriver
	watches []*Watch
	// calling is held during a call of a Watch's functions, and sending while the helper is given the chords.
	calling, sending sync.Mutex
}

var watchers watchList

func (l *watchList) open(d *placedDriver) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drivers = append(l.drivers, d)
}

func (l *watchList) close(d *placedDriver) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drivers = slices.DeleteFunc(l.drivers, func(other *placedDriver) bool { return other == d })
}

// current returns the driver that has the helper or else the newest, or nil.
func (l *watchList) current() (d *placedDriver) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d = range l.drivers {
		if d.helper.Load() != nil {
			break
		}
	}
	return d
}

func (l *watchList) of(d *placedDriver) []*Watch {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(l.watches), func(w *Watch) bool { return w.driver != d })
}

// sendChords gives the helper the chords of all Watches, in their order.
func (l *watchList) sendChords(d *placedDriver) error {
	l.sending.Lock()
	defer l.sending.Unlock()
	if d.helper.Load() == nil {
		return nil
	}
	keys := request{Op: "keys"}
	for _, w := range l.of(d) {
		for _, c := range w.chords {
			modifiers, key := c[:len(c)-1], c[len(c)-1]
			keys.Chords = append(keys.Chords, chord{Modifiers: append([]string{}, modifiers...), Key: key, Keysym: uint32(xconn.Keysyms(key)[0])})
		}
	}
	_, err := d.ask(d.lasts, keys)
	return err
}

func (l *watchList) add(w *Watch) (*Watch, error) {
	if w.driver = l.current(); w.driver == nil {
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

// Owns reports whether the helper works for this process, as it does for only one.
func (w *Watch) Owns(int) bool { return w.driver.helper.Load() != nil }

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
	if d := watchers.current(); d != nil {
		_ = d.returnFocus(d.lasts) // It is tried again before any key is sent.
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
	case "press":
		d.inputs.add(notice.Window)
	}
	v := d.last.Load()
	if v != nil && notice.Window != 0 && v.window(notice.Window).ID == 0 {
		v, _ = d.look(d.lasts) // It has opened since.
	}
	watchers.calling.Lock()
	defer watchers.calling.Unlock()
	index := notice.Index
	for _, w := range watchers.of(d) {
		if notice.Did == "chord" && index >= 0 && index < len(w.chords) {
			w.fire(index)
		} else if notice.Did != "chord" && w.active != nil && v != nil && v.window(notice.Window).Owner == screen.Application {
			w.active()
		}
		index -= len(w.chords)
	}
}

// inputCounts has the number of the user's clicks and keys for each window.
type inputCounts struct {
	mu     sync.Mutex
	counts map[uint64]uint64
}

func (c *inputCounts) add(window uint64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[uint64]uint64{}
	}
	c.counts[window]++
}

// UserInput implements [screen.InputCounter].
func (d *gnomeDriver) UserInput(w screen.Window) uint64 {
	d.inputs.mu.Lock()
	defer d.inputs.mu.Unlock()
	return d.inputs.counts[w.ID]
}
