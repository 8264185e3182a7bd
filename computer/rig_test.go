package computer_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/internal/testkit/xtest"
)

var (
	_ tool.Set             = (*computer.Set)(nil)
	_ tool.Viewer          = (*computer.Set)(nil)
	_ tool.Guide           = (*computer.Set)(nil)
	_ tool.Forecaster      = (*computer.Set)(nil)
	_ tool.MenuRestorer    = (*computer.Set)(nil)
	_ tool.SecretHider     = (*computer.Set)(nil)
	_ tool.TakeOverHandler = (*computer.Set)(nil)
)

var (
	red   = color.RGBA{R: 0xff, A: 0xff}
	green = color.RGBA{G: 0xff, A: 0xff}
	blue  = color.RGBA{B: 0xff, A: 0xff}
	black = color.RGBA{A: 0xff}
)

// roleVariable makes the test binary play a Chaperone process of its own.
const roleVariable = "COMPUTER_TEST_ROLE"

func TestMain(m *testing.M) {
	// The tests' displays are X11, whatever the developer's desktop is.
	os.Unsetenv("WAYLAND_DISPLAY")
	os.Unsetenv("XDG_SESSION_TYPE")
	switch os.Getenv(roleVariable) {
	case "virtual":
		runVirtualUntilKilled()
	case "terminal":
		reportWhetherTerminalIsGuarded()
	case "actor":
		actUntilKilled()
	default:
		goleak.VerifyTestMain(m)
	}
}

// A rig is a Set on a real desktop.
type rig struct {
	*xtest.Desktop
	t   *testing.T
	set *computer.Set
	// driver is the test's own, once eyes has opened it.
	driver screen.Driver
}

// newRig opens a small desktop with a green application at appArea.
func newRig(t *testing.T, xvfbArgs ...string) (*rig, *xtest.Probe) {
	t.Helper()
	d := xtest.Start(t, 640, 480, xvfbArgs...)
	app := d.Probe(xtest.ProbeOptions{Title: "Notes", Class: "org.example.note-pad", Area: appArea, Colour: green})
	return openHost(t, d, computer.Options{}), app
}

var (
	appArea   = image.Rect(20, 40, 520, 400)
	panelArea = image.Rect(400, 100, 600, 300)
	// underPanel is in both areas.
	underPanel = image.Pt(450, 200)
)

func openHost(t *testing.T, d *xtest.Desktop, opts computer.Options) *rig {
	t.Helper()
	opts.Display = d.Display
	set, err := computer.OpenHost(opts)
	must(t, err)
	t.Cleanup(func() { must(t, set.Close()) })
	return &rig{Desktop: d, t: t, set: set}
}

// panel opens a red window of this process's, which takes the focus.
func (r *rig) panel() *xtest.Probe { return r.chaperone(os.Getpid()) }

// otherPanel opens the same for another Chaperone process.
func (r *rig) otherPanel() *xtest.Probe { return r.chaperone(os.Getppid()) }

func (r *rig) chaperone(pid int) *xtest.Probe {
	p := r.Probe(xtest.ProbeOptions{Title: "Chaperone", Class: "Chaperone", Area: panelArea, Colour: red, PID: pid})
	r.Conn.TellManager(p.ID, "_NET_WM_STATE", 1, uint32(r.Conn.Atom("_NET_WM_STATE_ABOVE")))
	r.Sync()
	return p
}

// A step is a call that has been inspected.
type step struct {
	tool.Target
	rig  *rig
	call tool.Call
}

func (r *rig) tryInspect(name, args string) (step, error) {
	call := tool.Call{Name: "computer_" + name, Args: json.RawMessage(args)}
	target, err := r.set.Inspect(r.t.Context(), call)
	return step{Target: target, rig: r, call: call}, err
}

func (r *rig) inspect(name, args string) step {
	r.t.Helper()
	s, err := r.tryInspect(name, args)
	must(r.t, err)
	return s
}

func (s step) try(ctx context.Context) (tool.Result, error) {
	return s.rig.set.Act(ctx, s.call, s.Target, nil)
}

func (s step) act() tool.Result {
	s.rig.t.Helper()
	result, err := s.try(s.rig.t.Context())
	if err != nil {
		s.rig.t.Fatalf("%s %s: %v", s.Action, s.Place(), err)
	}
	return result
}

// refused acts, and expects ErrChanged with a new frame.
func (s step) refused(why string) tool.Result {
	t := s.rig.t
	t.Helper()
	result, err := s.try(t.Context())
	if !errors.Is(err, tool.ErrChanged) || result.Frame == nil {
		t.Errorf("got %v and the frame %v, want ErrChanged and a new frame", err, result.Frame != nil)
	}
	errorSays(t, err, why)
	return result
}

// begin acts in the background, and returns a function that waits for the end.
func (s step) begin(ctx context.Context) (wait func() error) {
	done := make(chan error, 1)
	go func() {
		_, err := s.try(ctx)
		done <- err
	}()
	return func() error {
		s.rig.t.Helper()
		xtest.Eventually(s.rig.t, "the action to end", func() bool { return len(done) > 0 })
		return <-done
	}
}

func (r *rig) do(name, args string) tool.Result {
	r.t.Helper()
	return r.inspect(name, args).act()
}

func at(p image.Point) string { return fmt.Sprintf(`{"x":%d,"y":%d}`, p.X, p.Y) }

func text(s string) string {
	quoted, _ := json.Marshal(s)
	return `{"text":` + string(quoted) + `}`
}

// buttons describes a probe's button events, as in "down 1 (10,20) ctrl".
func buttons(p *xtest.Probe) string {
	var lines []string
	for _, e := range p.Events(xtest.ButtonDown, xtest.ButtonUp) {
		kind := strings.TrimPrefix(string(e.Kind), "button ")
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %d %v %s", kind, e.Button, e.At, e.Modifiers)))
	}
	return strings.Join(lines, "; ")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func errorSays(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one that says %q", err, want)
	}
}

func untouched(t *testing.T, p *xtest.Probe) {
	t.Helper()
	if presses := p.Presses(); len(presses) > 0 {
		t.Errorf("%s got %d presses, the first %+v", p.Title, len(presses), presses[0])
	}
}

func (r *rig) nothingHeld() {
	r.t.Helper()
	r.Sync()
	if held := r.Held(); len(held) > 0 {
		r.t.Errorf("still held: %v", held)
	}
}

func decode(t *testing.T, frame *tool.Frame) image.Image {
	t.Helper()
	if frame == nil {
		t.Fatal("there is no frame")
	}
	picture, err := frame.Decode()
	must(t, err)
	return picture
}

// alike allows for JPEG.
func alike(a, b color.Color) bool {
	near := func(x, y uint32) bool { return max(x, y)-min(x, y) < 0x2800 }
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	return near(ar, br) && near(ag, bg) && near(ab, bb)
}

// shows checks the colour that a frame has at a point of the surface.
func shows(t *testing.T, frame *tool.Frame, p image.Point, want color.Color) {
	t.Helper()
	pixel := frame.FromSurface(p)
	if got := decode(t, frame).At(pixel.X, pixel.Y); !alike(got, want) {
		t.Errorf("at %v the frame shows %v, want %v", p, color.RGBAModel.Convert(got), want)
	}
}
