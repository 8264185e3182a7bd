package openaitest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
)

// A Reply is what the model says next.
type Reply struct {
	// Thinking is signed over all that precedes it, and must be sent back.
	Thinking string
	Text     string
	Calls    []Call
	// CutOff has the output limit end the reply, and Refusal is the model's.
	CutOff  bool
	Refusal string
	// Finish replaces the finish_reason, or gives the reason for being incomplete.
	Finish string
	Fault  Fault
}

// A Call is a function call. Arguments are sent as they are, valid JSON or not.
type Call struct {
	Name, Arguments string
	// Flag is the provider's safety check on it.
	Flag string
}

// A Fault is a failure of the service: an error, a Stall or a Cut.
type Fault struct {
	Status                    int
	Code, Message, RetryAfter string
	// Body, if set, is sent in place of the usual form of an error.
	Body string
	// Stall sends nothing more until the client gives up, and Cut drops the connection.
	Stall, Cut bool
	// MidStream lets the Reply's content arrive first. An error then comes as an
	// event, and with no error, Stall or Cut the stream just ends.
	MidStream bool
}

// Faults as OpenAI words them.
var (
	KeyRefused = Fault{Status: 401, Code: "invalid_api_key", Message: "Incorrect API key provided."}
	NoCredit   = Fault{Status: 429, Code: "insufficient_quota", Message: "You exceeded your current quota."}
	TooLong    = Fault{Status: 400, Code: "context_length_exceeded", Message: "Your input exceeds the context window of this model."}
)

// OutputTokens is the count for every reply. Half of its input comes from the cache.
const OutputTokens = 80

func (f Fault) detail() object {
	return object{"type": "error", "code": f.Code, "message": f.Message, "param": nil}
}

func (f Fault) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	if f.RetryAfter != "" {
		w.Header().Set("Retry-After", f.RetryAfter)
	}
	w.WriteHeader(f.Status)
	if f.Body != "" {
		_, _ = w.Write([]byte(f.Body)) // the client may have left
	} else {
		_ = json.NewEncoder(w).Encode(object{"error": f.detail()})
	}
}

// events writes server-sent events.
type events struct{ w http.ResponseWriter }

func (e events) send(event object) {
	data, _ := json.Marshal(event) // only strings, numbers and objects
	if kind, named := event["type"]; named {
		e.write(fmt.Sprintf("event: %s\n", kind))
	}
	e.write("data: " + string(data) + "\r\n\r\n")
}

func (e events) write(text string) {
	_, _ = e.w.Write([]byte(text)) // the client may have left
	_ = http.NewResponseController(e.w).Flush()
}

func pieces(text string) (all []string) {
	for piece := range slices.Chunk([]rune(text), 16) {
		all = append(all, string(piece))
	}
	return all
}

// digest adds a part of a request to the digest of those before it.
func digest[T any](past string, part T) string {
	data, _ := json.Marshal(part) // it was decoded from JSON
	return fmt.Sprintf("%x", sha256.Sum256(append(data, past...)))
}

// sign notes the proof that must come back with the reply to a conversation.
func (s *Server) sign(past, proof string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.signed[past] = proof
}

func (s *Server) proofAfter(past string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.signed[past]
}
