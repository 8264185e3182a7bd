// Package tool is the vocabulary that models, the agent and tool sets share:
// a Call is inspected to give a Target, and acted on to give a Result.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"strings"
)

// A Set is a group of tools that work on one surface. The agent calls Inspect
// and Act for one call at a time, with arguments that Spec.Normalize accepted.
// Both return promptly once their context is done, leaving nothing held down.
type Set interface {
	// Specs lists the tools. It reads nothing from the surface.
	Specs() []Spec
	// Inspect measures what the call would touch, without touching it. Its
	// context lasts until the call has its result, however long the user takes.
	Inspect(context.Context, Call) (Target, error)
	// Act performs the call. It returns an error wrapping ErrChanged, and does
	// nothing, if the Target's evidence no longer holds. The Result that comes
	// with an error may hold a Frame of how things now stand. It can [Ask] the user.
	Act(context.Context, Call, Target, Reveal) (Result, error)
	Close() error
}

// Reveal turns a call's text into the text to enter on this Target.
type Reveal func(text string) (string, error)

// ErrChanged reports that the surface no longer matches what was inspected.
var ErrChanged = errors.New("the target changed after it was shown, so nothing was done")

// ErrLost reports that the surface is gone for good, which ends the run.
var ErrLost = errors.New("the display no longer answers; start the task again")

// A Call asks for one use of a tool.
type Call struct {
	ID   string          `json:"id,omitempty" scrub:"-"`
	Name string          `json:"tool" scrub:"-"`
	Args json.RawMessage `json:"args,omitempty"`
	// Find, if set, names an element in place of the "ref" argument.
	Find *Locator `json:"find,omitempty" scrub:"locator"`
	// FindStart does the same for "start_ref".
	FindStart *Locator `json:"find_start,omitempty" scrub:"locator"`
	// Fault, if set, says why the call arrived unusable. Such a call never runs.
	Fault string `json:"fault,omitempty"`
	// Flag, if set, is why the model's provider wants the user to confirm the call.
	Flag string `json:"flag,omitempty"`
	// Picked are the files that the user has chosen for it. No caller's JSON can set them.
	Picked []string `json:"-" scrub:"-"`
}

// A Locator names an element by what it is, which outlasts a ref.
type Locator struct {
	Role string `json:"role,omitempty"`
	Name string `json:"name"`
	// In, if set, are words that its [Context] must have, as [Context.Key] gives them.
	In string `json:"in,omitempty" scrub:""`
}

// Intent returns the caller's own account of the call. It is only a claim.
func (c Call) Intent() string {
	var args struct {
		Intent string `json:"intent"`
	}
	if json.Unmarshal(c.Args, &args) != nil {
		return ""
	}
	return args.Intent
}

// A Result is what the caller gets back.
type Result struct {
	// Text starts with a line that names what was touched.
	Text    string `json:"text"`
	Frame   *Frame `json:"frame,omitempty"`
	IsError bool   `json:"is_error,omitempty"`
	// Untrusted marks a result that holds words from a page.
	Untrusted bool `json:"untrusted,omitempty"`
	// Tabs are the browser's tabs after a browser call that succeeded.
	Tabs []Tab `json:"tabs,omitempty"`
	// Files are the paths of the files that were saved.
	Files []string `json:"files,omitempty" scrub:"locator"`
	// Refused says which requests of a page the guard has refused, and why.
	// Text says so too.
	Refused []string `json:"refused,omitempty"`
	// Reached are the sites that a held redirect was let go on to.
	Reached []string `json:"-" scrub:"locator"`
	// NotSent is the line of Text that names the requests which were kept back.
	NotSent string `json:"-"`
	// WriteFailed says that a server did not take a request that the call set off. Text says so too.
	WriteFailed bool `json:"write_failed,omitempty"`
	// Changed says that nothing was done because of ErrChanged. The agent sets it.
	Changed bool `json:"changed,omitempty"`
	// NoEffect says that input was sent and nothing visibly changed. Text says so too.
	NoEffect bool `json:"no_effect,omitempty"`
	// Points are the pixels that Text may name besides the call's own, and
	// Corrections the arguments that it quotes as the user changed them. With
	// them, a model that works in other units can be told in those.
	Points      []image.Point     `json:"-"`
	Corrections []json.RawMessage `json:"-"`
}

// A Tab is one of a browser's tabs. In a list of them, exactly one is active.
type Tab struct {
	ID     string `json:"id" scrub:"-"`
	Title  string `json:"title"`
	URL    string `json:"url" scrub:"address"`
	Active bool   `json:"active,omitempty"`
	// New marks a tab that no earlier result has listed.
	New bool `json:"new,omitempty"`
}

// AuditLine returns the first line of the text.
func (r Result) AuditLine() string {
	line, _, _ := strings.Cut(r.Text, "\n")
	return line
}

// A Surface is a place where tools work.
type Surface string

// The surfaces. A tool that works on none of them has the empty Surface.
const (
	Host        Surface = "host"         // the user's own screen
	Virtual     Surface = "virtual"      // the separate desktop
	Browser     Surface = "browser"      // a browser that Chaperone started
	UserBrowser Surface = "user_browser" // the user's own, in connect mode
)

// NeedsConsent reports whether the surface holds the user's own things.
func (s Surface) NeedsConsent() bool { return s == Host || s == UserBrowser }

// IsBrowser reports whether the surface is either kind of browser.
func (s Surface) IsBrowser() bool { return s == Browser || s == UserBrowser }
