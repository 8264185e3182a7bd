package anthropictest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// A Reply is what the model says next. Its blocks come in the order of its fields.
type Reply struct {
	// Thinking is signed over all that precedes it, as is a Redacted block.
	Thinking string
	Redacted bool
	Text     string
	Calls    []Call
	// Stop is the stop_reason. It defaults to tool_use with calls, else end_turn.
	// With max_tokens, thinking that nothing follows has no signature.
	Stop string
	// Explanation goes with the stop_reason refusal.
	Explanation string
	Fault       Fault
}

// A Call is a tool_use block. Input is sent as it is, valid JSON or not.
type Call struct {
	Toolset, Name, Input string
}

// Computer returns a call to a member of the native computer toolset, such as
// Computer("left_click", `{"coordinate": [412, 230]}`).
func Computer(member, input string) Call {
	return Call{Toolset: "computer", Name: member, Input: input}
}

// Browser returns a call to a member of the native browser toolset, such as
// Browser("left_click", `{"target": {"type": "ref", "ref": "ref_5"}}`).
func Browser(member, input string) Call {
	return Call{Toolset: "browser", Name: member, Input: input}
}

// Tool returns a call to an ordinary tool.
func Tool(name, input string) Call { return Call{Name: name, Input: input} }

// A Fault is a failure of the service: an error, a Stall or a Cut. The client's
// automatic retries meet it again, so one Fault is one failure for the user.
type Fault struct {
	// Status, Type, Message and Code make the error.
	Status              int
	Type, Message, Code string
	RetryAfter          string
	// Stall sends nothing more until the client gives up.
	Stall bool
	// Cut drops the connection.
	Cut bool
	// MidStream lets the Reply's blocks arrive first. An error then comes as an
	// event, and with no error, Stall or Cut the stream just ends.
	MidStream bool
	// Brief makes an automatic retry get the next reply.
	Brief bool
}

// Faults as the API words them.
var (
	Overloaded  = Fault{Status: 529, Type: "overloaded_error", Message: "Overloaded"}
	RateLimited = Fault{
		Status: 429, Type: "rate_limit_error", RetryAfter: "30",
		Message: "This request would exceed the rate limit for your organization.",
	}
	NoCredit = Fault{
		Status: 400, Type: "invalid_request_error",
		Message: "Your credit balance is too low to access the Anthropic API.",
	}
	KeyRefused = Fault{Status: 401, Type: "authentication_error", Message: "invalid x-api-key"}
)

// The token counts of every reply.
const (
	InputTokens      = 12
	CacheWriteTokens = 1500
	CacheReadTokens  = 6000
	OutputTokens     = 80
)

// An object is JSON on its way out, or on its way into a signature.
type object = map[string]any

func (f Fault) body() object {
	detail := object{"type": f.Type, "message": f.Message}
	if f.Code != "" {
		detail["details"] = object{"error_code": f.Code}
	}
	return object{"type": "error", "error": detail}
}

func (f Fault) writeStatus(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if f.RetryAfter != "" {
		w.Header().Set("Retry-After", f.RetryAfter)
	}
	w.WriteHeader(f.Status)
	_ = json.NewEncoder(w).Encode(f.body()) // the client may have left
}

// An eventWriter writes server-sent events.
type eventWriter struct {
	w      http.ResponseWriter
	blocks int
}

// send writes an event in two parts, as a network might deliver it.
func (e *eventWriter) send(event object) {
	data, _ := json.Marshal(event) // only strings, numbers and objects
	text := fmt.Appendf(nil, "event: %s\ndata: %s\n\n", event["type"], data)
	for part := range slices.Chunk(text, len(text)/2+1) {
		_, _ = e.w.Write(part)
		_ = http.NewResponseController(e.w).Flush()
	}
}

func (e *eventWriter) block(start object, deltas ...object) {
	e.send(object{"type": "content_block_start", "index": e.blocks, "content_block": start})
	for _, delta := range deltas {
		e.send(object{"type": "content_block_delta", "index": e.blocks, "delta": delta})
	}
	e.send(object{"type": "content_block_stop", "index": e.blocks})
	e.blocks++
}

func pieces(kind, field, text string) []object {
	var deltas []object
	for piece := range slices.Chunk([]rune(text), 7) {
		deltas = append(deltas, object{"type": kind, field: string(piece)})
	}
	return deltas
}

func (s *Server) stream(w http.ResponseWriter, r *http.Request, body *wireRequest, reply Reply) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	events := &eventWriter{w: w}
	events.send(object{"type": "message_start", "message": object{
		"id": "msg_test", "type": "message", "role": "assistant", "model": body.Model,
		"content": []object{}, "stop_reason": nil, "stop_sequence": nil,
		"usage": object{
			"input_tokens": InputTokens, "output_tokens": 1,
			"cache_creation_input_tokens": CacheWriteTokens, "cache_read_input_tokens": CacheReadTokens,
		},
	}})
	events.send(object{"type": "ping"})
	s.streamBlocks(events, body, reply)

	if reply.Fault.MidStream {
		if !s.interrupt(r, reply.Fault) && reply.Fault.Type != "" {
			events.send(reply.Fault.body())
		}
		return
	}
	delta := object{"stop_reason": cmp.Or(reply.Stop, "end_turn"), "stop_sequence": nil, "stop_details": nil}
	if reply.Stop == "" && len(reply.Calls) > 0 {
		delta["stop_reason"] = "tool_use"
	}
	if reply.Stop == "refusal" {
		delta["stop_details"] = object{"type": "refusal", "category": nil, "explanation": reply.Explanation}
	}
	events.send(object{"type": "message_delta", "delta": delta, "usage": object{"output_tokens": OutputTokens}})
	events.send(object{"type": "message_stop"})
}

func (s *Server) streamBlocks(events *eventWriter, body *wireRequest, reply Reply) {
	past := body.past()
	if reply.Thinking != "" {
		deltas, signature := pieces("thinking_delta", "thinking", reply.Thinking), past.sign(reply.Thinking)
		if reply.Stop != "max_tokens" || reply.Redacted || reply.Text != "" || len(reply.Calls) > 0 {
			deltas = append(deltas, object{"type": "signature_delta", "signature": signature})
		}
		events.block(object{"type": "thinking", "thinking": "", "signature": ""}, deltas...)
		past.add("assistant", object{"type": "thinking", "thinking": reply.Thinking, "signature": signature})
	}
	if reply.Redacted {
		events.block(object{"type": "redacted_thinking", "data": past.sign("")})
	}
	if reply.Text != "" {
		events.block(object{"type": "text", "text": ""}, pieces("text_delta", "text", reply.Text)...)
	}
	for _, call := range reply.Calls {
		start := object{
			"type": "tool_use", "id": s.newCallID(reply.Thinking != "" || reply.Redacted),
			"name": call.Name, "input": object{}, "caller": object{"type": "direct"},
		}
		if call.Toolset != "" {
			start["toolset_name"] = call.Toolset
		}
		// The API opens every input with an empty piece.
		first := []object{{"type": "input_json_delta", "partial_json": ""}}
		events.block(start, append(first, pieces("input_json_delta", "partial_json", call.Input)...)...)
	}
}
