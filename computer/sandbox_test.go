package computer_test

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/adrg/xdg"

	"chaperone/computer"
	"chaperone/internal/testkit/browsertest"
	"chaperone/internal/testkit/xtest"
)

// inside runs a line of shell on a separate desktop, and reports whether it succeeded.
func inside(t *testing.T, v *computer.Virtual, line string, args ...string) (output string, ok bool) {
	t.Helper()
	var out strings.Builder
	cmd := exec.Command("sh", append([]string{"-c", line, "sh"}, args...)...)
	cmd.Stdout, cmd.Stderr = &out, &out
	must(t, v.Start(cmd))
	ok = cmd.Wait() == nil
	return out.String(), ok
}

func TestSandboxHasOnlyTheSharedFoldersAndAHomeThatLasts(t *testing.T) {
	user, elsewhere := t.TempDir(), t.TempDir()
	t.Setenv("HOME", user)
	shared := filepath.Join(user, "Documents", "it's shared")
	must(t, os.MkdirAll(shared, 0o700))
	for _, folder := range []string{user, filepath.Dir(shared), elsewhere, shared} {
		must(t, os.WriteFile(filepath.Join(folder, "canary"), []byte("tweet"), 0o600))
	}
	must(t, os.Symlink(filepath.Join(user, "canary"), filepath.Join(shared, "link")))
	options := computer.VirtualOptions{Home: filepath.Join(user, "desktop"), Shared: []string{shared}}
	v, err := options.Start(t.Context())
	must(t, err)
	defer v.Close()
	must(t, v.Unconfined())

	for path, want := range map[string]bool{
		shared + "/canary": true, user + "/canary": false, elsewhere + "/canary": false, shared + "/../canary": false, shared + "/link": false,
		"/proc/" + strconv.Itoa(os.Getpid()) + "/root" + user + "/canary": false, "/proc/1/root" + user + "/canary": false,
	} {
		if out, _ := inside(t, v, `cat "$1"`, path); (out == "tweet") != want {
			t.Errorf("reading %s gives %q", path, out)
		}
	}
	if out, ok := inside(t, v, `test -w /usr/bin || test -w /etc || touch /lost || kill -0 "$1"`, strconv.Itoa(os.Getpid())); ok {
		t.Errorf("it can change the system, or signal this program: %s", out)
	}
	if out, ok := inside(t, v, `echo saved >"$1/new" && echo kept >note`, shared); !ok {
		t.Fatal(out)
	}
	if out, _ := inside(t, v, `cat ~/.config/gtk-3.0/bookmarks`); !strings.HasSuffix(out, "/Documents/it%27s%20shared it's shared (shared)\n") {
		t.Errorf("the file dialogs' bookmarks are %q", out)
	}
	saved, _ := os.ReadFile(filepath.Join(shared, "new"))
	equal(t, "the file saved in the shared folder", string(saved), "saved\n")

	must(t, v.Close())
	options.Shared = nil
	next, err := options.Start(t.Context())
	must(t, err)
	defer next.Close()
	out, _ := inside(t, next, `cat ~/note; cat "$1/canary" 2>/dev/null`, shared)
	equal(t, "what the next desktop has", out, "kept\n")
}

func TestSandboxHasTheNetworkButNoWayToTheUsersDisplayOrBus(t *testing.T) {
	host := xtest.Start(t, 640, 480)
	site := httptest.NewServer(http.NotFoundHandler())
	defer site.Close()
	buses := []string{filepath.Join(t.TempDir(), "bus"), "@" + t.TempDir()}
	for _, address := range buses {
		listener, err := net.Listen("unix", address)
		must(t, err)
		defer listener.Close()
	}
	v, _ := startVirtual(t)

	const connect = `/usr/bin/python3 -c 'import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1].replace("@", "\0"))' "$1"`
	display := "/tmp/.X11-unix/X" + host.Display[1:]
	for _, address := range append(buses, display, "@"+display) {
		must(t, exec.Command("sh", "-c", connect, "sh", address).Run())
		if _, ok := inside(t, v, connect, address); ok {
			t.Errorf("it reaches %s", address)
		}
	}
	address, port, _ := net.SplitHostPort(site.Listener.Addr().String())
	if out, ok := inside(t, v, `xprop -root && /usr/bin/python3 -c 'import socket, sys; socket.create_connection(sys.argv[1:])' "$1" "$2"`, address, port); !ok {
		t.Errorf("it does not reach its own display or the network: %s", out)
	}
}

func TestApplicationInTheSandboxHasItsControlsNamed(t *testing.T) {
	v, env := startVirtual(t)
	r := openVirtual(t, v, env)
	editor := exec.Command("mousepad")
	must(t, v.Start(editor))
	go func() { _ = editor.Wait() }() // it ends with the desktop
	xtest.Eventually(t, "the editor's menu to be named", func() bool {
		area, _, err := r.set.Locate(t.Context(), "Untitled 1 - Mousepad")
		if err != nil {
			return false
		}
		target, err := r.tryInspect("left_click", `{"x": `+strconv.Itoa(area.Min.X+20)+`, "y": `+strconv.Itoa(area.Min.Y+12)+`}`)
		return err == nil && target.Name == "File"
	})
}

func TestChromiumFromTheMenuHasNoKeyringDialogAndKnowsAPasswordField(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<html><title>Club</title><input type="password" aria-label="Password" autofocus>`)
	}))
	defer site.Close()
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	xdg.Reload()
	args := slices.DeleteFunc(browsertest.ConfinedArgs(t), func(arg string) bool { return arg == "--password-store=basic" })
	entry := "[Desktop Entry]\nType=Application\nName=!Browser\nExec=chromium " + strings.Join(args, " ") + " " + site.URL
	must(t, os.Mkdir(filepath.Join(data, "applications"), 0o700))
	must(t, os.WriteFile(filepath.Join(data, "applications", "browser.desktop"), []byte(entry), 0o600))

	v, env := startVirtual(t)
	r := openVirtual(t, v, env)
	r.do("right_click", `{"x":300,"y":300}`)
	r.do("key", text("Down Return"))
	xtest.Eventually(t, "the page's password field to have the keyboard", func() bool {
		target, err := r.tryInspect("type", text("wren"))
		return err == nil && target.Password && target.Name == "Password" && strings.HasPrefix(target.Window, "Club")
	})
}
