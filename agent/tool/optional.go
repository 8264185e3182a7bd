package tool

import (
	"context"
	"slices"
)

// A Guide is a Set with advice for the model's system prompt.
type Guide interface {
	Guide() string
}

// A Viewer is a Set that can show its surface to the user. The frame reaches
// neither the model nor the record. View may be called during Inspect or Act.
type Viewer interface {
	// View fails when there is nothing to show. It starts nothing.
	View(context.Context) (*Frame, error)
}

// A Finder is a Set that can resolve a Call's Locator, as Inspect would: from
// the live surface, and without touching it.
type Finder interface {
	// Find returns the value for the call's "ref" argument.
	Find(context.Context, Call) (ref string, err error)
}

// A Forecaster is a Set that can tell what later calls will touch, so that one
// answer can cover a run of them.
type Forecaster interface {
	// Forecast is given a Target that Inspect has just returned, and the calls
	// that follow it. It returns a Forecast for each, up to the first that it
	// cannot place on that Target's Frame. It sends no input, scrolls nothing,
	// and leaves the Target fit for Act.
	Forecast(ctx context.Context, first Target, calls []Call) []Forecast
}

// A Forecast is what a call will touch once those before it have run.
type Forecast struct {
	// Target has the Frame of the first call's Target, and no Evidence.
	Target Target
	// MayDiffer are the changes that the earlier calls can rightly bring about.
	// With any other in the Target at the call's turn, the user is asked again.
	MayDiffer Changes
	// Holds, if set, checks at that turn what no Target carries, such as pixels.
	Holds func(now Target) bool

	// written are the IDs of the fields that the earlier calls fill in.
	written []Fingerprint
}

// InTurn returns forecasts that allow for the fields which the calls before each fill in.
func InTurn(first Target, forecasts []Forecast) []Forecast {
	var written []Fingerprint
	for i, before := 0, first; i < len(forecasts); i, before = i+1, forecasts[i].Target {
		for _, field := range before.Context.Fields {
			if field.Own && (before.Gesture != Click || before.Role != "textbox") {
				written = append(written, field.ID)
			}
		}
		forecasts[i].written = written
	}
	return forecasts
}

// Fits reports whether the Target at the call's turn is the one that was forecast.
func (f Forecast) Fits(now Target) bool {
	unwritten := func(t Target) Target {
		t.Context.Fields = slices.DeleteFunc(slices.Clone(t.Context.Fields), func(field Field) bool { return slices.Contains(f.written, field.ID) })
		return t
	}
	// Any call before may have moved the caret.
	return Compare(unwritten(f.Target), unwritten(now)).Only(f.MayDiffer|OtherSelection) && (f.Holds == nil || f.Holds(now))
}

// A MenuRestorer is a Set whose surface can be disturbed by the act of approving,
// as a click on Approve closes an open menu.
type MenuRestorer interface {
	// Restore is called just before Act. If the menus that the Target lay in
	// have closed, it opens them again, and does nothing else. It first calls
	// announce with a sentence for the record, and sends no input if that fails.
	// Act checks the Target afterwards, as always.
	Restore(ctx context.Context, target Target, announce func(what string) error) error
}

// A SecretHider is a Set that keeps secrets out of its frames.
type SecretHider interface {
	// HideSecrets is called before a run's first call, or from any goroutine when a
	// run that had no secrets is given some. scrub returns a text with every
	// secret replaced by its placeholder, and is safe for concurrent use.
	// The Set blanks whatever shows a text that scrub changes, and scrubs a
	// text before it shortens it.
	HideSecrets(scrub func(string) string)
}

// A Snapshotter is a Set that can say how its page stands, for a hook. It is
// asked while no other of its methods runs but View. It starts and changes
// nothing, and hides all that it would hide in a Result.
type Snapshotter interface {
	// Picture returns nil when there is nothing to show.
	Picture(context.Context) *Frame
	// HTML returns "" when no page is open.
	HTML(context.Context) (string, error)
}
