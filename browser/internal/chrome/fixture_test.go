package chrome

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/guard"
	"chaperone/browser/internal/proxy"
	"chaperone/internal/testkit/browsertest"
)

const patience = 30 * time.Second

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A ledger is a list that several goroutines add to.
type ledger struct {
	mu    sync.Mutex
	lines []string
}

func (l *ledger) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

func (l *ledger) all() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

func (l *ledger) has(line string) bool { return slices.Contains(l.all(), line) }

// A server serves the test pages on loopback, and notes all that reaches its port.
type server struct {
	host, port string
	// contacts are TCP connections and UDP packets.
	contacts, paths ledger
}

func serve(t *testing.T) *server {
	t.Helper()
	s := &server{}
	web := httptest.NewUnstartedServer(s)
	if !hearPackets(t, web.Listener.Addr().(*net.TCPAddr).Port, func() { s.contacts.add("udp") }) {
		defer web.Close()
		return serve(t)
	}
	web.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			s.contacts.add("tcp")
		}
	}
	web.Start()
	t.Cleanup(web.Close)
	s.host = web.Listener.Addr().String()
	_, s.port, _ = net.SplitHostPort(s.host)
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.paths.add(r.URL.Path)
	switch r.URL.Path {
	case "/":
		http.ServeFile(w, r, "testdata/routes.html")
	case "/worker.js":
		http.ServeFile(w, r, "testdata/worker.js")
	case "/redirect":
		http.Redirect(w, r, r.FormValue("target"), http.StatusFound)
	case "/sign-in":
		http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", MaxAge: 3600})
		fallthrough
	default:
		fmt.Fprintf(w, "<!doctype html><body>%s", r.Header.Get("Cookie"))
	}
}

// admitted are the patterns for the server's two sites.
func (s *server) admitted() []string { return []string{s.host, "localhost:" + s.port} }

// loopbackOnly is a network with no names, no proxy and no way off this computer.
func loopbackOnly() proxy.Network {
	return proxy.Network{
		Lookup:   func(context.Context, string, string) ([]netip.Addr, error) { return nil, errors.New("no such host") },
		Upstream: func(*url.URL) (*url.URL, error) { return nil, nil },
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if !strings.HasPrefix(address, "127.0.0.1:") {
				return nil, errors.New("no route")
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	}
}

// A rig is a started browser and the URLs that it refused.
type rig struct {
	*Chrome
	refusals ledger
}

func startRig(t *testing.T, rules guard.Rules, options Options, network proxy.Network) *rig {
	t.Helper()
	r := &rig{}
	var err error
	options.Guard, err = guard.New(rules)
	must(t, err)
	options.Args = browsertest.QuietArgs
	options.OnRefusal = func(refusal guard.Refusal) { r.refusals.add(refusal.URL) }
	ctx, cancel := context.WithTimeout(t.Context(), 2*patience)
	defer cancel()
	r.Chrome, err = start(ctx, options, network)
	must(t, err)
	t.Cleanup(func() { must(t, r.Close()) })
	return r
}

func offline(admitted ...string) guard.Rules {
	return guard.Rules{Offline: true, AllowPrivate: admitted}
}

// tab opens a tab as the tools do.
func (r *rig) tab(t *testing.T) *rod.Page {
	t.Helper()
	page, err := r.Rod.Page(proto.TargetCreateTarget{})
	must(t, err)
	must(t, r.Adopt(t.Context(), page.TargetID))
	return page
}

// evaluate runs a script as if the user had clicked.
func evaluate(page *rod.Page, script string) (string, error) {
	page = page.Timeout(patience)
	defer page.CancelTimeout()
	out, err := proto.RuntimeEvaluate{Expression: script, UserGesture: true, AwaitPromise: true}.Call(page)
	if err != nil {
		return "", err
	}
	return out.Result.Value.Str(), nil
}

// read opens a URL and returns the page's text.
func read(t *testing.T, page *rod.Page, address string) (text string) {
	t.Helper()
	_, err := proto.PageNavigate{URL: address}.Call(page)
	must(t, err)
	eventually(t, address, func() bool {
		out, _ := evaluate(page, `document.readyState == "complete" ? location.href + " " + document.body.innerText : ""`)
		var loaded bool
		text, loaded = strings.CutPrefix(out, address+" ")
		return loaded
	})
	return text
}
