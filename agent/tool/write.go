package tool

import "context"

// A Write is a request that a step has set off, and that has not left yet. Its
// [Target] has the address as its Destination. That of a redirect has the Effect [Open].
type Write struct {
	Method string `json:"method" scrub:"locator"`
	// Request names it for people, as in "POST /orders/7 to shop.example".
	Request string `json:"request,omitempty"`
	// Kind is the method and the shape of the path, as in "POST /orders/*", with
	// the operation if one address serves many.
	Kind   string  `json:"kind,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Words are those of its path and its operation, for hooks alone.
	Words []string `json:"-"`
	// After is the Action of the step.
	After string `json:"after,omitempty"`
}

// IsSupervised reports whether a context comes from the Act of a run.
func IsSupervised(ctx context.Context) bool { return supervisionOf(ctx) != nil }

// HoldsWrites gives the field of that name in the [Supervisor] of Act's context.
func HoldsWrites(ctx context.Context) bool {
	return IsSupervised(ctx) && supervisionOf(ctx).HoldsWrites
}

// Admit has the run judge a Target with a [Write], given Act's context, which may
// have ended. It returns nil if the request may leave, and otherwise why not, in
// words for the model. Time limits stand still meanwhile, as in [Ask].
func Admit(ctx context.Context, write Target) error {
	s := supervisionOf(ctx)
	if s == nil || s.Admit == nil {
		return nil
	}
	defer s.suspendLimits()()
	return s.Admit(write)
}
