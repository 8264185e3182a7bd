package page

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
)

const (
	worldName   = "chaperone"
	bindingName = "chaperoneSignal"
)

//go:embed script/*.js
var scripts embed.FS

// script returns the page script. It leaves a world that has it already alone.
var script = sync.OnceValue(func() string {
	var b strings.Builder
	b.WriteString("if (!Object.hasOwn(globalThis, 'chaperone')) (() => {\n'use strict';\n")
	for _, name := range strings.Fields("dom roles hints tables lists editors outline find measure fields context content watch messages pdf secrets sheet markup main") {
		source, _ := scripts.ReadFile("script/" + name + ".js") // embedded
		b.Write(source)
	}
	return b.String() + "})();"
})

// A Doc is the document of a tab or frame, for as long as it is shown there.
type Doc struct {
	tab     *Tab
	frame   proto.PageFrameID
	session proto.TargetSessionID
	context proto.RuntimeExecutionContextID
	// unique names the context in calls: its number may be given to a page's own.
	unique string
	life   context.Context
	end    context.CancelCauseFunc

	// owner is the frame element that it was reached through.
	owner Element
	// listeners are the nodes that the script has been told have mouse listeners.
	listeners map[proto.DOMBackendNodeID]bool
	document  proto.RuntimeRemoteObjectID
}

// An Element is one element of one document. Elements can be compared.
type Element struct {
	Doc *Doc
	ID  int
}

type idArgs struct {
	ID int `json:"id"`
}

// Tab returns the tab that shows the document.
func (d *Doc) Tab() *Tab { return d.tab }

// Gone reports whether the document has been left or closed.
func (d *Doc) Gone() bool { return d.life.Err() != nil }

// Gone reports whether the element's document is gone.
func (e Element) Gone() bool { return e.Doc.Gone() }

// InFrame reports whether the document is that of a frame.
func (d *Doc) InFrame() bool { return d.frame != d.tab.mainFrame() }

func (d *Doc) on(ctx context.Context) caller { return d.tab.inSession(ctx, d.session) }

func (d *Doc) parent() Element { return locked(d.tab.browser, func() Element { return d.owner }) }

// Main returns the tab's top document.
func (t *Tab) Main(ctx context.Context) (*Doc, error) {
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	return t.docOf(ctx, t.mainFrame(), t.sessionID(), t.browser.options.SilenceLimit)
}

func (t *Tab) docOf(ctx context.Context, frame proto.PageFrameID, session proto.TargetSessionID, limit time.Duration) (*Doc, error) {
	var d *Doc
	found := func() bool {
		d = t.docs[frame]
		return d != nil || t.free.Err() != nil
	}
	if !locked(t.browser, found) {
		// A document with no script of its own has no worlds until one is asked for.
		_, _ = proto.PageCreateIsolatedWorld{FrameID: frame, WorldName: worldName}.Call(t.inSession(ctx, session)) // fails for a frame in another process
		t.browser.await(ctx, limit, found)
	}
	if err := t.Err(); err != nil {
		return nil, err
	}
	if d == nil {
		return nil, causeOr(ctx, ErrBusy)
	}
	return d, nil
}

// content returns the document of a frame element.
func (e Element) content(ctx context.Context) (*Doc, error) {
	group, release := e.Doc.group(ctx)
	defer release()
	object, err := e.object(ctx, group)
	if err != nil {
		return nil, err
	}
	described, err := proto.DOMDescribeNode{ObjectID: object}.Call(e.Doc.on(ctx))
	if err != nil {
		return nil, err
	}
	d, err := e.Doc.tab.docOf(ctx, described.Node.FrameID, e.Doc.session, frameLimit)
	if err == nil {
		e.Doc.tab.browser.update(func() { d.owner = e })
	}
	return d, err
}

// object returns a handle on the element, which lasts as long as its group.
func (e Element) object(ctx context.Context, group string) (proto.RuntimeRemoteObjectID, error) {
	value, err := e.Doc.evaluate(e.Doc.on(ctx), proto.RuntimeEvaluate{Expression: fmt.Sprintf("chaperone.element(%d)", e.ID), ObjectGroup: group})
	if _, thrown := errors.AsType[ScriptError](err); thrown {
		return "", ErrStale
	} else if err != nil {
		return "", err
	}
	return value.ObjectID, nil
}

// group names a new group of handles. None is shared, as the live view reads
// the page while a call does.
func (d *Doc) group(ctx context.Context) (name string, release func()) {
	name = fmt.Sprint(worldName, d.tab.browser.nextSerial())
	return name, func() {
		_ = proto.RuntimeReleaseObjectGroup{ObjectGroup: name}.Call(d.on(ctx)) // they go with the document anyway
	}
}

// A ScriptError is an exception, in words that may be the page's.
type ScriptError string

func (e ScriptError) Error() string { return string(e) }

func (d *Doc) evaluate(l caller, request proto.RuntimeEvaluate) (*proto.RuntimeRemoteObject, error) {
	var release func()
	l.ctx, release = until(l.ctx, d.life)
	defer release()
	request.UniqueContextID, request.Silent = d.unique, true
	reply, err := request.Call(l)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok && strings.Contains(refusal.Message, "terminated") {
		return nil, ErrBusy
	} else if ok {
		// The news that the document is gone may be a little behind the refusal.
		if !d.tab.browser.await(l.ctx, 100*time.Millisecond, d.Gone) && d.tab.Info().Hung {
			return nil, ErrBusy // it was our own script that had to be stopped
		}
		return nil, ErrStale
	} else if err != nil {
		return nil, err
	}
	if reply.ExceptionDetails != nil {
		return nil, ScriptError(describeException(reply.ExceptionDetails))
	}
	return reply.Result, nil
}

// call runs a function of the page script, which takes its arguments as JSON.
func call[Result, Args any](ctx context.Context, d *Doc, name string, args Args) (Result, error) {
	l := d.on(ctx)
	var reply struct {
		Value           Result
		Stale, Suspects bool
		Cuts            []Cut
	}
	encoded, err := json.Marshal(args)
	if err != nil {
		return reply.Value, err
	}
	request := proto.RuntimeEvaluate{Expression: fmt.Sprintf("chaperone.call(%q, %s)", name, encoded), AwaitPromise: true}
	value, err := d.evaluate(l, request)
	if thrown, ok := errors.AsType[ScriptError](err); ok && strings.Contains(string(thrown), "chaperone is not defined") {
		if _, err = d.evaluate(l, proto.RuntimeEvaluate{Expression: script()}); err == nil {
			value, err = d.evaluate(l, request)
		}
	}
	if err == nil {
		err = json.Unmarshal([]byte(value.Value.Str()), &reply)
	}
	for _, cut := range reply.Cuts {
		d.tab.browser.options.Secrets.Shortened(cut)
	}
	switch {
	case err == nil && reply.Stale:
		err = ErrStale
	case err == nil && reply.Suspects && d.openRoots(ctx):
		return call[Result](ctx, d, name, args) // only functions that change nothing raise suspects
	}
	return reply.Value, err
}
