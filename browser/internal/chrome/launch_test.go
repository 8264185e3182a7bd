package chrome

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-rod/rod/lib/defaults"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/guard"
)

func TestPagesGoThroughTheUsersProxyWithItsPassword(t *testing.T) {
	var asked ledger
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.add(r.Method + " " + r.Host + " " + r.Header.Get("Proxy-Authorization"))
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = w.Write([]byte("<!doctype html>by proxy"))
	}))
	defer upstream.Close()
	network := loopbackOnly()
	network.Upstream = func(*url.URL) (*url.URL, error) {
		return url.Parse("http://ada:secret@" + upstream.Listener.Addr().String())
	}
	r := startRig(t, guard.Rules{}, Options{}, network)
	defer r.Close()
	page := r.tab(t)

	if text := read(t, page, "http://shop.test/"); text != "by proxy" {
		t.Errorf("the page reads %q", text)
	}
	wantError(t, page.Navigate("https://bank.test/"), "ERR_TUNNEL_CONNECTION_FAILED")
	wantError(t, r.Unreachable(&url.URL{Scheme: "https", Host: "bank.test"}), "403 Forbidden")
	for _, want := range []string{"GET shop.test", "CONNECT bank.test:443"} {
		if !asked.has(want + " Basic YWRhOnNlY3JldA==") {
			t.Errorf("the proxy got %q, and no %s with the password", asked.all(), want)
		}
	}
}

func TestNameThatTurnsPrivateAfterItsCheckIsRefused(t *testing.T) {
	target := serve(t)
	var lookups atomic.Int32
	network := loopbackOnly()
	network.Lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host != "rebind.test" {
			return nil, errors.New("no such host")
		}
		if lookups.Add(1) == 1 {
			return []netip.Addr{netip.MustParseAddr("192.0.2.1")}, nil
		}
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	r := startRig(t, guard.Rules{}, Options{}, network)
	address := "http://rebind.test:" + target.port + "/"
	wantError(t, r.tab(t).Navigate(address), "net::ERR_")
	if !r.refusals.has(address) || len(target.contacts.all()) > 0 {
		t.Errorf("refused %v; the server had the contacts %v", r.refusals.all(), target.contacts.all())
	}
}

func TestClosedPortIsAFailureAndNoRefusal(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	host := listener.Addr().String()
	network := loopbackOnly()
	network.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("connection refused") }
	r := startRig(t, offline(host), Options{}, network)
	wantError(t, r.tab(t).Navigate("http://"+host+"/"), "ERR_EMPTY_RESPONSE")
	wantError(t, r.Unreachable(&url.URL{Scheme: "http", Host: host}), "connection refused")
	if refusals := r.refusals.all(); len(refusals) > 0 {
		t.Errorf("refused %v", refusals)
	}
}

func TestToolsCannotSwitchInterceptionOff(t *testing.T) {
	tr := newTrial(t, Options{}, func(home, target *server) guard.Rules {
		rules := both(home, target)
		rules.Allowed = home.admitted()
		return rules
	})
	must(t, proto.FetchDisable{}.Call(tr.Rod))
	tr.wantRefused(t, "link")
	wantError(t, tr.page.Navigate((&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(t.TempDir()))}).String()), "ERR_BLOCKED_BY_CLIENT")
}

func TestArgumentsThatWouldLiftTheGuardAreRefused(t *testing.T) {
	for _, arg := range []string{
		"--no-proxy-server", "--proxy-server=127.0.0.1:1", "--Proxy-Bypass-List=*", "--proxy-pac-url=x", "--proxy-auto-detect",
		"--host-resolver-rules=x", "--remote-debugging-port=0", "--user-data-dir=x", "--profile-directory=x", "--enable-quic",
		"--webrtc-ip-handling-policy=default", "--load-extension=x", "-no-proxy-server", "/no-proxy-server", "--", "page.html",
		"--single-argument",
	} {
		wantError(t, checkArgs([]string{"--lang=de", arg}), "browser.args holds")
	}
	must(t, checkArgs([]string{"--lang=de", "--window-size=800,600", "--disable-features=Translate"}))
}

func TestBrowsersOwnProtectionsStayOn(t *testing.T) {
	args := commandLine(Options{Headed: true}, &profile{dir: "profile"}, "web", "sockets")
	if slices.Contains(args, "--no-sandbox") != (os.Geteuid() == 0) || slices.Contains(args, "--headless") {
		t.Errorf("the command line is %q", args)
	}
	for _, word := range []string{"isolation", "phishing", "popup", "disable-features", "keychain", "certificate"} {
		if strings.Contains(strings.Join(args, " "), word) {
			t.Errorf("%q touches %s", args, word)
		}
	}
}

func TestEdgeIsKeptFromSigningInWhateverElseTheUserTurnsOff(t *testing.T) {
	own := []string{"--disable-features=Old", "--disable-features=Translate"}
	for _, path := range []string{`C:\Edge\msedge.exe`, "/usr/bin/microsoft-edge", "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge"} {
		args := browserArgs("darwin", path, own)
		if !slices.Equal(args[len(own):], []string{"--disable-sync", "--disable-features=Translate,msImplicitSignin"}) {
			t.Errorf("%s gets %q", path, args)
		}
	}
	if args := browserArgs("linux", "/home/sedge/chrome", own); !slices.Equal(args, own) {
		t.Errorf("Chrome gets %q", args)
	}
}

func TestMissingBrowserGivesTheInstallCommand(t *testing.T) {
	for goos, command := range map[string]string{"linux": "chromium`", "darwin": "brew install", "windows": "winget install"} {
		wantError(t, missing(goos), command)
	}
	_, err := Start(t.Context(), Options{Path: t.TempDir() + "/chrome"})
	wantError(t, err, "browser.path")
}

func TestUsualPlacesAreSearchedOnEachSystem(t *testing.T) {
	for goos, want := range map[string]string{
		"linux": "/opt/google/chrome/chrome", "darwin": "Microsoft Edge.app", "windows": `ProgramFiles(x86)\Microsoft\Edge`,
	} {
		if list := candidates(goos, func(name string) string { return name }); !strings.Contains(strings.Join(list, "\n"), want) {
			t.Errorf("%s: %q lacks %s", goos, list, want)
		}
	}
}

func TestRodIgnoresTheCommandLine(t *testing.T) {
	if os.Getenv("CHROME_TEST_ROD_FLAG") != "" {
		if defaults.Trace {
			t.Error("rod read its flag")
		}
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "--", "-rod=trace")
	child.Env = append(os.Environ(), "CHROME_TEST_ROD_FLAG=1")
	child.Env = slices.DeleteFunc(child.Env, func(v string) bool { return strings.HasPrefix(v, "DISABLE_ROD_FLAG=") })
	if out, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
