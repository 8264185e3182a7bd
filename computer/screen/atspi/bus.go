// Package atspi reads what is in a window from the accessibility bus of a Linux
// desktop. Only [Reader.SwitchOnNames] starts a service or changes a setting.
package atspi

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"chaperone/computer/screen"
)

const (
	// answerTimeout is how long an application may take over one answer.
	answerTimeout = 300 * time.Millisecond
	// maxAsking bounds the questions that are under way together.
	maxAsking = 16

	prefix = "org.a11y.atspi."
)

// A Reader is a [screen.Reader]. It connects when first asked, and again if the
// bus has ended, since a desktop starts its bus only with its first application.
type Reader struct {
	locate   func(context.Context) string
	appCache appCache
	// met has the keys of the windows that have been asked about.
	met sync.Map
	// passwords has the ids of the fields that were ever for one. "Show password" makes them plain.
	passwords sync.Map
	shown     shownLog

	mu     sync.Mutex
	conn   *dbus.Conn
	closed bool
	// switchOff is set while the service is on for our sake.
	switchOff func()
}

// NewReader returns a Reader of the bus whose address locate gives, if any.
func NewReader(locate func(context.Context) string) *Reader { return &Reader{locate: locate} }

// Close disconnects.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed = true; r.conn != nil {
		_ = r.conn.Close()
	}
	if r.switchOff != nil {
		r.switchOff()
		r.switchOff = nil
	}
}

func (r *Reader) connection(ctx context.Context) *dbus.Conn {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed && (r.conn == nil || !r.conn.Connected()) {
		r.conn = dial(ctx, r.locate(ctx))
	}
	return r.conn
}

// Address asks a session bus where its accessibility bus is. It returns "" if
// none is running.
func Address(ctx context.Context, session string) string {
	conn := dial(ctx, session)
	if conn == nil {
		return ""
	}
	defer conn.Close()
	return AddressOn(ctx, conn)
}

// AddressOn is Address for a session bus that is connected.
func AddressOn(ctx context.Context, conn *dbus.Conn) (address string) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	_ = conn.Object(launcher, launcherPath).CallWithContext(ctx, "org.a11y.Bus.GetAddress", dbus.FlagNoAutoStart).Store(&address)
	return address
}

// dial returns nil if there is no such bus. Any program on a display can
// publish an address, so only a local socket will do.
func dial(ctx context.Context, address string) *dbus.Conn {
	address, _, _ = strings.Cut(address, ";")
	if !strings.HasPrefix(address, "unix:") {
		return nil
	}
	conn, err := dbus.Dial(address)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	keep := context.AfterFunc(ctx, func() { _ = conn.Close() })
	if conn.Auth(nil) != nil || conn.Hello() != nil || !keep() {
		_ = conn.Close()
		return nil
	}
	return conn
}

// A ref is the bus's way to name an object.
type ref struct {
	Owner string
	Path  dbus.ObjectPath
}

// registry is the object whose children are the applications.
var registry = ref{prefix + "Registry", "/org/a11y/atspi/accessible/root"}

func (r ref) exists() bool { return r.Owner != "" && r.Path != "/org/a11y/atspi/null" }

// A query is the questions for one of a Reader's answers. A question that fails
// gives a zero value, since any object can vanish or lack an interface. One that
// goes unanswered ends the query, and err then says that it is incomplete.
type query struct {
	conn   *dbus.Conn
	ctx    context.Context
	end    context.CancelFunc
	asking chan struct{}
	// passwords and shown are the Reader's.
	passwords *sync.Map
	shown     *shownLog
	// inWindow has all places asked for from the corner of their window.
	inWindow bool
}

// begin returns a query even if there is no bus. Its err is then [screen.ErrUnreadable].
func (r *Reader) begin(ctx context.Context) *query {
	q := &query{conn: r.connection(ctx), asking: make(chan struct{}, maxAsking), passwords: &r.passwords, shown: &r.shown}
	q.ctx, q.end = context.WithCancel(ctx)
	return q
}

func (q *query) err() error {
	if q.conn == nil {
		return screen.ErrUnreadable
	}
	if q.ctx.Err() != nil || !q.conn.Connected() {
		return screen.ErrStalled
	}
	return nil
}

// call asks an object for a value of the type T.
func call[T any](q *query, object ref, method string, args ...any) (value T) {
	q.ask(object, method, args, &value)
	return value
}

// ask leaves the answers as they are if it fails.
func (q *query) ask(object ref, method string, args []any, answers ...any) {
	if q.conn == nil || !object.exists() || q.ctx.Err() != nil {
		return
	}
	q.asking <- struct{}{}
	defer func() { <-q.asking }()
	ctx, cancel := context.WithTimeout(q.ctx, answerTimeout)
	defer cancel()
	err := q.conn.Object(object.Owner, object.Path).CallWithContext(ctx, method, dbus.FlagNoAutoStart, args...).Store(answers...)
	if errors.Is(err, context.DeadlineExceeded) {
		q.end()
	}
}

func property[T any](q *query, object ref, iface, name string) T {
	return call[T](q, object, "org.freedesktop.DBus.Properties.Get", prefix+iface, name)
}

// each applies f to all items at once, and returns the results in their order.
func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	var all sync.WaitGroup
	for i, item := range items {
		all.Go(func() { results[i] = f(item) })
	}
	all.Wait()
	return results
}
