package wayland

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"chaperone/assets"
)

const (
	portalName    = "org.freedesktop.portal.Desktop"
	portalPath    = "/org/freedesktop/portal/desktop"
	remoteDesktop = "org.freedesktop.portal.RemoteDesktop"
	screenCast    = "org.freedesktop.portal.ScreenCast"

	keyboardAndPointer uint32 = 1 | 2
	monitorSource      uint32 = 1

	// portalTimeout bounds each call. The first may have to start the portal.
	portalTimeout = 10 * time.Second

	instead = "use the separate desktop (--on virtual), or log in to an X11 session"
)

type options = map[string]dbus.Variant

// A portal is the desktop's service that shares the screen, once the user has
// agreed in a dialog of its own.
type portal struct {
	bus *dbus.Conn
	// owner is the portal's own connection. Any program can send us a signal.
	owner string
	// clipboard, if set, is asked for with the screen.
	clipboard *clipboard
	// session and stream are set by start.
	session dbus.ObjectPath
	stream  uint32
	// place is the monitor's in the desktop's own units, as far as it tells.
	place image.Rectangle
	// permitFile, if set, holds the token by which the desktop remembers the user's answer.
	permitFile string
	processes  sync.Map
}

func connect() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	timeout := time.AfterFunc(portalTimeout, func() { _ = bus.Close() })
	defer timeout.Stop()
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
		return nil, err
	}
	return bus, nil
}

// processOf returns the process of a connection to the bus, or 0. No later connection gets the same name.
func (p *portal) processOf(name string) int {
	if pid, known := p.processes.Load(name); known {
		return pid.(int)
	}
	var pid uint32
	if p.bus.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", dbus.FlagNoAutoStart, name).Store(&pid) == nil {
		p.processes.Store(name, int(pid))
	}
	return int(pid)
}

// openPortal asks the user nothing.
func openPortal() (*portal, error) {
	lacking := errors.New("this Wayland desktop has no RemoteDesktop and ScreenCast portals, " +
		"without which Chaperone cannot see or control your screen; " + instead)
	bus, err := connect()
	if err != nil {
		return nil, lacking
	}
	p := &portal{bus: bus}
	// The name comes first or not at all. An older portal, or a Chaperone with no menu entry, does without.
	p.call("org.freedesktop.host.portal.Registry.Register", assets.ID, options{})
	if !p.offers(remoteDesktop, "AvailableDeviceTypes", keyboardAndPointer) || !p.offers(screenCast, "AvailableSourceTypes", monitorSource) ||
		bus.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, portalName).Store(&p.owner) != nil ||
		bus.AddMatchSignal(dbus.WithMatchSender(portalName), dbus.WithMatchPathNamespace(portalPath)) != nil {
		_ = bus.Close()
		return nil, lacking
	}
	return p, nil
}

func (p *portal) offers(iface, property string, wanted uint32) bool {
	var bits uint32
	return p.call("org.freedesktop.DBus.Properties.Get", iface, property).Store(&bits) == nil && bits&wanted == wanted
}

// call takes no context, so that a key goes up after a stop, and none is left in doubt.
func call(object dbus.BusObject, method string, flags dbus.Flags, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), portalTimeout)
	defer cancel()
	return object.CallWithContext(ctx, method, flags, args...)
}

func (p *portal) call(method string, args ...any) *dbus.Call {
	return call(p.bus.Object(portalName, portalPath), method, 0, args...)
}

// notify sends one event of input.
func (p *portal) notify(method string, args ...any) error {
	return p.call(remoteDesktop+"."+method, append([]any{p.session, options{}}, args...)...).Err
}

// declined is the user's answer in the desktop's dialog, if that was not a whole yes.
type declined string

func (d declined) Error() string { return string(d) + " in the desktop's own dialog" }

// request makes a call whose answer comes as a signal. The options go last.
func (p *portal) request(ctx context.Context, method string, opts options, args ...any) (results options, err error) {
	signals := make(chan *dbus.Signal, 16)
	p.bus.Signal(signals)
	defer p.bus.RemoveSignal(signals)
	var handle dbus.ObjectPath
	opts["handle_token"] = dbus.MakeVariant(rand.Text())
	if err := p.call(method, append(args, opts)...).Store(&handle); err != nil {
		return nil, fmt.Errorf("the desktop's portal failed: %w", err)
	}
	if results, err = awaitResponse(ctx, signals, handle); ctx.Err() != nil {
		p.dismiss(handle, "Request")
	}
	return results, err
}

func (p *portal) newSession(ctx context.Context, iface string) (dbus.ObjectPath, error) {
	created, err := p.request(ctx, iface+".CreateSession", options{"session_handle_token": dbus.MakeVariant(rand.Text())})
	handle, _ := created["session_handle"].Value().(string)
	if err == nil && !dbus.ObjectPath(handle).IsValid() {
		err = errors.New("the desktop's portal made no session")
	}
	return dbus.ObjectPath(handle), err
}

// listen calls heard for each signal of that name, on one goroutine, until the connection ends.
func (p *portal) listen(name string, heard func(*dbus.Signal)) {
	signals := make(chan *dbus.Signal, 16)
	p.bus.Signal(signals)
	go func() {
		for signal := range signals {
			if signal.Name == name && signal.Sender == p.owner {
				heard(signal)
			}
		}
	}()
}

// start has the desktop ask the user. It calls closed if the sharing later ends.
func (p *portal) start(ctx context.Context, closed func()) (err error) {
	session, err := p.newSession(ctx, remoteDesktop)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			p.dismiss(session, "Session")
		}
	}()
	if _, err := p.request(ctx, remoteDesktop+".SelectDevices", p.deviceOptions(), session); err != nil {
		return err
	}
	if _, err := p.request(ctx, screenCast+".SelectSources", options{"types": dbus.MakeVariant(monitorSource)}, session); err != nil {
		return err
	}
	if p.clipboard != nil {
		p.clipboard.request(session)
	}
	granted, err := p.request(ctx, remoteDesktop+".Start", options{}, session, "")
	if err != nil {
		return err
	}
	if err := p.accept(granted); err != nil {
		return err
	}
	p.session = session
	p.keepPermit(granted)
	context.AfterFunc(p.bus.Context(), closed)
	p.listen("org.freedesktop.portal.Session.Closed", func(signal *dbus.Signal) {
		if signal.Path == session {
			closed()
		}
	})
	return nil
}

// deviceOptions asks the desktop to offer to remember the answer. One that cannot ignores that.
func (p *portal) deviceOptions() options {
	const untilRevoked = uint32(2)
	opts := options{"types": dbus.MakeVariant(keyboardAndPointer)}
	if p.permitFile == "" {
		return opts
	}
	opts["persist_mode"] = dbus.MakeVariant(untilRevoked)
	// A token serves once. So a damaged one, or one for less than all that is needed, is not tried again.
	if token, err := os.ReadFile(p.permitFile); err == nil && os.Remove(p.permitFile) == nil && isToken.Match(token) {
		opts["restore_token"] = dbus.MakeVariant(string(token))
	}
	return opts
}

var isToken = regexp.MustCompile(`^[\w-]{16,64}$`)

func (p *portal) keepPermit(granted options) {
	if token, _ := granted["restore_token"].Value().(string); token != "" && p.permitFile != "" {
		_ = os.MkdirAll(filepath.Dir(p.permitFile), 0o700)
		_ = os.WriteFile(p.permitFile, []byte(token), 0o600) // At worst the desktop asks again.
	}
}

// dismiss closes a Session, or a Request and its dialog.
func (p *portal) dismiss(object dbus.ObjectPath, kind string) {
	p.bus.Object(portalName, object).Go("org.freedesktop.portal."+kind+".Close", dbus.FlagNoReplyExpected, nil)
}

func awaitResponse(ctx context.Context, signals <-chan *dbus.Signal, handle dbus.ObjectPath) (results options, err error) {
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case signal, open := <-signals:
			var status uint32
			switch {
			case !open:
				return nil, errors.New("the desktop's session bus has ended")
			case signal.Path != handle || dbus.Store(signal.Body, &status, &results) != nil:
			case status == 0:
				return results, nil
			default:
				return nil, declined("you did not share your screen")
			}
		}
	}
}

// accept reads what the user has shared.
func (p *portal) accept(granted options) error {
	if devices, _ := granted["devices"].Value().(uint32); devices&keyboardAndPointer != keyboardAndPointer {
		return declined("the mouse and keyboard were not shared; allow remote interaction")
	}
	var streams []struct {
		Node  uint32
		About options
	}
	if listed, ok := granted["streams"]; !ok || listed.Store(&streams) != nil || len(streams) == 0 {
		return declined("no display was picked")
	}
	// KDE shares every display. The agent works on the first.
	point := func(name string) image.Point {
		var value struct{ X, Y int32 }
		if given, ok := streams[0].About[name]; ok {
			_ = given.Store(&value) // It is optional.
		}
		return image.Pt(int(value.X), int(value.Y))
	}
	p.stream, p.place = streams[0].Node, image.Rectangle{Max: point("size")}.Add(point("position"))
	return nil
}

// remote returns a new connection to PipeWire, on which only the stream is seen.
func (p *portal) remote() (*os.File, error) {
	var fd dbus.UnixFD
	if err := p.call(screenCast+".OpenPipeWireRemote", p.session, options{}).Store(&fd); err != nil {
		return nil, fmt.Errorf("the desktop's portal gave no picture: %w", err)
	}
	return os.NewFile(uintptr(fd), "pipewire"), nil
}
