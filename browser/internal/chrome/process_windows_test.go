package chrome

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/windows"
)

func TestEdgeIsLookedForWithABareEnvironment(t *testing.T) {
	edge := filepath.Join(os.Getenv("ProgramFiles(x86)"), `Microsoft\Edge\Application\msedge.exe`)
	for name := range knownFolders {
		t.Setenv(name, "")
	}
	if list := candidates("windows", folder); !slices.Contains(list, edge) {
		t.Errorf("%q lacks %s", list, edge)
	}
}

func TestLaunchedBrowserHasNoDebuggingPort(t *testing.T) {
	s, dir := serve(t), t.TempDir()
	r := startRig(t, offline(s.host), Options{ProfileDir: dir}, loopbackOnly())
	read(t, r.tab(t), "http://"+s.host+"/hello")
	if port, err := os.ReadFile(filepath.Join(dir, "DevToolsActivePort")); err == nil || !s.paths.has("/hello") {
		t.Errorf("it listens at %q, and asked for %q", port, s.paths.all())
	}
}

func TestSessionIsKeptWithoutTouchingTheProtectedPreference(t *testing.T) {
	s, dir := serve(t), t.TempDir()
	first := startRig(t, offline(s.host), Options{ProfileDir: dir}, loopbackOnly())
	page := first.tab(t)
	read(t, page, "http://"+s.host+"/hello")
	_, err := evaluate(page, `document.cookie = "visit=1"`)
	must(t, errors.Join(err, first.Close()))

	second := startRig(t, offline(s.host), Options{ProfileDir: dir, KeepSession: true}, loopbackOnly())
	if cookies := read(t, second.tab(t), "http://"+s.host+"/cookies"); cookies != "visit=1" {
		t.Errorf("the next browser has the cookies %q", cookies)
	}
	if written, err := os.ReadFile(filepath.Join(dir, "Default", "Preferences")); err != nil || bytes.Contains(written, []byte(`"restore_on_startup":1`)) {
		t.Errorf("the preference was set (%v)", err)
	}
}

func TestBrowserThatStartsItselfAnewIsFollowedToItsEnd(t *testing.T) {
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() != nil {
		t.Skip("only the stand-in browser of Wine can be told to")
	}
	t.Setenv("WINE_CHROME_RELAUNCH", "1")
	s, options := serve(t), Options{ProfileDir: t.TempDir()}
	first := startRig(t, offline(s.host), options, loopbackOnly())
	read(t, first.tab(t), "http://"+s.host+"/sign-in")
	must(t, first.Close())
	if locks, _ := filepath.Glob(filepath.Join(options.ProfileDir, "Singleton*")); locks != nil {
		t.Errorf("Close did not wait for the browser, which still has %q", locks)
	}

	second := startRig(t, offline(s.host), options, loopbackOnly())
	if cookies := read(t, second.tab(t), "http://"+s.host+"/cookies"); cookies != "user=ada" {
		t.Errorf("the next browser has the cookies %q", cookies)
	}
}
