// Package browsertest helps tests run a real browser that stays on this computer.
package browsertest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/internal/testkit/xtest"
)

// QuietArgs keep a browser from making requests of its own, and from needing
// a graphics card or a Mac's keychain.
var QuietArgs = []string{
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-component-extensions-with-background-pages",
	"--disable-default-apps",
	"--disable-domain-reliability",
	"--disable-sync",
	"--disable-breakpad",
	"--disable-features=AutofillServerCommunication,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate",
	"--disable-gpu",
	"--use-mock-keychain",
}

// StartOwn starts a headless browser that stands for the user's own, with one
// blank tab, and returns its cdp_url. It can reach nothing but loopback, and
// ends with the test.
func StartOwn(t testing.TB) (cdpURL string) {
	t.Helper()
	dir := xtest.ShortTempDir(t)
	args := append(ConfinedArgs(t), "--headless", "--no-first-run", "--user-data-dir="+dir, "--remote-debugging-port=0")
	xtest.Spawn(t, exec.Command(program(t), append(args, "about:blank")...))
	var fields []string
	xtest.Eventually(t, "the browser's debugging port", func() bool {
		data, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort")) // absent until it listens
		fields = strings.Fields(string(data))
		return len(fields) == 2
	})
	return "http://127.0.0.1:" + fields[0]
}

func program(t testing.TB) string {
	t.Helper()
	for _, name := range []string{
		"chromium", "chromium-browser", "google-chrome", "microsoft-edge",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Fatal("these tests need a browser; install Chromium or Chrome")
	return ""
}

// deadEnd returns an address that hangs up on every caller.
func deadEnd(t testing.TB) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

// ConfinedArgs are for a browser that no guard keeps to this machine.
func ConfinedArgs(t testing.TB) []string {
	args := slices.Concat(QuietArgs, []string{
		// Loopback is exempt from a proxy, and all else meets this dead end.
		"--proxy-server=" + deadEnd(t), "--proxy-bypass-list=<-loopback>;localhost;*.localhost;127.0.0.0/8;[::1]",
		"--password-store=basic", // this browser is not started by Chaperone
		"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	})
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	return args
}
