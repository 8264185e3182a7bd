package selftest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Check is one thing that the self-test tries. Its text is kept in the [History].
type Check string

// The checks.
const (
	Capture       Check = "Capture"
	Aim           Check = "Aim"
	Typing        Check = "Typing"
	OwnWindows    Check = "Own windows"
	PrivateWindow Check = "Private window"
	StopKey       Check = "Stop key"
	Names         Check = "Names"
	Browser       Check = "Browser"
)

// GuardsPromise reports whether a run on the user's screen is unsafe if the check fails.
// With no names a run goes by the pixels, and it needs no browser.
func (c Check) GuardsPromise() bool { return c != Names && c != Browser }

// An Outcome is how a Check ended.
type Outcome string

// The outcomes.
const (
	Passed     Outcome = "passed"
	Failed     Outcome = "FAILED"
	NotChecked Outcome = "not checked"
)

// A Result is what came of one Check.
type Result struct {
	Check   Check
	Outcome Outcome
	// Text is in our own words only, so that it holds nothing personal.
	Text string
	// Cause is the system's account, if there is one. It may name a path or a window, so no Report shows it.
	Cause error
}

// A finding is the error of a check that did not pass.
type finding struct {
	outcome Outcome
	text    string
	cause   error
}

func (f *finding) Error() string { return f.text }

// Failure is the error of a check that went wrong. The cause may be nil.
func Failure(text string, cause error) error { return &finding{Failed, text, cause} }

// Unchecked is the error of a check that could not be made. The cause may be nil.
func Unchecked(text string, cause error) error { return &finding{NotChecked, text, cause} }

// ResultOf returns the Result of a check that ended with text or with err.
func ResultOf(check Check, text string, err error) Result {
	if f, ok := errors.AsType[*finding](err); ok {
		return Result{check, f.outcome, f.text, f.cause}
	} else if err != nil {
		return Result{check, Failed, "the system reported an error", err}
	}
	return Result{check, Passed, text, nil}
}

// A Report is the outcome of a whole self-test. It is fit to be published.
type Report struct {
	// Heading names the program's version, the system and the monitors' sizes.
	Heading string
	Results []Result
}

// Err says why the self-test has not passed, if it has not.
func (r Report) Err() error {
	has := func(outcome Outcome, promise bool) bool {
		return slices.ContainsFunc(r.Results, func(r Result) bool { return r.Outcome == outcome && r.Check.GuardsPromise() == promise })
	}
	switch {
	case has(Failed, true):
		return errors.New("the self-test failed, so runs on your screen are blocked until it passes")
	case has(NotChecked, true):
		return errors.New("the self-test could not check every promise here")
	case has(Failed, false):
		return errors.New("the promises for your screen hold, but another check of the self-test failed")
	}
	return nil
}

func (r Report) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, r.Heading)
	for _, result := range r.Results {
		fmt.Fprintf(&text, "%-12s %s: %s\n", result.Outcome, result.Check, result.Text)
	}
	return text.String()
}
