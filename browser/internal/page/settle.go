package page

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// How long an action waits for what it set going. Each wait ends as soon as
// that is over, so only a page that never rests takes this long.
const (
	requestLimit  = 3 * time.Second
	motionLimit   = 700 * time.Millisecond
	picturesLimit = 2 * time.Second
)

// deadline is the time until which something that a page announced is waited for.
type deadline time.Time

func deadlineIn(d time.Duration) deadline { return deadline(time.Now().Add(d)) }
func (d deadline) left() time.Duration    { return time.Until(time.Time(d)) }
func (d deadline) pending() bool          { return d.left() > 0 }

// activity is what a tab is in the middle of.
type activity struct {
	// acting says that what the page does now is the agent's doing.
	acting bool
	// printing says that the page is being printed to a file, with no dialog.
	printing bool
	// traced says that TraceCauses is in force.
	traced   bool
	inFlight map[proto.NetworkRequestID]*Request
	// leavingBy is the request for the next page, until that page arrives.
	leavingBy   proto.NetworkRequestID
	pageRequest *Request
	posted      bool

	requestDue, popupDue, downloadDue deadline
	lastDownload                      time.Time

	// heard and arrived are the serials of the page script's last signals.
	heard, arrived int
	mismatch       Mismatch
	chooser        *chooser
	dragged        *proto.InputDragData
}

// An Action is a period in which what a tab does is the agent's doing.
type Action struct {
	tab     *Tab
	started time.Time
	doc     *Doc
	// sessions are those in which a file chooser is kept from opening.
	sessions []proto.TargetSessionID
}

// Begin starts an action, in the document of an element if it has one. The
// caller must End it.
func (t *Tab) Begin(ctx context.Context, in *Doc) *Action {
	a := &Action{tab: t, started: time.Now()}
	t.browser.update(func() { t.acting, t.chooser, a.doc = true, nil, t.docs[t.mainFrame()] })
	if in != nil && t.Err() == nil {
		a.sessions = slices.Compact([]proto.TargetSessionID{in.session, t.sessionID()})
	}
	for _, session := range a.sessions {
		_ = proto.PageSetInterceptFileChooserDialog{Enabled: true}.Call(t.inSession(ctx, session)) // the input that follows fails likewise
	}
	return a
}

// End gives the file chooser back to a user who shares the tab.
func (a *Action) End() {
	a.tab.browser.update(func() { a.tab.acting = false })
	if a.tab.browser.options.Headless {
		return
	}
	for _, session := range a.sessions {
		a.tab.callToUndo(session, func(l caller) error { return proto.PageSetInterceptFileChooserDialog{}.Call(l) })
	}
}

// Settle waits for what the action caused: a new page, requests, and changes
// to the documents. It returns early at a dialog, and gives up a page that has
// not begun to arrive when the context ends.
func (a *Action) Settle(ctx context.Context, also *Doc) {
	t, b := a.tab, a.tab.browser
	requests, motion := deadlineIn(requestLimit), deadlineIn(motionLimit)
	waiting := func() bool {
		for _, r := range t.inFlight {
			if r.started.After(a.started) && slices.Contains([]string{"document", "xhr", "fetch", "script", "stylesheet"}, r.Kind) {
				return true
			}
		}
		return false
	}
	ctx, release := until(ctx, locked(b, func() context.Context { return t.free }))
	defer release()
	// A page that redirects or reloads for ever must not use up the call.
	for pages := 0; ctx.Err() == nil && pages < 10; {
		b.await(ctx, time.Hour, func() bool { return t.leavingBy == "" })
		doc, err := t.Main(ctx)
		if err != nil {
			break
		}
		if doc != a.doc {
			pages++
			a.doc = doc
			complete := doc.awaitLoad(ctx)
			b.update(func() { t.notices.Loading = !complete })
			if requests, motion = deadlineIn(requestLimit), deadlineIn(motionLimit); !complete {
				requests = deadline{}
			}
		}
		moving, err := doc.AwaitDraw(ctx)
		if err == nil && also != nil && also != doc && !also.Gone() {
			inner, _ := also.AwaitDraw(ctx) // a frame may go away
			moving = moving || inner
		}
		if err != nil && !errors.Is(err, ErrStale) {
			break
		}
		for _, d := range []*deadline{&t.requestDue, &t.popupDue, &t.downloadDue} {
			b.await(ctx, locked(b, func() time.Duration { return d.left() }), func() bool { return !d.pending() })
		}
		switch {
		case err != nil || locked(b, func() bool { return t.leavingBy != "" || t.docs[t.mainFrame()] != doc }):
		case requests.pending() && locked(b, waiting):
			b.await(ctx, requests.left(), func() bool { return !waiting() || t.leavingBy != "" })
			motion = deadlineIn(motionLimit)
		case !moving || !motion.pending():
			return
		}
	}
	if t.Err() == nil {
		t.Abandon()
	}
}

type waitArgs struct {
	Millis int `json:"millis"`
}

// awaitLoad waits for the document to be parsed, then a little for its
// pictures. It asks again and again, since one long wait would look like a hang.
func (d *Doc) awaitLoad(ctx context.Context) (complete bool) {
	for limit, parsed := deadlineIn(d.tab.browser.options.SilenceLimit), false; limit.pending(); {
		state, err := call[string](ctx, d, "progress", waitArgs{200})
		if err != nil || state == "complete" {
			return true // what stands in the way is told by itself
		}
		if state == "interactive" && !parsed {
			limit, parsed = deadlineIn(min(picturesLimit, limit.left())), true
		}
	}
	return false
}

// Leaving reports whether the tab waits for its next page, and so answers nothing.
func (t *Tab) Leaving() bool { return locked(t.browser, func() bool { return t.leavingBy != "" }) }

// Abandon stops waiting for a page that has not begun to arrive, since the tab
// answers nothing until then.
func (t *Tab) Abandon() {
	if !t.Leaving() {
		return
	}
	t.callToUndo(t.sessionID(), func(l caller) error { return proto.PageStopLoading{}.Call(l) })
	t.browser.update(func() { t.leavingBy, t.notices.Abandoned = "", true })
}

// Arrive waits for the first page of a popup, which may have been asked for
// before anyone was listening.
func (t *Tab) Arrive(ctx context.Context) {
	if t.Ready(ctx) != nil {
		return
	}
	// A popup that is opened blank is often sent somewhere right after.
	t.browser.await(ctx, 500*time.Millisecond, func() bool { return t.info.URL != "" && t.info.URL != Blank || t.free.Err() != nil })
	(&Action{tab: t}).Settle(ctx, nil)
}

type serialArgs struct {
	Serial int `json:"serial"`
}

// AwaitDraw lets a document draw once, and reports whether it is still changing.
// Every event from before that has been handled when it returns.
func (d *Doc) AwaitDraw(ctx context.Context) (moving bool, err error) {
	serial := d.tab.browser.nextSerial()
	if moving, err = call[bool](ctx, d, "breathe", serialArgs{serial}); err == nil {
		// The script's signal arrives after all earlier events.
		d.tab.browser.await(ctx, time.Second, func() bool { return d.tab.heard >= serial })
	}
	return moving, err
}

// AwaitChange returns when the tab's main document changes, or after a short
// while in any case, since its frames and its style may change unseen.
func (t *Tab) AwaitChange(ctx context.Context) error {
	doc, err := t.Main(ctx)
	if err != nil {
		return err
	}
	_, err = call[struct{}](ctx, doc, "change", waitArgs{200})
	if errors.Is(err, ErrStale) {
		return nil
	}
	return err
}

// Pause waits for a time, or until the page opens a dialog or closes.
func (t *Tab) Pause(ctx context.Context, d time.Duration) {
	t.browser.await(ctx, d, func() bool { return t.free.Err() != nil })
}
