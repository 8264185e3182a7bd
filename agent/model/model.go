// Package model is the interface between the agent and a language model. Each
// provider has a subpackage.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"chaperone/agent/tool"
)

// A Model answers a conversation with its next message. It keeps no state
// between calls: all that it needs is in the Request.
type Model interface {
	Info() Info
	// Respond returns an *Error when the provider could not answer, and the
	// context's error when that is done.
	Respond(context.Context, Request) (Reply, error)
}

// Info describes a model to the user and the record.
type Info struct {
	Name string `json:"name"`
	// Recipient is the host that receives the conversation, frames included.
	// It is empty when nothing leaves the program.
	Recipient string `json:"recipient,omitempty"`
}

// A Request is a conversation so far. From one request to the next, System and
// Tools stay the same and Messages only grows, because providers bind a
// model's thinking to all that came before it. Only a Bounded model also sees
// a conversation start anew.
type Request struct {
	System string
	Tools  []tool.Spec
	// Messages starts with a User message. Two in a row may have the same role.
	Messages []Message
	// OnText, if set, receives the reply's text piece by piece as it arrives.
	OnText func(piece string)
}

// A Role says who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Message is one turn of the conversation.
type Message struct {
	Role Role
	Text string
	// Thinking is the readable form of an Assistant's reasoning, if any.
	Thinking string
	// Calls are what an Assistant asks for, with IDs unique in the conversation.
	Calls []tool.Call
	// Results answer every call of the message before, in the same order.
	Results []Result
	// Native is the provider's own form of an Assistant message, which its
	// adapter sends back unchanged.
	Native json.RawMessage
}

// A Result answers one call.
type Result struct {
	Call tool.Call
	tool.Result
	// NotReached marks a call that was left out because an earlier one in its
	// turn was declined or failed.
	NotReached bool
	// NoTarget says why a call was skipped before it had a Target, as when its element is gone. Text says so too.
	NoTarget string
}

// A Reply is the model's next message and why it ended there.
type Reply struct {
	Message Message
	Stop    Stop
	// Explanation is the provider's reason for a Refused stop, if it gave one.
	Explanation string
	Usage       Usage
}

// A Stop says why a reply ended. Calls run only after ToolUse.
type Stop string

// The stops.
const (
	Done        Stop = "done"         // the text is the answer
	ToolUse     Stop = "tool_use"     // the model waits for its calls' results
	CutOff      Stop = "cut_off"      // the output limit ended the reply early
	Unfinished  Stop = "unfinished"   // the model goes on when asked again, with nothing added
	Refused     Stop = "refused"      // the provider will not do this
	ContextFull Stop = "context_full" // the conversation no longer fits
)

// Usage counts tokens. No token is counted twice.
type Usage struct {
	Input      int64 `json:"input"`
	CacheWrite int64 `json:"cache_write"`
	CacheRead  int64 `json:"cache_read"`
	Output     int64 `json:"output"`
}

// Plus returns the sum of both.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.CacheWrite + v.CacheWrite, u.CacheRead + v.CacheRead, u.Output + v.Output}
}

// Total counts the tokens of all kinds.
func (u Usage) Total() int64 { return u.Input + u.CacheWrite + u.CacheRead + u.Output }

// An Error is a provider's failure, in words for the user.
type Error struct {
	Problem Problem
	// Message says what happened, and Remedy what to do. Both are sentences.
	Message, Remedy string
	Err             error
	// Passing marks a rate limit or an overload that is worth waiting out, and Wait is how long the server asks for, if it says.
	Passing bool
	Wait    time.Duration
}

func (e *Error) Error() string { return e.Message + " " + e.Remedy }
func (e *Error) Unwrap() error { return e.Err }

// A Problem is a kind of provider failure.
type Problem string

// The problems.
const (
	Unreachable Problem = "unreachable" // no connection, or it broke
	Slow        Problem = "slow"
	Overloaded  Problem = "overloaded" // or any other fault of the server
	RateLimited Problem = "rate_limited"
	NoCredit    Problem = "no_credit"
	BadKey      Problem = "bad_key"
	Rejected    Problem = "rejected" // the request itself, such as an unknown model
)

// A Bounded model says how much one request may hold. The agent then starts a
// conversation anew, from a summary, before it outgrows that.
type Bounded interface {
	Model
	Limits() Limits
}

// An Examined model asks its server what it can do, before a run's first request.
type Examined interface {
	Model
	// Examine returns what the user should know, if anything, or an *Error if no task could work.
	Examine(context.Context) (note string, err error)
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
