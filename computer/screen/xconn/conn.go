// Package xconn is a connection to an X server. It adds to xgb what a program
// with several displays needs: a cookie for each, and no shared state.
package xconn

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// The Init functions of xgb's extensions write to global maps that every open
// connection reads, so they are never called. Without a constructor for an
// extension's error, though, its request would wait for ever.
func init() {
	xgb.Logger.SetOutput(io.Discard)
	for code := 128; code < 256; code++ {
		xgb.NewErrorFuncs[code] = func(packet []byte) xgb.Error { return extensionError(packet) }
	}
}

// An extensionError is the server's error packet.
type extensionError []byte

func (e extensionError) SequenceId() uint16 { return xgb.Get16(e[2:]) } //nolint:revive // xgb's name
func (e extensionError) BadId() uint32      { return xgb.Get32(e[4:]) } //nolint:revive // xgb's name
func (e extensionError) Error() string      { return fmt.Sprintf("X error %d in request %d", e[1], e[10]) }

// A Conn may be used from several goroutines.
type Conn struct {
	X      *xgb.Conn
	Setup  *xproto.SetupInfo
	Screen *xproto.ScreenInfo
	Root   xproto.Window

	address Address
	socket  *socket
	atoms   sync.Map // It maps a name to its xproto.Atom.
	handler atomic.Pointer[func(xgb.Event)]
	done    chan struct{}

	markerMu sync.Mutex
	marker   xproto.Window
	width    uint16
}

// Dial connects to a server.
func Dial(a Address) (*Conn, error) {
	s, err := a.dial()
	if err != nil {
		return nil, a.explain(err)
	}
	x, err := xgb.NewConnNet(s)
	if err != nil {
		s.Close()
		return nil, a.explain(err)
	}
	_ = s.SetDeadline(time.Time{})
	x.DefaultScreen = s.screen
	c := &Conn{X: x, Setup: xproto.Setup(x), address: a, socket: s, done: make(chan struct{})}
	go c.pump()
	if s.screen >= len(c.Setup.Roots) {
		c.Close()
		return nil, a.explain(fmt.Errorf("it has no screen %d", s.screen))
	}
	c.Screen = &c.Setup.Roots[s.screen]
	c.Root = c.Screen.Root
	c.findExtensions()
	return c, nil
}

// pump reads events even when nobody wants them, as xgb stalls on a full queue.
func (c *Conn) pump() {
	defer close(c.done)
	for {
		event, err := c.X.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if handle := c.handler.Load(); handle != nil && event != nil {
			(*handle)(event)
		}
	}
}

// OnEvent has handle called with each event, in order, on one goroutine.
func (c *Conn) OnEvent(handle func(xgb.Event)) { c.handler.Store(&handle) }

// Close sends what is queued, disconnects and waits for the event handler.
func (c *Conn) Close() {
	_ = c.socket.SetDeadline(time.Now().Add(2 * time.Second))
	c.X.Close()
	<-c.done
}

// findExtensions makes the requests of all the server's extensions usable. It is done
// once, as xgb takes its lock twice to read, and a later writer would stop it for good.
func (c *Conn) findExtensions() {
	list, err := xproto.ListExtensions(c.X).Reply()
	if err != nil {
		return
	}
	for _, name := range list.Names {
		if reply, err := xproto.QueryExtension(c.X, uint16(len(name.Name)), name.Name).Reply(); err == nil && reply.Present {
			c.X.Extensions[name.Name] = reply.MajorOpcode
		}
	}
}

// Extension reports whether the server has an extension.
func (c *Conn) Extension(name string) (opcode byte, ok bool) {
	opcode, ok = c.X.Extensions[name]
	return opcode, ok
}

// Sync returns once the server has carried out every earlier request.
func (c *Conn) Sync() error {
	_, err := c.Focus()
	return err
}

// Lost explains the failure of a request that only a dead server fails.
func Lost(err error) error {
	return fmt.Errorf("%w: %w", tool.ErrLost, err)
}

// Exclusively runs f while the server serves no other connection, so that what
// f finds still holds when it acts. It must be brief, and calls do not nest.
func (c *Conn) Exclusively(f func() error) error {
	xproto.GrabServer(c.X)
	defer xproto.UngrabServer(c.X)
	return f()
}

// SyncManager reports whether the window manager, within the limit, has handled
// everything that happened before the call. It resizes a window that is never
// shown: the request queues behind the manager's other events.
func (c *Conn) SyncManager(ctx context.Context, limit time.Duration) bool {
	c.markerMu.Lock()
	defer c.markerMu.Unlock()
	if c.marker == 0 {
		id, err := xproto.NewWindowId(c.X)
		if err != nil {
			return false
		}
		c.marker = id
		xproto.CreateWindow(c.X, 0, id, c.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	}
	c.width = 2 + (c.width+1)%1000
	xproto.ConfigureWindow(c.X, c.marker, xproto.ConfigWindowWidth, []uint32{uint32(c.width)})
	return screen.Poll(ctx, limit, func() bool {
		geometry, err := xproto.GetGeometry(c.X, xproto.Drawable(c.marker)).Reply()
		return err != nil || geometry.Width == c.width
	})
}

// AwaitManager waits until a window manager that was just started is at work.
func (c *Conn) AwaitManager(ctx context.Context, limit time.Duration) bool {
	// Openbox can sleep through a request made while it starts, so ask again.
	var manager xproto.Window
	answered := screen.Poll(ctx, limit, func() bool {
		manager = xproto.Window(c.Number(c.Root, "_NET_SUPPORTING_WM_CHECK"))
		return manager != 0 && c.SyncManager(ctx, 100*time.Millisecond)
	})
	// If it gave up meanwhile, it was the server that answered.
	return answered && !c.Area(manager).Empty()
}
