package chrome

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/internal/testkit/browsertest"
)

func TestAdoptedTabSendsNoRefusedRequest(t *testing.T) {
	tr := newTrial(t, Options{CDPURL: browsertest.StartOwn(t)}, onlyHome)
	for _, route := range slices.Concat(documentRoutes, resourceRoutes) {
		tr.try(t, route)
		eventually(t, "the refusal of "+route, func() bool {
			return tr.target.paths.has("/"+route) || tr.refusals.has("http://"+tr.target.host+"/"+route)
		})
	}
	// With no proxy the browser may connect ahead of a request, so only requests count.
	if paths := tr.target.paths.all(); len(paths) > 0 {
		t.Errorf("the server got %v", paths)
	}
}

func TestUsersOwnTabsAreLeftAlone(t *testing.T) {
	address := browsertest.StartOwn(t)
	tr := newTrial(t, Options{CDPURL: address}, onlyHome)
	user := startRig(t, offline(), Options{CDPURL: address}, loopbackOnly())
	agents := tr.page
	defer tr.GuardClosing(t.Context())() // The browser then pauses the requests of all tabs.
	var err error
	tr.page, err = user.Rod.Page(proto.TargetCreateTarget{})
	must(t, err)
	tr.wantReached(t, "link", "popup", "frame-fetch", "worker", "shared-worker", "service-worker")
	if refusals := tr.refusals.all(); len(refusals) > 0 {
		t.Errorf("refused %v", refusals)
	}

	must(t, tr.Adopt(t.Context(), tr.page.TargetID))
	tr.try(t, "image")
	eventually(t, "the refusal", func() bool { return tr.refusals.has("http://" + tr.target.host + "/image") })

	must(t, tr.Close())
	<-tr.Done()
	tr.wantReached(t, "script")
	_, err = proto.TargetGetTargetInfo{TargetID: agents.TargetID}.Call(user.Rod)
	must(t, err)
}

func TestWriteStaysHeldWhenItsTabCloses(t *testing.T) {
	s, held := serve(t), make(chan *Request, 1)
	r := startRig(t, offline(s.admitted()...), Options{CDPURL: browsertest.StartOwn(t), Gate: func(r *Request) {
		if r.Method == http.MethodGet {
			_ = r.Send()
			return
		}
		r.Hold()
		held <- r
	}}, loopbackOnly())
	// holdAndClose returns once the browser's own session has the write.
	holdAndClose := func(path string) *Request {
		page := r.tab(t)
		read(t, page, "http://"+s.host+"/page")
		_, err := evaluate(page, `void fetch('`+path+`', {method: 'DELETE', keepalive: true})`)
		must(t, err)
		write := <-held
		must(t, page.Close())
		eventually(t, "the write's second pause", func() bool { return write.sighting.caught() != nil })
		return write
	}
	holdAndClose("/declined").Drop()
	must(t, holdAndClose("/approved").Send())
	eventually(t, "the approved write", func() bool { return s.paths.has("/approved") })
	if s.paths.has("/declined") || len(held) > 0 {
		t.Errorf("the server got %v, and %d writes were held twice", s.paths.all(), len(held))
	}
}

func TestDebuggingPortIsRefusedEvenWhenAdmitted(t *testing.T) {
	address := browsertest.StartOwn(t)
	r := startRig(t, offline("127.0.0.1"), Options{CDPURL: address}, loopbackOnly())
	wantError(t, r.tab(t).Navigate(address+"/json/list"), "ERR_BLOCKED_BY_CLIENT")
}

func TestDebuggingAddressMustBeOnLoopback(t *testing.T) {
	for address, want := range map[string]string{
		"http://127.0.0.1:9222":                 "127.0.0.1:9222",
		"localhost:9222":                        "127.0.0.1:9222",
		"ws://[::1]:9222/devtools/browser/a":    "[::1]:9222",
		"http://192.0.2.1:9222":                 "must stay on this computer",
		"http://0.0.0.0:9222":                   "must stay on this computer",
		"ws://localhost.example.test:9222":      "must stay on this computer",
		"http://127.0.0.1:1@example.test:9222/": "must stay on this computer",
		"http://127.0.0.1":                      "write it as",
		"file:///tmp/socket":                    "write it as",
	} {
		if u, err := loopbackURL(address); err != nil {
			wantError(t, err, want)
		} else if u.Host != want {
			t.Errorf("%s is read as %s, want %s", address, u.Host, want)
		}
	}
}

func TestAnotherProgramOnTheDebuggingPortIsNamed(t *testing.T) {
	s := serve(t)
	_, err := Start(t.Context(), Options{CDPURL: s.host})
	wantError(t, err, "another program has that port")
	if err != nil && !strings.Contains(err.Error(), "--remote-debugging-port="+s.port) {
		t.Errorf("%q does not say how to start a browser", err)
	}
}
