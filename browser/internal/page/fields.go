package page

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"
)

// Enter gives a field the focus, and reports whether it took it. clicked says
// that its caret is only where a click of ours put it.
func (e Element) Enter(ctx context.Context, selectAll, clicked bool) (bool, error) {
	return call[bool](ctx, e.Doc, "enter", struct {
		ID        int  `json:"id"`
		SelectAll bool `json:"selectAll"`
		Clicked   bool `json:"clicked"`
	}{e.ID, selectAll, clicked})
}

// A Holding is what a field has.
type Holding struct {
	Value            string
	Checked, Focused bool
	// Hidden says that the value is a password or a secret.
	Hidden bool
}

// Holding reads a field.
func (e Element) Holding(ctx context.Context) (Holding, error) {
	return call[Holding](ctx, e.Doc, "holding", idArgs{e.ID})
}

type exchangeArgs struct {
	ID   int    `json:"id"`
	Type string `json:"type"`
	Text string `json:"text"`
}

// Paste replaces a code editor's selection, and reports whether the editor took the text. It leaves the clipboard alone.
func (e Element) Paste(ctx context.Context, text string) (bool, error) {
	pasted, err := call[*string](ctx, e.Doc, "exchange", exchangeArgs{e.ID, "paste", text})
	return pasted != nil, err
}

// Copy returns a code editor's selection, or nil if it gives none. It leaves the clipboard alone.
func (e Element) Copy(ctx context.Context) (*string, error) {
	return call[*string](ctx, e.Doc, "exchange", exchangeArgs{ID: e.ID, Type: "copy"})
}

// markUsed has the browser count what a script of ours enters as a user's input.
// Only a page that has had some may object to being left.
func (d *Doc) markUsed(ctx context.Context) {
	_, _ = d.evaluate(d.on(ctx), proto.RuntimeEvaluate{Expression: "0", UserGesture: true}) // the call that follows fails likewise
}

// An Assignment says whether a Select or ValueField takes a value.
type Assignment struct {
	OK bool
	// Wanted is the label of the option that the value names; or, if it would
	// not do, the values that would.
	Wanted string
}

// Assign sets a Select or ValueField. With dryRun it changes nothing.
func (e Element) Assign(ctx context.Context, value string, dryRun bool) (Assignment, error) {
	if !dryRun {
		e.Doc.markUsed(ctx)
	}
	return call[Assignment](ctx, e.Doc, "assign", struct {
		ID     int    `json:"id"`
		Value  string `json:"value"`
		DryRun bool   `json:"dryRun"`
	}{e.ID, value, dryRun})
}

// Offered lists the options that a custom select shows now.
func (e Element) Offered(ctx context.Context) ([]Line, error) {
	reading, err := call[Reading](ctx, e.Doc, "offered", idArgs{e.ID})
	for _, line := range reading.Own {
		line.Element = Element{e.Doc, line.ID}
		reading.Lines = append(reading.Lines, line.Line)
	}
	return reading.Lines, err
}

// A chooser is a file input whose dialog was kept from opening.
type chooser struct {
	session  proto.TargetSessionID
	node     proto.DOMBackendNodeID
	multiple bool
}

// SetFiles puts files in a FileField.
func (e Element) SetFiles(ctx context.Context, paths []string) error {
	group, release := e.Doc.group(ctx)
	defer release()
	object, err := e.object(ctx, group)
	if err != nil {
		return err
	}
	return proto.DOMSetFileInputFiles{ObjectID: object, Files: paths}.Call(e.Doc.on(ctx))
}

// ChooseFiles answers the file chooser that a click in this action opened.
func (t *Tab) ChooseFiles(ctx context.Context, paths []string) error {
	var opened *chooser
	t.browser.await(ctx, 2*time.Second, func() bool {
		opened, t.notices.Chooser = t.chooser, false
		return opened != nil
	})
	switch {
	case opened == nil || opened.node == 0:
		return errors.New("the click opened no file chooser; give the ref of a file input, or of the button that opens one")
	case len(paths) > 1 && !opened.multiple:
		return errors.New("this file chooser takes one file; give one path")
	}
	return proto.DOMSetFileInputFiles{BackendNodeID: opened.node, Files: paths}.Call(t.inSession(ctx, opened.session))
}
