package model

import "errors"

// A Bounded model says how much one request may hold. The agent then starts a
// conversation anew, from a summary, before it outgrows that.
type Bounded interface {
	Model
	Limits() Limits
}

// Limits bound one request.
type Limits struct {
	// Tokens is the size of the context, the reply included.
	Tokens int
	// Images is zero for a model that takes only text.
	Images int
	Bytes  int
}

// ErrTooLarge is wrapped by the *Error for a request that passed a limit.
var ErrTooLarge = errors.New("the request is too large")
