package waylandtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/godbus/dbus/v5/prop"
	"github.com/jezek/xgb/xproto"

	"chaperone/internal/testkit/xtest"
)

const (
	backend     = "org.freedesktop.impl.portal."
	backendPath = "/org/freedesktop/portal/desktop"
	castName    = backend + "desktop.cast"
)

type variants = map[string]dbus.Variant

// serveCastFrom stands between the portal and KDE's back end. KWin makes no stream without
// a graphics card, so the stream is one of the X display that KWin draws on. All else is passed on.
func (d *KWin) serveCastFrom(display *xtest.Desktop) {
	d.Write(".local/share/xdg-desktop-portal/portals/cast.portal",
		fmt.Sprintf("[portal]\nDBusName=%s\nInterfaces=%sRemoteDesktop;%sScreenCast;\n", castName, backend, backend))
	d.Write(".config/xdg-desktop-portal/portals.conf", "[preferred]\ndefault=cast\n")
	// Input is passed on as it arrives, since handlers would run in any order. The portal awaits no answer to it.
	bus, err := dbus.Connect("unix:path="+filepath.Join(d.home, "bus"), dbus.WithIncomingInterceptor(func(m *dbus.Message) {
		if method, _ := m.Headers[dbus.FieldMember].Value().(string); strings.HasPrefix(method, "Notify") {
			d.bus.Object(backend+"desktop.kde", backendPath).Go(backend+"RemoteDesktop."+method, dbus.FlagNoReplyExpected, nil, m.Body...)
		}
	}))
	xtest.Must(d.t, err)
	d.t.Cleanup(func() { bus.Close() })
	kde := func(path dbus.ObjectPath, method string, args ...any) *dbus.Call {
		return bus.Object(backend+"desktop.kde", path).Call(backend+method, 0, args...)
	}
	ask := func(method string, args ...any) (status uint32, results variants, _ *dbus.Error) {
		if err := kde(backendPath, "RemoteDesktop."+method, args...).Store(&status, &results); err != nil {
			return 0, nil, dbus.MakeFailedError(err)
		}
		return status, results, nil
	}
	type path = dbus.ObjectPath
	xtest.Must(d.t, bus.ExportMethodTable(map[string]any{
		"CreateSession": func(request, session path, app string, o variants) (uint32, variants, *dbus.Error) {
			_ = bus.ExportMethodTable(map[string]any{"Close": func() *dbus.Error {
				kde(session, "Session.Close")
				return nil
			}}, session, backend+"Session") // The path is the portal's, and so a valid one.
			return ask("CreateSession", request, session, app, o)
		},
		"SelectDevices": func(request, session path, app string, o variants) (uint32, variants, *dbus.Error) {
			return ask("SelectDevices", request, session, app, o)
		},
		"Start": func(request, session path, app, parent string, o variants) (uint32, variants, *dbus.Error) {
			type stream struct {
				Node  uint32
				About variants
			}
			status, results, err := ask("Start", request, session, app, parent, o)
			if err == nil {
				size := dbus.MakeVariant(struct{ X, Y int32 }{int32(Size.X), int32(Size.Y)})
				results["streams"] = dbus.MakeVariant([]stream{{d.cast(display), variants{"size": size}}})
			}
			return status, results, err
		},
	}, backendPath, backend+"RemoteDesktop"))
	xtest.Must(d.t, bus.ExportMethodTable(map[string]any{
		"SelectSources": func(path, path, string, variants) (uint32, variants, *dbus.Error) { return 0, variants{}, nil },
	}, backendPath, backend+"ScreenCast"))
	_, err = prop.Export(bus, backendPath, prop.Map{
		backend + "RemoteDesktop": {"AvailableDeviceTypes": {Value: uint32(7)}, "version": {Value: uint32(2)}},
		backend + "ScreenCast":    {"AvailableSourceTypes": {Value: uint32(3)}, "AvailableCursorModes": {Value: uint32(7)}, "version": {Value: uint32(5)}},
	})
	xtest.Must(d.t, err)
	_, err = bus.RequestName(castName, 0)
	xtest.Must(d.t, err)
}

// cast starts a stream in place of the last, and returns its node.
func (d *KWin) cast(display *xtest.Desktop) (node uint32) {
	monitor := d.Monitor()
	source := exec.Command("gst-launch-1.0", strings.Fields(fmt.Sprintf("-q fdsrc blocksize=65536 ! rawvideoparse format=rgbx width=%d height=%d ! "+
		"pipewiresink mode=provide sync=false stream-properties=props,media.class=Video/Source", monitor.Dx(), monitor.Dy()))...)
	source.Env = d.env
	frames, err := source.StdinPipe()
	xtest.Must(d.t, err)
	if d.stopCast != nil {
		d.stopCast()
	}
	d.stopCast = xtest.Spawn(d.t, source)
	go func() {
		for range time.Tick(100 * time.Millisecond) {
			picture, err := display.Conn.Picture(xproto.Drawable(display.Conn.Root), monitor, false)
			if err == nil {
				_, err = frames.Write(picture.Pix)
			}
			if err != nil {
				return
			}
		}
	}()
	xtest.Eventually(d.t, "the stream", func() bool {
		dump := exec.Command("pw-dump")
		dump.Env = d.env
		text, _ := dump.Output()
		var objects []struct {
			ID   uint32
			Type string
			Info struct {
				Props struct {
					PID    int    `json:"application.process.id"`
					Client uint32 `json:"client.id"`
				}
			}
		}
		_ = json.NewDecoder(bytes.NewReader(text)).Decode(&objects) // Some objects have other types in these places.
		var client uint32
		for _, o := range objects {
			if o.Type == "PipeWire:Interface:Client" && o.Info.Props.PID == source.Process.Pid {
				client = o.ID
			}
		}
		for _, o := range objects {
			if o.Type == "PipeWire:Interface:Node" && client != 0 && o.Info.Props.Client == client {
				node = o.ID
			}
		}
		return node != 0
	})
	return node
}
