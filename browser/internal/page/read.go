package page

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/internal/elements"
)

const (
	// frameLimit keeps one slow frame, such as an advertisement, from holding up a page.
	frameLimit = 2 * time.Second
	maxFrames  = 30
)

// A Line is one element, or one run of text.
type Line = elements.Line[Element]

// A scriptLine is a [Line] as the page script gives it.
type scriptLine struct {
	Line
	ID    int
	Frame bool
}

// A Reading is what a page holds, with its frames in their places.
type Reading struct {
	Doc   *Doc   `json:"-"`
	Lines []Line `json:"-"`
	// Own are the lines of one document, as its script gives them.
	Own []scriptLine `json:"lines"`
	// Passwords are the values of its password fields, to be kept out of results.
	Passwords []string
	Title     string
	// Partial says that the page is too large, and only a part of it was read.
	Partial bool
	// Messages are those that have just appeared. See [Tab.TakeMessages].
	Messages []string
	// PDF marks a document that the browser draws itself, and that has no lines.
	PDF bool
	// Above and Below are the pixels of the page that are scrolled out of view.
	Above, Below int
}

// A Scope is how much of a page is read.
type Scope string

// The scopes.
const (
	InView Scope = "view"
	Whole  Scope = "page"
	// Quick is the whole of a small page, and what is in view of a large one.
	Quick Scope = "auto"
)

type outlineArgs struct {
	Root  int    `json:"root"`
	Scope Scope  `json:"scope"`
	Query string `json:"query"`
}

// onMain reads the top document, and the next one if that is just being left.
func onMain[T any](ctx context.Context, t *Tab, read func(*Doc) (T, error)) (result T, err error) {
	for range 4 {
		var doc *Doc
		if doc, err = t.Main(ctx); err != nil {
			break
		}
		if result, err = read(doc); !errors.Is(err, ErrStale) {
			break
		}
	}
	return result, err
}

// Read outlines the page, or only root if that is not zero.
func (t *Tab) Read(ctx context.Context, root Element, scope Scope) (Reading, error) {
	frames := maxFrames
	outline := func(ctx context.Context, d *Doc) (Reading, error) {
		args := outlineArgs{Scope: scope}
		if d == root.Doc {
			args.Root = root.ID
		}
		return call[Reading](ctx, d, "outline", args)
	}
	if root.Doc != nil {
		return root.Doc.read(ctx, outline, &frames)
	}
	reading, err := onMain(ctx, t, func(d *Doc) (Reading, error) { return d.read(ctx, outline, &frames) })
	if err == nil {
		// The browser reports a new title only after a while.
		t.browser.update(func() { t.info.Title = reading.Title })
	}
	return reading, err
}

// Addressed outlines the whole page, with an Element for text and headings too.
// Of a huge page's lists it has the rows that hold most of some words.
func (t *Tab) Addressed(ctx context.Context, words string) (Reading, error) {
	frames := maxFrames
	outline := func(ctx context.Context, d *Doc) (Reading, error) {
		return call[Reading](ctx, d, "outline", outlineArgs{Scope: "addressed", Query: words})
	}
	return onMain(ctx, t, func(d *Doc) (Reading, error) { return d.read(ctx, outline, &frames) })
}

// Find returns the elements that best match a description, the best first.
func (t *Tab) Find(ctx context.Context, query string, limit int) (Reading, error) {
	frames := maxFrames
	find := func(ctx context.Context, d *Doc) (Reading, error) {
		return call[Reading](ctx, d, "find", struct {
			Query string `json:"query"`
			Limit int    `json:"limit"`
		}{query, limit})
	}
	reading, err := onMain(ctx, t, func(d *Doc) (Reading, error) { return d.read(ctx, find, &frames) })
	matches := slices.DeleteFunc(reading.Lines, func(l Line) bool { return l.Score == 0 })
	slices.SortStableFunc(matches, func(a, b Line) int { return cmp.Compare(b.Score, a.Score) })
	for i := range matches {
		matches[i].Depth = 0
	}
	reading.Lines = matches[:min(len(matches), limit)]
	return reading, err
}

func (d *Doc) read(ctx context.Context, one func(context.Context, *Doc) (Reading, error), frames *int) (Reading, error) {
	d.noteListeners(ctx)
	reading, err := one(ctx, d)
	if len(reading.Messages) > 0 {
		d.tab.browser.update(func() { d.tab.noteMessages(reading.Messages) })
	}
	reading.Doc, reading.Lines = d, make([]Line, 0, len(reading.Own))
	for _, line := range reading.Own {
		if line.ID != 0 {
			line.Element = Element{d, line.ID}
		}
		var inner Reading
		if line.Frame && !line.Element.inFrame(ctx, frames, func(ctx context.Context, d *Doc) (err error) {
			inner, err = d.read(ctx, one, frames)
			return err
		}) {
			line.States = "not read"
		} else if inner.PDF {
			line.States = "shows a PDF, which is in the page's text"
		}
		reading.Lines = append(reading.Lines, line.Line)
		for _, l := range inner.Lines {
			l.Depth, l.InView = l.Depth+line.Depth+1, l.InView && line.InView
			reading.Lines = append(reading.Lines, l)
		}
		reading.Passwords = append(reading.Passwords, inner.Passwords...)
	}
	return reading, err
}

// inFrame reads a frame element's document, if it answers and the budget allows.
func (e Element) inFrame(ctx context.Context, budget *int, read func(context.Context, *Doc) error) bool {
	if *budget--; *budget < 0 {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 2*frameLimit)
	defer cancel()
	d, err := e.content(ctx)
	return err == nil && read(ctx, d) == nil
}

// Text is a page's running text.
type Text struct {
	Text      string
	Passwords []string
	PDF       bool
}

// Text returns the text of the page and its frames.
func (t *Tab) Text(ctx context.Context) (Text, error) {
	frames := maxFrames
	return onMain(ctx, t, func(d *Doc) (Text, error) { return d.text(ctx, &frames) })
}

func (d *Doc) text(ctx context.Context, frames *int) (Text, error) {
	reply, err := call[struct {
		Pieces []struct {
			Text  string
			Frame int
		}
		Passwords []string
		PDF       bool
	}](ctx, d, "pageText", struct{}{})
	if reply.PDF {
		return d.pdfText(ctx)
	}
	var all strings.Builder
	for _, piece := range reply.Pieces {
		all.WriteString(piece.Text)
		if piece.Frame != 0 {
			Element{d, piece.Frame}.inFrame(ctx, frames, func(ctx context.Context, d *Doc) error {
				inner, err := d.text(ctx, frames)
				all.WriteString("\n" + inner.Text + "\n")
				reply.Passwords = append(reply.Passwords, inner.Passwords...)
				return err
			})
		}
	}
	return Text{Text: strings.TrimSpace(all.String()), Passwords: reply.Passwords}, err
}

// pdfText asks the browser's viewer until it has loaded the document.
func (d *Doc) pdfText(ctx context.Context) (Text, error) {
	for limit := deadlineIn(d.tab.browser.options.SilenceLimit); limit.pending(); d.tab.Pause(ctx, 50*time.Millisecond) {
		if text, err := call[*string](ctx, d, "pdfText", struct{}{}); err != nil {
			return Text{}, err
		} else if text != nil {
			return Text{Text: strings.TrimSpace(strings.ReplaceAll(*text, "\r\n", "\n")), PDF: true}, nil
		}
	}
	return Text{}, errors.New("the page is a PDF that the browser has not opened, as when it is damaged or needs a password; take a screenshot")
}

// Evaluate runs a script in the page's own world, and returns its value as text.
func (t *Tab) Evaluate(ctx context.Context, source string) (string, error) {
	l := t.on(Patiently(ctx))
	defer func() { _ = proto.RuntimeReleaseObjectGroup{ObjectGroup: worldName}.Call(t.on(ctx)) }()
	// REPL mode allows await at the top, and declaring the same name again.
	reply, err := proto.RuntimeEvaluate{Expression: source, ReplMode: true, AwaitPromise: true, ObjectGroup: worldName}.Call(l)
	if err == nil && reply.ExceptionDetails == nil && reply.Result.ObjectID != "" {
		var shown *proto.RuntimeCallFunctionOnResult
		source, _ := scripts.ReadFile("script/show.js") // embedded
		shown, err = proto.RuntimeCallFunctionOn{ObjectID: reply.Result.ObjectID, FunctionDeclaration: string(source), AwaitPromise: true}.Call(l)
		if err == nil {
			reply.Result, reply.ExceptionDetails = shown.Result, shown.ExceptionDetails
		}
	}
	switch {
	case err != nil && ctx.Err() != nil:
		l.stopScript()
		return "", err
	case err != nil:
		return "", err
	case reply.ExceptionDetails != nil:
		return "", ScriptError(describeException(reply.ExceptionDetails))
	}
	return describe(reply.Result), nil
}
