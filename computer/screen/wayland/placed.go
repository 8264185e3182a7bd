package wayland

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/computer/screen"
)

// desktopTime is how long the desktop may take to move the pointer, the focus or a window.
const desktopTime = 3 * time.Second

var errMonitorGone = errors.New("the display that you shared is no longer there")

// A placedDriver learns from a helper where the windows are, and so works around Chaperone's own.
type placedDriver struct {
	*sharing
	notes
	desktop       desktop
	guardTerminal bool

	// helper is set once it has answered, and last is the newest view.
	helper atomic.Pointer[helper]
	last   atomic.Pointer[view]
	inputs screen.InputCounts
	// keysSeen is how many keys had arrived before the one that is being sent, and
	// unread how many were sent since their application last answered.
	keysSeen *int
	unread   int

	taking sync.Mutex
	// called is the helper that may call, and begun says that the user has shared the screen.
	called *helper
	begun  bool
}

// A desktop is what a placedDriver does differently on each.
type desktop interface {
	busName() string
	// startHelper comes once the user has shared the screen.
	startHelper() error
	// userHolds reports whether the user has a key or a button down.
	userHolds(*view) bool
	// movePointer makes a first or a further try to take the pointer to a place, in the desktop's units.
	movePointer(ctx context.Context, v *view, to box, first bool) error
}

func newPlacedDriver(s *sharing, desktop string, guardTerminal bool) screen.Driver {
	d := &placedDriver{sharing: s, guardTerminal: guardTerminal}
	s.aim, s.placed = d, d
	defer watchers.open(s)
	if desktop == gnomeName {
		gnome := &gnomeDriver{placedDriver: d}
		d.desktop = gnome
		return gnome
	}
	kwin := &kwinDriver{placedDriver: d}
	d.desktop = kwin
	return kwin
}

// Take implements [screen.Taker].
func (d *placedDriver) Take(ctx context.Context) (release func(), err error) {
	d.taking.Lock()
	defer d.taking.Unlock()
	if err = d.endedBy(); err == nil && d.helper.Load() == nil {
		err = d.connect(ctx)
	}
	return func() {}, err
}

// connect can be called again after its context has ended.
func (d *placedDriver) connect(ctx context.Context) (err error) {
	if d.called == nil {
		if d.called, err = awaitHelper(d.lasts, d.portal.bus, d.desktop.busName(), func() { d.end(errHelperLost) }); err != nil {
			return err
		}
		go d.passOnNotices(d.called)
	}
	if !d.begun {
		if err := d.begin(ctx); err != nil {
			return err
		}
		d.begun = true
	}
	// Without the helper the stop key is dead, so what follows is done whole, or ends the sharing.
	if err = d.desktop.startHelper(); err == nil {
		d.helper.Store(d.called)
		d.hearsKeys.Store(true)
		err = watchers.sendChords(d.sharing)
	}
	if err == nil {
		err = d.returnFocus(d.lasts)
	}
	if err != nil {
		d.end(err)
	}
	return err
}

func (d *placedDriver) ask(ctx context.Context, r request) (message, error) {
	h := d.helper.Load()
	if h == nil {
		return message{}, errNotTaken
	}
	return h.ask(ctx, r)
}

// look asks how things stand.
func (d *placedDriver) look(ctx context.Context) (*view, error) {
	answer, err := d.ask(ctx, request{Op: "state"})
	if err != nil {
		return nil, err
	}
	return d.viewOf(answer.State)
}

func (d *placedDriver) viewOf(s state) (*view, error) {
	for i, w := range s.Windows {
		if w.BusName != "" {
			s.Windows[i].PID = d.portal.processOf(w.BusName)
		}
	}
	r := rules{hidden: &d.HiddenApps}
	if d.guardTerminal {
		r.isTerminal = findTerminal(s.Windows)
	}
	v, ok := viewOf(s, d.portal.place.Min, r)
	if !ok {
		return nil, errMonitorGone
	}
	d.last.Store(v)
	return v, nil
}

// findTerminal knows the windows of the nearest process above this one that has
// an ordinary window. If that may not be the one, it takes every terminal's.
func findTerminal(windows []window) func(window) bool {
	pid := screen.NearestAncestor(func(pid int) bool {
		return slices.ContainsFunc(windows, func(w window) bool { return w.PID == pid && w.Kind == kindNormal && w.Title != "" })
	})
	anywhere := screen.TerminalIsUnknown(pid != 0)
	return func(w window) bool {
		return pid != 0 && w.PID == pid || anywhere && slices.ContainsFunc(w.Classes, screen.IsEmulator)
	}
}

// await looks until a condition holds. It returns the last view, and says whether it held.
func (d *placedDriver) await(ctx context.Context, limit time.Duration, done func(*view) bool) (v *view, ok bool, err error) {
	ok = screen.Poll(ctx, limit, func() bool {
		v, err = d.look(ctx)
		return err != nil || done(v)
	})
	err = cmp.Or(err, ctx.Err())
	return v, ok && err == nil, err
}

// Monitors implements [screen.Driver]. The one monitor is empty until the first Take.
func (d *placedDriver) Monitors() ([]image.Rectangle, error) {
	if d.helper.Load() == nil {
		return []image.Rectangle{{}}, nil
	}
	v, err := d.look(d.lasts)
	if err != nil {
		return nil, err
	}
	return []image.Rectangle{v.area()}, nil
}

// Scale implements [screen.Driver].
func (d *placedDriver) Scale() float64 {
	if v := d.last.Load(); v != nil {
		return v.monitor.Scale
	}
	return 1
}

// Windows implements [screen.Driver].
func (d *placedDriver) Windows() (screen.Stack, error) {
	v, err := d.look(d.lasts)
	if err != nil {
		return nil, err
	}
	return v.stack, nil
}

// Focus implements [screen.Driver].
func (d *placedDriver) Focus() (screen.Window, error) {
	v, err := d.look(d.lasts)
	if err != nil {
		return screen.Window{}, err
	}
	return v.application(), nil
}

// Activate implements [screen.Activator].
func (d *placedDriver) Activate(ctx context.Context, w screen.Window) error {
	return d.focusOn(ctx, "activate", w)
}

func (d *placedDriver) focusOn(ctx context.Context, op string, w screen.Window) error {
	if _, err := d.ask(ctx, request{Op: op, Window: w.ID}); err != nil {
		return err
	}
	// A window that has a dialog open passes the focus on to that.
	if _, ok, err := d.await(ctx, desktopTime, func(v *view) bool { return v.Focus == w.ID || v.window(v.Focus).Parent == w.ID }); !ok {
		return cmp.Or(err, errors.New("the desktop did not give it the focus"))
	}
	return nil
}

// Prepare implements [screen.Driver].
func (d *placedDriver) Prepare(ctx context.Context) error {
	if _, err := d.awaitUser(ctx); err != nil {
		return err
	}
	return d.returnFocus(ctx)
}

// awaitUser returns the first view in which the user holds nothing.
func (d *placedDriver) awaitUser(ctx context.Context) (v *view, err error) {
	busy := screen.AwaitUser(ctx, func() bool {
		v, err = d.look(ctx)
		return err != nil || !d.desktop.userHolds(v)
	})
	return v, cmp.Or(err, busy)
}

func (d *placedDriver) returnFocus(ctx context.Context) error {
	v, err := d.look(ctx)
	if err != nil || v.application().ID == v.Focus || v.application().ID == 0 {
		return err
	}
	return d.focusOn(ctx, "focus", v.application())
}

// Drain implements [screen.Driver]. An application answers on the accessibility bus when it has read its input.
func (d *placedDriver) Drain(ctx context.Context) {
	_ = screen.Sleep(ctx, hoverTime)
	if w, err := d.Focus(); err == nil && w.Refusal() == nil {
		d.Stalls(ctx, w)
	}
}
