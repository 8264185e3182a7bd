// Package tool is the vocabulary that models, the agent and tool sets share:
// a Call is inspected to give a Target, and acted on to give a Result.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
)

// A Set is a group of tools that work on one surface. The agent calls Inspect
// and Act for one call at a time, with arguments that Spec.Normalize accepted.
// Both return promptly once their context is done, leaving nothing held down.
type Set interface {
	// Specs lists the tools. It reads nothing from the surface.
	Specs() []Spec
	// Inspect measures what the call would touch, without touching it.
	Inspect(context.Context, Call) (Target, error)
	// Act performs the call. It returns an error wrapping ErrChanged, and does
	// nothing, if the Target's evidence no longer holds. The Result that comes
	// with an error may hold a Frame of how things now stand.
	Act(context.Context, Call, Target, Reveal) (Result, error)
	Close() error
}

// A Guide is a Set with advice for the model's system prompt.
type Guide interface {
	Guide() string
}

// A Viewer is a Set that can show its surface to the user. The frame reaches
// neither the model nor the record. View may be called during Inspect or Act.
type Viewer interface {
	View(context.Context) (*Frame, error)
}

// Reveal turns a call's text into the text to enter on this Target.
type Reveal func(text string) (string, error)

// ErrChanged reports that the surface no longer matches what was inspected.
var ErrChanged = errors.New("the target changed after it was shown, so nothing was done")

// ErrLost reports that the surface is gone for good, which ends the run.
var ErrLost = errors.New("the display no longer answers; start the task again")

// A Call asks for one use of a tool.
type Call struct {
	ID   string          `json:"id,omitempty"`
	Name string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
	// Fault, if set, says why the call arrived unusable. Such a call never runs.
	Fault string `json:"fault,omitempty"`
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
	Host    Surface = "host"    // the user's own screen
	Virtual Surface = "virtual" // the separate desktop
)

// NeedsConsent reports whether the surface holds the user's own things.
func (s Surface) NeedsConsent() bool { return s == Host }
