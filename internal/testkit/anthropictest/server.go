// Package anthropictest is a stand-in for Anthropic's Messages API on loopback.
// It refuses what the API is documented to refuse, and shares no code with the
// adapter or the SDK, so that it cannot share their mistakes.
package anthropictest

import (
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
const Key = "sk-ant-test-only-0123456789"

const maxRequestBytes = 32 << 20

// A Server answers POST /v1/messages and GET /v1/models. Its methods are safe for concurrent use.
type Server struct {
	// URL is the base URL to give the adapter.
	URL string

	http    *httptest.Server
	answer  func(Request) Reply
	closing chan struct{}
	close   sync.Once

	mu         sync.Mutex
	requests   []Request
	rejections []string
	last       Reply
	calls      int
	// thoughtful holds the IDs of the calls that came after thinking.
	thoughtful map[string]bool
}

// New starts a server that gives one reply to each valid request, in order,
// and fails the test if asked for more. It closes when the test ends.
func New(t testing.TB, replies ...Reply) *Server {
	return NewFunc(t, func(r Request) Reply {
		if r.Index >= len(replies) {
			t.Errorf("the model was asked %d times, but has only %d replies", r.Index+1, len(replies))
			return Reply{Fault: Fault{Status: 400, Type: "invalid_request_error", Message: "no reply is left"}}
		}
		return replies[r.Index]
	})
}

// NewFunc starts a server that asks answer for the reply to each valid
// request. answer runs on the server's goroutine and may block.
func NewFunc(t testing.TB, answer func(Request) Reply) *Server {
	s := &Server{answer: answer, closing: make(chan struct{}), thoughtful: map[string]bool{}}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	t.Cleanup(s.Close)
	return s
}

// Close ends any stalled reply and stops listening.
func (s *Server) Close() {
	s.close.Do(func() {
		close(s.closing)
		s.http.Close()
	})
}

// Requests returns the valid requests so far, without the automatic retries
// that met the same Fault again.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Rejections returns the message for each request that broke a rule of the API.
func (s *Server) Rejections() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.rejections)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && r.URL.Path == "/v1/models" {
		listModels(w, r)
		return
	}
	body, request, rejection := s.receive(r)
	if rejection.Status != 0 {
		s.mu.Lock()
		s.rejections = append(s.rejections, rejection.Message)
		s.mu.Unlock()
		rejection.writeStatus(w)
		return
	}
	reply := s.replyTo(request)
	if reply.Fault.MidStream || reply.Fault == (Fault{}) {
		s.stream(w, r, body, reply)
	} else if !s.interrupt(r, reply.Fault) {
		reply.Fault.writeStatus(w)
	}
}

func listModels(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("X-Api-Key") != Key || r.Header.Get("Anthropic-Version") == "" {
		KeyRefused.writeStatus(w)
		return
	}
	var data []object
	for name := range models {
		data = append(data, object{"type": "model", "id": name})
	}
	_ = json.NewEncoder(w).Encode(object{"data": data, "has_more": false}) // the client may have left
}

func reject(status int, kind, message string) Fault {
	return Fault{Status: status, Type: kind, Message: message}
}

func (s *Server) receive(r *http.Request) (*wireRequest, Request, Fault) {
	data, err := io.ReadAll(io.LimitReader(r.Body, maxRequestBytes+1))
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages":
		return nil, Request{}, reject(404, "not_found_error", "Not found")
	case r.Header.Get("X-Api-Key")+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") != Key: // in one, not both
		return nil, Request{}, reject(401, "authentication_error", "invalid API key")
	case len(data) > maxRequestBytes:
		return nil, Request{}, reject(413, "request_too_large", "Request exceeds the maximum allowed number of bytes.")
	case r.Header.Get("Anthropic-Version") == "":
		return nil, Request{}, reject(400, "invalid_request_error", "anthropic-version: header is required")
	}
	body := new(wireRequest)
	if err := errors.Join(err, json.Unmarshal(data, body)); err != nil {
		return nil, Request{}, reject(400, "invalid_request_error", fmt.Sprintf("The request body is not valid: %v", err))
	}
	if _, known := models[body.Model]; !known {
		return nil, Request{}, reject(404, "not_found_error", "model: "+body.Model)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := body.check(s.thoughtful, s.last.Stop == "pause_turn"); err != nil {
		return nil, Request{}, reject(400, "invalid_request_error", err.Error())
	}
	return body, body.view(r.Header, data), Fault{}
}

func (s *Server) replyTo(request Request) Reply {
	retries := request.Header.Get("X-Stainless-Retry-Count")
	s.mu.Lock()
	if last := s.last; retries != "" && retries != "0" && last.Fault != (Fault{}) && !last.Fault.Brief {
		s.mu.Unlock()
		return last
	}
	request.Index = len(s.requests)
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	reply := s.answer(request)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last = reply
	return reply
}

// interrupt stalls or drops the connection, if that is the fault.
func (s *Server) interrupt(r *http.Request, f Fault) bool {
	if f.Stall {
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	}
	if f.Cut {
		panic(http.ErrAbortHandler)
	}
	return f.Stall
}

func (s *Server) newCallID(afterThinking bool) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	id := fmt.Sprintf("toolu_%04d", s.calls)
	s.thoughtful[id] = afterThinking
	return id
}
