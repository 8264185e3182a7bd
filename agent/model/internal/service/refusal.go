package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"chaperone/agent/model"
)

// A Refusal is an error as the server states it.
type Refusal struct {
	// Status is below 400 for an error that arrives within a stream.
	Status              int
	Type, Code, Message string
	// Details is the whole of the error, which may say how long to wait.
	Details string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("status %d %s %s: %s", r.Status, r.Type, r.Code, r.Message)
}

// ReadRefusal reads an error in any of the forms that servers give it: an
// object or a string, bare, under "error" or in a list.
func ReadRefusal(status int, data []byte) *Refusal {
	var list []json.RawMessage
	if json.Unmarshal(data, &list) == nil && len(list) > 0 {
		data = list[0]
	}
	var body struct {
		Error, Code           json.RawMessage
		Type, Message, Detail string
		// Raw is what OpenRouter was told by the company behind it.
		Metadata struct{ Raw string }
	}
	r := &Refusal{Status: status, Details: string(data)}
	if json.Unmarshal(data, &r.Message) == nil {
		return r
	}
	_ = json.Unmarshal(data, &body) // the status alone says enough
	if Given(body.Error) {
		return ReadRefusal(status, body.Error)
	}
	if r.Type, r.Message = body.Type, cmp.Or(body.Message, body.Detail); body.Metadata.Raw != "" {
		r.Message += ": " + cmp.Or(ReadRefusal(status, []byte(body.Metadata.Raw)).Message, body.Metadata.Raw)
	}
	if Given(body.Code) {
		r.Code = string(bytes.Trim(body.Code, `"`))
	}
	return r
}

// Given reports whether a JSON value is there, and not null.
func Given(value json.RawMessage) bool { return len(value) > 0 && string(value) != "null" }

// streamStatus gives the status for an error that arrives after the 200.
var streamStatus = map[string]int{
	"invalid_request_error":   http.StatusBadRequest,
	"invalid_prompt":          http.StatusBadRequest,
	"context_length_exceeded": http.StatusBadRequest,
	"authentication_error":    http.StatusUnauthorized,
	"billing_error":           http.StatusPaymentRequired,
	"insufficient_quota":      http.StatusPaymentRequired,
	"permission_error":        http.StatusForbidden,
	"not_found_error":         http.StatusNotFound,
	"request_too_large":       http.StatusRequestEntityTooLarge,
	"rate_limit_error":        http.StatusTooManyRequests,
	"rate_limit_exceeded":     http.StatusTooManyRequests,
	"overloaded_error":        http.StatusServiceUnavailable,
	"server_is_overloaded":    http.StatusServiceUnavailable,
	"timeout_error":           http.StatusGatewayTimeout,
}

func (r *Refusal) status() int {
	number, _ := strconv.Atoi(r.Code)
	switch {
	case r.Status >= 400:
		return r.Status
	case number >= 400 && number < 600:
		return number
	case strings.Contains(r.Code, "policy"):
		return http.StatusBadRequest
	}
	return cmp.Or(streamStatus[r.Code], streamStatus[r.Type], http.StatusInternalServerError)
}

// mentions is for causes that have no status or code of their own, only their wording.
func (r *Refusal) mentions(phrases ...string) bool {
	said := strings.ToLower(r.Code + " " + r.Message)
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(said, p) })
}

// explainRefusal keeps the server's own words, which often say more than its status.
func (s Service) explainRefusal(r *Refusal, res *http.Response) *model.Error {
	const overloaded = 529
	wait := r.wait(res)
	e := s.nameRefusal(r, wait)
	if words := strings.TrimRight(s.quote(r.Message), "."); words != "" {
		e.Message += " It says: " + words + "."
	} else if e.Problem == model.Rejected {
		e.Message += fmt.Sprintf(" Its status is %d.", r.status())
	}
	busy := slices.Contains([]int{http.StatusBadGateway, http.StatusServiceUnavailable, overloaded}, r.status())
	e.Passing, e.Wait = e.Problem == model.RateLimited || e.Problem == model.Overloaded && busy, wait
	return e
}

var statedWait = regexp.MustCompile(`(?i)(?:again in|retry in|retry after|retryDelay":) *"?((?:[\d.]+ ?(?:ms|[hms]))+)`)

// wait returns how long the server asks for, in a header or in words, or 0.
func (r *Refusal) wait(res *http.Response) (wait time.Duration) {
	if res != nil {
		wait, _ = retryAfter(res.Header)
	}
	if stated := statedWait.FindStringSubmatch(r.Message + r.Details); wait == 0 && stated != nil {
		wait, _ = time.ParseDuration(strings.ReplaceAll(stated[1], " ", "")) // what is no time says nothing
	}
	return wait
}

func (s Service) nameRefusal(r *Refusal, wait time.Duration) *model.Error {
	host, status := s.Host(), r.status()
	console := cmp.Or(s.Console, "your provider's site")
	switch {
	case status == http.StatusUnauthorized && s.Key == "":
		return failure(model.BadKey, host+" wants an API key.", s.enterKey())
	case status == http.StatusUnauthorized, status == http.StatusBadRequest && r.mentions("api key not valid", "valid api key"):
		return failure(model.BadKey, host+" refused the API key.", s.enterKey())
	case status == http.StatusPaymentRequired,
		status < 500 && r.mentions("credit balance", "spend_limit", "spend limit", "usage limit", "insufficient_quota"):
		return failure(model.NoCredit, "The account of this API key is out of credit, or has reached its spending limit.",
			"Add credit or raise the limit at "+console+", then try again.")
	case status == http.StatusForbidden:
		return failure(model.BadKey, host+" does not allow this API key to do that.",
			"Check the key's permissions at "+console+", or enter another key.")
	case status == http.StatusTooManyRequests && r.mentions("limit: 0"):
		return failure(model.NoCredit, fmt.Sprintf("This API key may not use the model %q at all, as on a free tier.", s.Model),
			"Choose another model, or turn billing on at "+console+".")
	case status == http.StatusTooManyRequests:
		return failure(model.RateLimited, "This API key has reached its rate limit at "+host+".", waitRemedy(wait))
	case status == http.StatusRequestEntityTooLarge, r.mentions("prompt is too long", "too much media", "too many images", "image(s) may be",
		"number of images", "context_length_exceeded", "context length", "context size", "context window", "maximum number of tokens"):
		e := failure(model.Rejected, "The conversation has grown too large to send.", "Start a new task for the rest of the work.")
		if s.Keyless {
			e.Remedy = "Give the model a context of 32,000 tokens or more, or start a new task."
		}
		e.Err = model.ErrTooLarge
		return e
	case r.mentions("support image", "image input", "not a multimodal", "only supported by certain models", "support vision"):
		return failure(model.Rejected, fmt.Sprintf("The model %q does not take pictures.", s.Model),
			"Choose one that does, or mark it as text only (model.text_only).")
	case r.mentions("/v1/responses", "responses api"):
		return failure(model.Rejected, fmt.Sprintf("The model %q takes tools only through the Responses API.", s.Model),
			"Set model.provider to openai.")
	case r.mentions("support tool", "--jinja", "--enable-auto-tool-choice"):
		return failure(model.Rejected, host+" cannot give this model tools.",
			"Choose a model that can call tools, and start its server with them on.")
	case r.mentions("workspace"):
		return failure(model.Rejected, host+" needs to know the key's workspace.", "Give its id in model.workspace.")
	case r.mentions("data policy"):
		return failure(model.Rejected, fmt.Sprintf("No company serves %q under your account's privacy settings.", s.Model), "Change those at "+host+", or choose another model.")
	case status == http.StatusNotFound && s.Model == "":
		return failure(model.Rejected, host+" has no list of models.", "Check the address, or type the model's name.")
	case status == http.StatusNotFound:
		return failure(model.Rejected, fmt.Sprintf("%s has no model called %q.", host, s.Model),
			"Check model.name and model.base_url in the settings.")
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		return failure(model.Slow, host+" took too long to answer.", waitRemedy(wait))
	case status >= 500:
		return failure(model.Overloaded, host+" is overloaded or has a fault.", waitRemedy(wait))
	}
	return failure(model.Rejected, host+" rejected the request.", "Check the model settings, or start a new task.")
}

func waitRemedy(wait time.Duration) string {
	if wait > maxRetryWait {
		return "Wait " + inWords(wait) + ", then try again."
	}
	return "Wait a moment, then try again."
}
