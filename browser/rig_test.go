package browser_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/internal/testkit/browsertest"
)

// silenceLimit bounds every wait for something that should happen.
const silenceLimit = 20 * time.Second

// web is the one server of these tests. It answers as two sites, 127.0.0.1 and
// localhost, and each test has a folder of it.
var web struct {
	mux         *http.ServeMux
	site, other string
	// shared is the browser of the tests that need none of their own.
	shared            *browser.Set
	files, uploadFrom string
	rigs              int
}

func TestMain(m *testing.M) {
	web.mux = http.NewServeMux()
	server := httptest.NewServer(web.mux)
	web.site = strings.TrimPrefix(server.URL, "http://")
	web.other = strings.Replace(web.site, "127.0.0.1", "localhost", 1)
	dir, err := os.MkdirTemp("", "browser-test-")
	web.files, web.uploadFrom = filepath.Join(dir, "files"), filepath.Join(dir, "uploads")
	if err = errors.Join(err, os.Mkdir(web.uploadFrom, 0o700)); err == nil {
		web.shared, err = browser.New(options(guard.Rules{}))
	}
	if err != nil {
		panic(err)
	}
	status := m.Run()
	server.CloseClientConnections()
	if err := errors.Join(web.shared.Close(), os.RemoveAll(dir)); err != nil {
		panic(err)
	}
	os.Exit(status)
}

// options are those of a browser that reaches only the tests' server.
func options(rules guard.Rules) browser.Options {
	rules.Offline, rules.AllowPrivate = true, []string{web.site, web.other}
	rules.Blocked = append(rules.Blocked, "http://"+web.site+"/*/forbidden")
	g, err := guard.New(rules)
	if err != nil {
		panic(err)
	}
	return browser.Options{
		Args: browsertest.QuietArgs, Guard: g, FilesDir: web.files, UploadDirs: []string{web.uploadFrom},
		Enable: []string{"file_upload", "javascript_exec", "run_script"},
	}
}

// A rig is one test's pages, and the tools that work them.
type rig struct {
	*testing.T
	set    *browser.Set
	folder string
	// orders are scripts for the page to run, as if of its own accord.
	orders chan string

	mu    sync.Mutex
	heard []string
}

// prelude gives a page tell(), which reports to the test in order and before it returns.
const prelude = `<!doctype html><meta charset=utf-8><link rel=icon href="data:,"><script>
function tell(...words) { const x = new XMLHttpRequest; x.open('POST', 'tell', false); x.send(words.join(' ')) }
</script>`

// obedient makes a page run what rig.meanwhile sends.
const obedient = `<script>new EventSource('orders').onmessage = (e) => { (0, eval)(e.data); tell('obeyed') }</script>`

// newRig uses the shared browser, in a tab of its own.
func newRig(t *testing.T) *rig {
	r := rigOn(t, web.shared)
	keep := r.do("new_tab").Tabs
	for _, tab := range keep[:len(keep)-1] {
		r.do("close_tab", "tab_id", tab.ID)
	}
	return r
}

func ownRig(t *testing.T, o browser.Options) *rig {
	set, err := browser.New(o)
	must(t, err)
	t.Cleanup(func() { must(t, set.Close()) })
	return rigOn(t, set)
}

func rigOn(t *testing.T, set *browser.Set) *rig {
	web.rigs++
	r := &rig{T: t, set: set, folder: fmt.Sprintf("/%d/", web.rigs), orders: make(chan string)}
	r.handle("tell", func(_ http.ResponseWriter, req *http.Request) {
		words, _ := io.ReadAll(req.Body)
		r.hear(string(words))
	})
	r.handle("sent", func(w http.ResponseWriter, req *http.Request) {
		_ = req.ParseForm()
		r.hear("sent " + req.Form.Encode())
		fmt.Fprint(w, prelude+"<title>Thanks</title><h1>Received</h1>")
	})
	r.handle("orders", func(w http.ResponseWriter, req *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for {
			w.(http.Flusher).Flush()
			select {
			case order := <-r.orders:
				fmt.Fprintf(w, "data: %s\n\n", order)
			case <-req.Context().Done():
				return
			case <-t.Context().Done():
				return
			}
		}
	})
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) handle(name string, handler http.HandlerFunc) { web.mux.Handle(r.folder+name, handler) }

func (r *rig) url(name string) string { return "http://" + web.site + r.folder + name }

func (r *rig) otherURL(name string) string { return "http://" + web.other + r.folder + name }

// serve adds a page. In it, OTHER/ stands for this folder on the other site.
func (r *rig) serve(name, html string) {
	r.handle(name, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, prelude+strings.ReplaceAll(html, "OTHER/", r.otherURL("")))
	})
}

func (r *rig) open(html string) tool.Result {
	r.Helper()
	r.serve("page", html)
	return r.do("navigate", "url", r.url("page"))
}

func (r *rig) hear(words string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard = append(r.heard, words)
}

func (r *rig) told() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.heard)
}

// wantHeard checks all that the pages have told since it was last called.
func (r *rig) wantHeard(want ...string) {
	r.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Equal(r.heard, want) {
		r.Errorf("the page told %q, want %q", r.heard, want)
	}
	r.heard = nil
}

func (r *rig) eventually(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(silenceLimit); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("never happened: %s", what)
		}
	}
}

func (r *rig) awaitHeard(words string) {
	r.Helper()
	r.eventually(words, func() bool { return slices.Contains(r.told(), words) })
}

// meanwhile has an obedient page run a script.
func (r *rig) meanwhile(script string) {
	r.Helper()
	select {
	case r.orders <- script:
	case <-time.After(silenceLimit):
		r.Fatal("the page takes no orders")
	}
	r.awaitHeard("obeyed")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard = slices.DeleteFunc(r.heard, func(words string) bool { return words == "obeyed" })
}
