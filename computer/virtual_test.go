package computer_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"chaperone/agent/tool"

	"chaperone/computer"
	"chaperone/computer/screen/xconn"
	"chaperone/internal/testkit/xtest"
)

// startVirtual returns a separate desktop and the environment of its programs.
func startVirtual(t *testing.T, shared ...string) (*computer.Virtual, []string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel() // the desktop outlasts it
	v, err := computer.VirtualOptions{Shared: shared}.Start(ctx)
	must(t, err)
	t.Cleanup(func() { must(t, v.Close()) })
	var out strings.Builder
	cmd := exec.Command("env", "-0")
	cmd.Stdout = &out
	must(t, v.Start(cmd))
	must(t, cmd.Wait())
	return v, strings.Split(strings.TrimSuffix(out.String(), "\x00"), "\x00")
}

func openVirtual(t *testing.T, v *computer.Virtual, env []string) *rig {
	t.Helper()
	set, err := v.Open()
	must(t, err)
	t.Cleanup(func() { must(t, set.Close()) })
	return &rig{Desktop: xtest.Attach(t, env), t: t, set: set}
}

func lookup(env []string, name string) string {
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// processesOn lists the live processes that have a desktop's folder in their
// environment or their arguments.
func processesOn(dir string) []string {
	folders, _ := filepath.Glob("/proc/[0-9]*")
	var found []string
	for _, folder := range folders {
		env, _ := os.ReadFile(folder + "/environ")
		args, _ := os.ReadFile(folder + "/cmdline")
		if strings.Contains(string(env)+string(args), dir) {
			found = append(found, string(args))
		}
	}
	return found
}

func awaitNoTrace(t *testing.T, dir string) {
	t.Helper()
	xtest.Eventually(t, "the desktop's programs and folder to go", func() bool {
		_, err := os.Stat(dir)
		return errors.Is(err, os.ErrNotExist) && len(processesOn(dir)) == 0
	})
}

func TestSeparateDesktopIsApartFromTheUsersSession(t *testing.T) {
	host, hostApp := newRig(t)
	session := map[string]string{
		"DISPLAY": host.Display, "XAUTHORITY": "/nowhere", "WAYLAND_DISPLAY": "wayland-0", "XDG_SESSION_TYPE": "wayland",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=/nowhere", "ANTHROPIC_API_KEY": "canary", "OPENAI_API_KEY": "canary", "GH_TOKEN": "canary",
	}
	for name, value := range session {
		t.Setenv(name, value)
	}
	v, env := startVirtual(t)
	for name, value := range session {
		equal(t, "our own "+name, os.Getenv(name), value)
		equal(t, name+" is passed on", lookup(env, name) == value, false)
	}
	bus, err := net.Dial("unix", strings.TrimPrefix(lookup(env, "DBUS_SESSION_BUS_ADDRESS"), "unix:path="))
	must(t, err)
	bus.Close()

	r := openVirtual(t, v, env)
	equal(t, "surface", r.set.Specs()[0].Surface, tool.Virtual)
	frame := r.do("screenshot", "").Frame
	equal(t, "size", frame.Size, image.Pt(1280, 800))
	pixel := decode(t, frame).At(100, 100)
	equal(t, "it is black, or shows the user's screen", alike(pixel, black) || alike(pixel, green), false)

	app := r.Probe(xtest.ProbeOptions{})
	r.do("type", text("one"))
	must(t, r.set.Close())
	openVirtual(t, v, env).do("type", text(" two"))
	equal(t, "typed in two runs", app.Text(), "one two")
	untouched(t, hostApp)
}

func TestSeparateDesktopAdmitsOnlyItsCookie(t *testing.T) {
	_, env := startVirtual(t)
	info, err := os.Stat(lookup(env, "XAUTHORITY"))
	must(t, err)
	equal(t, "the cookie's mode", info.Mode().Perm(), 0o600)

	wrong := filepath.Join(t.TempDir(), "wrong")
	must(t, os.WriteFile(wrong, xconn.Authority(make([]byte, 16)), 0o600))
	for _, authority := range []string{wrong, os.DevNull} {
		_, err := xconn.Dial(xconn.Address{Display: lookup(env, "DISPLAY"), Authority: authority})
		errorSays(t, err, "authentication refused")
	}
	if server := strings.Join(processesOn(lookup(env, "XAUTHORITY")), "\n"); !strings.Contains(server, "-nolisten\x00tcp") {
		t.Errorf("the server may listen on the network: %q", server)
	}
}

func TestMenuStartsAnApplicationThatEndsWithTheDesktop(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	xdg.Reload()
	marker := filepath.Join(data, "it's <a> $file & more")
	entry := "[Desktop Entry]\nType=Application\nName=!First & <\"foremost\">\n" +
		`Exec=sh -c "touch \\"\\$0\\"; exec sleep 600" "` + strings.ReplaceAll(marker, "$", `\\$`) + `" %U`
	must(t, os.Mkdir(filepath.Join(data, "applications"), 0o700))
	must(t, os.WriteFile(filepath.Join(data, "applications", "tool.desktop"), []byte(entry), 0o600))

	v, env := startVirtual(t, data)
	r := openVirtual(t, v, env)
	r.do("right_click", `{"x":300,"y":300}`)
	r.do("key", text("Down Return"))
	xtest.Eventually(t, "the application to start", func() bool {
		_, err := os.Stat(marker)
		return err == nil
	})

	must(t, v.Close())
	awaitNoTrace(t, lookup(env, "XDG_RUNTIME_DIR"))
	_, err := r.tryInspect("screenshot", "")
	errorSays(t, err, "no longer answers")
	_, err = v.Open()
	errorSays(t, err, "has been closed")
	errorSays(t, v.Start(exec.Command("true")), "has been closed")
}

func TestSeparateDesktopEndsWhenChaperoneIsKilled(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), roleVariable+"=virtual")
	_, err = cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	line, _ := bufio.NewReader(out).ReadString('\n')
	dir := strings.TrimSpace(line)
	running := len(processesOn(dir))
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	if !filepath.IsAbs(dir) || running < 4 {
		t.Fatalf("the desktop did not start: %q with %d programs", dir, running)
	}
	awaitNoTrace(t, dir)
}

// runVirtualUntilKilled starts a program that ignores SIGTERM and prints the
// desktop's folder.
func runVirtualUntilKilled() {
	cmd := exec.Command("sh", "-c", `trap '' TERM; echo "$XDG_RUNTIME_DIR"; exec sleep 600`)
	cmd.Stdout = os.Stdout
	v, err := computer.StartVirtual(context.Background())
	if err == nil {
		defer v.Close()
		err = v.Start(cmd)
	}
	if err != nil {
		fmt.Println(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestMissingProgramsAreNamedWithTheInstallCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := computer.StartVirtual(t.Context())
	errorSays(t, err, "sudo apt install xvfb openbox dbus")
}

func TestCancelledStartLeavesNothingBehind(t *testing.T) {
	tmp := t.TempDir()
	t.Setenv("TMPDIR", tmp)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := computer.StartVirtual(ctx)
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	left, _ := os.ReadDir(tmp)
	equal(t, "files and programs left", len(left)+len(processesOn(filepath.Join(tmp, "chaperone"))), 0)
}
