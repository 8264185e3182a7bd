package page

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// asyncDepth is the browser's switch for noting which script set a timer or made a promise.
type asyncDepth = proto.DebuggerSetAsyncCallStackDepth

// TraceCauses has the tab, and the frame of a document if one is given, note the
// timers that are set from now until the page is left. See [Browser.Unprompted].
func (t *Tab) TraceCauses(ctx context.Context, in *Doc) {
	sessions := []proto.TargetSessionID{t.sessionID()}
	if in != nil {
		sessions = slices.Compact(append(sessions, in.session))
	}
	for _, session := range sessions {
		// Switching it off forgets the timers of earlier steps.
		if l := t.inSession(ctx, session); (asyncDepth{}).Call(l) != nil || (asyncDepth{MaxDepth: 1}).Call(l) != nil {
			return
		}
	}
	t.browser.update(func() { t.traced = true })
}

// endTrace spares the next page, which the notes would slow down. It needs mu.
func (t *Tab) endTrace() {
	if t.traced {
		t.traced = false
		go asyncDepth{}.Call(t.browser.on(t.life, t.session)) //nolint:errcheck // the tab may be gone
	}
}

// Unprompted reports whether a request comes from a script that was not set going
// since TraceCauses, as a page's polling does. In doubt it reports false.
func (b *Browser) Unprompted(id proto.NetworkRequestID) (unprompted bool) {
	b.await(b.life, time.Second, func() bool { // its tab hears of it by another way, which can lag on a busy computer
		return slices.ContainsFunc(b.tabs, func(t *Tab) bool {
			r := t.inFlight[id]
			unprompted = r != nil && r.unprompted
			return r != nil
		})
	})
	return unprompted
}

// AwaitGone reports whether the document has been left, if the news of that is only a moment away.
func (d *Doc) AwaitGone() bool {
	return d.tab.browser.await(context.Background(), 150*time.Millisecond, d.Gone)
}

// Shown returns the tab's top document as far as is known, or nil.
func (t *Tab) Shown() *Doc { return locked(t.browser, func() *Doc { return t.docs[t.mainFrame()] }) }

// FailureOf says how a request has failed, or returns "" if it has not, or not yet.
func (b *Browser) FailureOf(id proto.NetworkRequestID) string {
	return locked(b, func() string {
		for _, t := range b.tabs {
			switch i := slices.IndexFunc(t.requests, func(r *Request) bool { return r.id == id }); {
			case i < 0:
			case t.requests[i].Status >= 400:
				return fmt.Sprint("the server answered with status ", t.requests[i].Status)
			case t.requests[i].Failure != "" && t.requests[i].Failure != aborted && t.requests[i].Status == 0:
				return "no answer came"
			}
		}
		return ""
	})
}
