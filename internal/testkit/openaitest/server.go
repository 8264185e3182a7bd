// Package openaitest is a stand-in on loopback for OpenAI's Responses API and
// for servers that speak Chat Completions. It refuses what they are known to
// refuse, and shares no code with the adapters, so that it cannot share their
// mistakes.
package openaitest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Key is the only API key that a Server accepts.
const Key = "sk-test-only-9876543210"

// Models are the names that a Server knows. Only the last takes no pictures.
var Models = []string{"gpt-6.2-sol", "gemini-3-flash", "local-vision", "local-text"}

const (
	maxRequestBytes = 20 << 20
	maxImages       = 500
)

// Options make a Server behave as one product or another does.
type Options struct {
	// Keyless refuses a request that has any key.
	Keyless bool
	// Context is how many tokens a request may have, if it is set. A longer one
	// is refused, unless Truncate has it cut without a word.
	Context  int
	Truncate bool

	// The rest is for Chat Completions.

	// Reasoning is the field that thinking comes in and must go back in:
	// reasoning_content (the default), reasoning, reasoning_details or extra_content.
	Reasoning string
	// IDs and Indexes of calls are unique, or else "missing" or the "same".
	IDs, Indexes string
	// Whole sends each call in one piece, and Repeat its ID and name in every piece.
	Whole, Repeat bool
	// NoUsage leaves out the count of tokens, even if it is asked for.
	NoUsage bool
}

// A Server answers under /v1. Its methods are safe for concurrent use.
type Server struct {
	// URL is the base URL to give an adapter.
	URL string

	options Options
	answer  func(Request) Reply
	closing chan struct{}

	mu         sync.Mutex
	requests   int
	rejections []string
	serial     int
	// signed holds, by the digest of a conversation, the proof of the thinking
	// with which it was answered.
	signed map[string]string
}

// An object is JSON on its way out.
type object = map[string]any

// A dialect is the body of a request to one of the APIs.
type dialect interface {
	// read checks the request, and returns it as the model would see it.
	read(*Server) (Request, error)
	stream(*Server, events, Request, Reply)
}

// New starts a server that asks answer for the reply to each valid request,
// retries included. It closes when the test ends.
func New(t testing.TB, options Options, answer func(Request) Reply) *Server {
	s := &Server{options: options, answer: answer, closing: make(chan struct{}), signed: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/responses", func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, new(responsesBody)) })
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, new(chatBody)) })
	mux.HandleFunc("GET /v1/models", s.list)
	server := httptest.NewServer(mux)
	s.URL = server.URL + "/v1"
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	return s
}

// Rejections returns the message for each request that broke a rule.
func (s *Server) Rejections() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.rejections)
}

func (s *Server) admits(r *http.Request) bool {
	for name := range r.Header {
		if strings.HasPrefix(name, "Openai-") || name == "X-Api-Key" {
			return false
		}
	}
	if s.options.Keyless {
		return r.Header["Authorization"] == nil
	}
	return r.Header.Get("Authorization") == "Bearer "+Key
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	if !s.admits(r) {
		KeyRefused.write(w)
		return
	}
	var data []object
	for _, name := range Models {
		data = append(data, object{"object": "model", "id": name})
	}
	_ = json.NewEncoder(w).Encode(object{"object": "list", "data": data}) // the client may have left
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, body dialect) {
	request, rejection := s.receive(r, body)
	s.mu.Lock()
	request.Index = s.requests
	if rejection.Status != 0 {
		s.rejections = append(s.rejections, rejection.Message)
	} else {
		s.requests++
	}
	s.mu.Unlock()
	if rejection.Status != 0 {
		rejection.write(w)
		return
	}
	reply := s.answer(request)
	if reply.Fault == (Fault{}) || reply.Fault.MidStream {
		w.Header().Set("Content-Type", "text/event-stream")
		body.stream(s, events{w}, request, reply)
	}
	switch f := reply.Fault; {
	case f.Stall:
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	case f.Cut:
		panic(http.ErrAbortHandler)
	case f.Status != 0 && !f.MidStream:
		f.write(w)
	}
}

func (s *Server) receive(r *http.Request, body dialect) (Request, Fault) {
	data, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	switch {
	case !s.admits(r):
		return Request{}, KeyRefused
	case len(data) > maxRequestBytes:
		return Request{}, Fault{Status: 413, Message: "Request too large."}
	case r.Header.Get("Content-Type") != "application/json":
		return Request{}, Fault{Status: 415, Message: "Unsupported content type."}
	}
	if err := errors.Join(err, strictly(data, body)); err != nil {
		return Request{}, Fault{Status: 400, Message: err.Error()}
	}
	request, err := body.read(s)
	request.Body, request.tokens = data, request.count()
	over := s.options.Context > 0 && request.tokens > s.options.Context
	switch images := len(request.Images()); {
	case err != nil:
		return Request{}, Fault{Status: 400, Message: err.Error()}
	case !slices.Contains(Models, request.Model):
		return Request{}, Fault{Status: 404, Code: "model_not_found", Message: fmt.Sprintf("The model %q does not exist.", request.Model)}
	case images > 0 && request.Model == Models[len(Models)-1]:
		return Request{}, Fault{Status: 400, Message: "This model does not support image input."}
	case images > maxImages:
		return Request{}, Fault{Status: 400, Message: "Too many images in request."}
	case over && !s.options.Truncate:
		return Request{}, TooLong
	case over:
		request.tokens = s.options.Context/2 + 2
	}
	return request, Fault{}
}

func strictly[T any](data []byte, into T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (s *Server) newID(prefix string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	return fmt.Sprintf("%s_%04d", prefix, s.serial)
}
