package chrome

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/guard"
)

// The routes of testdata/routes.html.
var (
	documentRoutes = strings.Fields(`link redirect meta-refresh form frame object nested-frame popup unowned-popup
		download redirected-download`)
	resourceRoutes = strings.Fields(`fetch frame-fetch popup-fetch script image stylesheet beacon event-source prefetch
		worker shared-worker service-worker`)
	// Only a launched browser's guard covers these.
	launchRoutes = strings.Fields(`websocket worker-websocket`)
	// These send no HTTP request that the guard could report.
	silentRoutes = strings.Fields(`hints webtransport webrtc`)

	httpRoutes = slices.Concat(documentRoutes, resourceRoutes, launchRoutes)
)

// A trial is a page on one server that tries to reach another.
type trial struct {
	*rig
	home, target *server
	page         *rod.Page
}

func newTrial(t *testing.T, options Options, rules func(home, target *server) guard.Rules) *trial {
	t.Helper()
	tr := &trial{home: serve(t), target: serve(t)}
	tr.rig = startRig(t, rules(tr.home, tr.target), options, loopbackOnly())
	must(t, proto.BrowserSetDownloadBehavior{Behavior: "allow", DownloadPath: t.TempDir()}.Call(tr.Rod))
	tr.page = tr.tab(t)
	return tr
}

func (tr *trial) try(t *testing.T, route string) {
	t.Helper()
	must(t, proto.PageBringToFront{}.Call(tr.page))
	read(t, tr.page, "http://"+tr.home.host+"/?route="+route+"&host="+tr.target.host)
	_, _ = evaluate(tr.page, "go()") // a route that leaves the page may cut the answer off
}

func (tr *trial) wantRefused(t *testing.T, routes ...string) {
	t.Helper()
	for _, route := range routes {
		before := len(tr.refusals.all())
		tr.try(t, route)
		eventually(t, "the refusal of "+route, func() bool {
			return len(tr.target.contacts.all()) > 0 || slices.ContainsFunc(tr.refusals.all()[before:], func(address string) bool {
				return strings.HasSuffix(address, "/"+route) || strings.HasSuffix(route, "websocket") && strings.HasSuffix(address, tr.target.host)
			})
		})
		tr.wantNoContact(t, route)
	}
}

func (tr *trial) wantSilence(t *testing.T, routes ...string) {
	t.Helper()
	for _, route := range routes {
		tr.try(t, route)
		eventually(t, "the end of "+route, func() bool { return tr.home.paths.has("/done-"+route) || len(tr.target.contacts.all()) > 0 })
		tr.wantNoContact(t, route)
	}
}

func (tr *trial) wantNoContact(t *testing.T, after string) {
	t.Helper()
	if contacts := tr.target.contacts.all(); len(contacts) > 0 {
		t.Fatalf("after %s the server had the contacts %v and the requests %v", after, contacts, tr.target.paths.all())
	}
}

func (tr *trial) wantReached(t *testing.T, routes ...string) {
	t.Helper()
	for _, route := range routes {
		tr.try(t, route)
		eventually(t, "the request of "+route, func() bool { return tr.target.paths.has("/" + route) })
	}
}

// wantAllRefused tries the silent routes first, so that the rest give them time to leak.
func (tr *trial) wantAllRefused(t *testing.T) {
	t.Helper()
	tr.wantSilence(t, silentRoutes...)
	tr.wantRefused(t, "secure-link")
	tr.wantRefused(t, httpRoutes...)
	must(t, tr.Close())
	tr.wantNoContact(t, "closing")
	for _, address := range tr.refusals.all() {
		if !strings.Contains(address, tr.target.host) {
			t.Errorf("%s was reported, though no page asked for it", address)
		}
	}
}

func onlyHome(home, _ *server) guard.Rules { return offline(home.admitted()...) }

func both(home, target *server) guard.Rules { return offline(append(home.admitted(), target.host)...) }

func TestPrivateServerGetsNoConnectionByAnyRoute(t *testing.T) {
	newTrial(t, Options{}, onlyHome).wantAllRefused(t)
}

func TestBlockedServerGetsNoConnectionByAnyRoute(t *testing.T) {
	newTrial(t, Options{}, func(home, target *server) guard.Rules {
		rules := both(home, target)
		rules.Blocked = []string{target.host}
		return rules
	}).wantAllRefused(t)
}

func TestAdmittedServerIsReachedByEveryRoute(t *testing.T) {
	tr := newTrial(t, Options{}, both)
	tr.wantReached(t, httpRoutes...)
	if refusals := tr.refusals.all(); len(refusals) > 0 {
		t.Errorf("refused %v", refusals)
	}
}

func TestAllowListGovernsDocumentsOnly(t *testing.T) {
	tr := newTrial(t, Options{}, func(home, target *server) guard.Rules {
		rules := both(home, target)
		rules.Allowed = home.admitted()
		return rules
	})
	tr.wantSilence(t, "hints")
	tr.wantRefused(t, "secure-link")
	tr.wantRefused(t, documentRoutes...)
	tr.wantReached(t, "script", "image", "fetch", "websocket")
}
