package page

import (
	"context"
	"errors"
	"time"

	"chaperone/agent/tool"
	"chaperone/internal/blocking"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/proto"
)

// Blank is the address of an empty tab.
const Blank = "about:blank"

// The viewport of a headless browser.
const (
	viewportWidth  = 1280
	viewportHeight = 800
)

// Info is what is known of a tab without asking its page.
type Info struct {
	ID, Title, URL string
	// Own marks a tab that the agent, or a page of its own, opened.
	Own bool
	// Claimed marks a tab that is its own or that it has switched to.
	Claimed bool
	Opener  *Tab
	Dialog  *Dialog
	// Status is the HTTP status of the page, or 0.
	Status int
	// Failure is the browser's name for why the page did not load.
	Failure string
	// Challenge is set if the page's server asks for a user name and a password.
	Challenge *Challenge
	// Hung says that a script of this page has had to be stopped.
	Hung bool
}

// A Dialog is an alert, confirm, prompt or beforeunload that waits for an answer.
type Dialog struct{ Kind, Message, Default, URL string }

// Notices are what a tab has done that shows nowhere else.
type Notices struct {
	// Interrupted says that a script was stopped for hanging.
	Interrupted bool
	// Loading says that the page had not finished when the wait for it ended.
	Loading bool
	// Abandoned says that a page which did not arrive in time was given up.
	Abandoned bool
	// Chooser says that a file chooser was kept from opening.
	Chooser bool
	// Program says that an address for another program was kept from opening.
	Program bool
	// Print says that the page asked to be printed.
	Print bool
}

// A Tab is one tab or popup. Only a claimed one can be worked.
type Tab struct {
	browser *Browser
	target  proto.TargetTargetID
	life    context.Context
	end     context.CancelCauseFunc
	// camera is held during a capture, since a zoom changes the page's scale.
	camera chan struct{}

	info    Info
	notices Notices
	hidden  bool
	// free ends, with the reason, when the page can no longer answer.
	free  context.Context
	block context.CancelCauseFunc

	session   proto.TargetSessionID
	attached  bool
	attachErr error
	docs      map[proto.PageFrameID]*Doc
	lastFrame *tool.Frame
	// refused are the frames whose page was not admitted, until a blank one replaces it.
	refused map[proto.PageFrameID]bool

	activity
	logs
	// paused and challenges take the events of a tab that downloads or signs in.
	paused     chan *proto.FetchRequestPaused
	challenges chan *proto.FetchAuthRequired
}

func newTab(b *Browser, info *proto.TargetTargetInfo) *Tab {
	t := &Tab{
		browser: b, target: info.TargetID, camera: make(chan struct{}, 1),
		info: Info{Title: info.Title, URL: info.URL}, docs: map[proto.PageFrameID]*Doc{}, refused: map[proto.PageFrameID]bool{},
	}
	t.inFlight = map[proto.NetworkRequestID]*Request{}
	t.life, t.end = context.WithCancelCause(b.life)
	t.unblock()
	return t
}

func (t *Tab) unblock() {
	if t.free == nil || t.free.Err() != nil {
		t.free, t.block = context.WithCancelCause(t.life)
	}
}

func (t *Tab) mainFrame() proto.PageFrameID { return proto.PageFrameID(t.target) }

// Info returns the tab as it is now.
func (t *Tab) Info() Info { return locked(t.browser, func() Info { return t.info }) }

// Err returns why the page cannot answer now, or nil.
func (t *Tab) Err() error { return locked(t.browser, func() error { return context.Cause(t.free) }) }

// Closed reports whether the tab is gone.
func (t *Tab) Closed() bool { return t.life.Err() != nil }

// TakeNotices returns what has happened since it was last called.
func (t *Tab) TakeNotices() (notices Notices) {
	t.browser.update(func() { notices, t.notices = t.notices, Notices{} })
	return notices
}

// Ready waits until a claimed tab can be worked.
func (t *Tab) Ready(ctx context.Context) error {
	if locked(t.browser, func() bool { return t.attached }) {
		return t.attachErr
	}
	t.browser.await(ctx, t.browser.options.SilenceLimit, func() bool { return t.session != "" || t.attached })
	ctx, release := t.on(ctx).supervised(ctx)
	defer release()
	if !t.browser.await(ctx, time.Hour, func() bool { return t.attached }) {
		return causeOr(ctx, ErrGone)
	}
	return t.attachErr
}

func causeOr(ctx context.Context, otherwise error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return otherwise
}

func (t *Tab) attach() {
	b := t.browser
	err := func() error {
		if err := b.chrome.Adopt(t.life, t.target); err != nil {
			return err
		}
		attached, err := proto.TargetAttachToTarget{TargetID: t.target, Flatten: true}.Call(b.on(t.life, ""))
		if err != nil {
			return err
		}
		b.update(func() { t.session, b.sessions[attached.SessionID] = attached.SessionID, t })
		l := b.on(t.life, attached.SessionID)
		if err := prepare(l); err != nil {
			return err
		}
		if b.options.Headless {
			err = proto.EmulationSetDeviceMetricsOverride{Width: viewportWidth, Height: viewportHeight, DeviceScaleFactor: 1}.Call(l)
		}
		// A tab that is not in front would otherwise neither draw nor have a focus.
		return errors.Join(err, proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(l))
	}()
	b.update(func() { t.attached, t.attachErr = true, err })
}

// prepare sets up the session of a tab, or of a frame in another process.
func prepare(l caller) error {
	source := script()
	if l.browser.options.Launched { // in the user's browser the script outlasts the run
		source += "chaperone.refusePrograms();"
	}
	return errors.Join(
		proto.PageEnable{}.Call(l),
		// Bodies are never read, so none are kept.
		proto.NetworkEnable{MaxTotalBufferSize: new(1), MaxResourceBufferSize: new(1), MaxPostDataSize: new(1)}.Call(l),
		proto.RuntimeEnable{}.Call(l),
		proto.RuntimeAddBinding{Name: bindingName, ExecutionContextName: worldName}.Call(l),
		errorOf(proto.PageAddScriptToEvaluateOnNewDocument{Source: source, WorldName: worldName, RunImmediately: true}.Call(l)),
		proto.TargetSetAutoAttach{AutoAttach: true, Flatten: true, Filter: proto.TargetTargetFilter{{Type: "iframe"}}}.Call(l),
	)
}

func errorOf[T any](_ T, err error) error { return err }

// Activate claims the tab and brings it to the front.
func (t *Tab) Activate(ctx context.Context) error {
	t.browser.update(func() { t.browser.claim(t, false) })
	if err := (proto.TargetActivateTarget{TargetID: t.target}).Call(t.browser.on(ctx, "")); err != nil {
		return err
	}
	if err := t.Ready(ctx); !errors.Is(err, ErrDialog) {
		return err
	}
	return nil
}

// AskToClose closes the tab as a user would. If its page objects, the tab stays
// open and the error is ErrDialog. A page that cannot answer is closed regardless.
func (t *Tab) AskToClose(ctx context.Context) error {
	err := t.Ready(ctx)
	if err == nil && !t.Info().Hung {
		if err = (proto.PageClose{}).Call(t.on(ctx)); err == nil {
			t.Pause(ctx, t.browser.options.SilenceLimit)
		}
	}
	switch {
	case t.Closed():
		return nil
	case errors.Is(err, ErrDialog) || t.Info().Dialog != nil:
		return ErrDialog
	}
	return t.Close(ctx)
}

// Close closes the tab without asking its page.
func (t *Tab) Close(ctx context.Context) error {
	if _, err := (proto.TargetCloseTarget{TargetID: t.target}).Call(t.browser.on(ctx, "")); err != nil {
		return err
	}
	if !t.browser.await(ctx, t.browser.options.SilenceLimit, t.Closed) {
		return causeOr(ctx, errors.New("the tab did not close"))
	}
	return nil
}

// Answer closes the open dialog.
func (t *Tab) Answer(ctx context.Context, accept bool, text string) error {
	open, l := t.Info().Dialog, t.browser.on(ctx, t.sessionID())
	if err := (proto.PageHandleJavaScriptDialog{Accept: accept, PromptText: text}).Call(l); err != nil {
		return err
	}
	t.browser.await(ctx, t.browser.options.SilenceLimit, func() bool { return t.info.Dialog != open || t.Closed() })
	return nil
}

// Rod returns a claimed tab as rod's page, once it is guarded. That has a
// session of its own, so nothing that it enables or disables reaches ours.
func (t *Tab) Rod(ctx context.Context) (*rod.Page, error) {
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	// Rod keeps the page with the context that first asked for it, so that cannot be ctx.
	page, err := blocking.Call(ctx, func() (*rod.Page, error) { return t.browser.chrome.Rod.PageFromTarget(t.target) })
	if err != nil {
		return nil, causeOr(ctx, err)
	}
	return page, nil
}
