package anthropic

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"chaperone/agent/model"
	"chaperone/internal/plain"
)

const (
	checkAddress = "Check model.base_url in the settings."
	enterKey     = "Enter a key from platform.claude.com in the window, or set ANTHROPIC_API_KEY."
	startAnew    = "Start a new task for the rest of the work."
)

func failure(problem model.Problem, message, remedy string) *model.Error {
	return &model.Error{Problem: problem, Message: message, Remedy: remedy}
}

func (m *Model) checkOptions() error {
	switch key := m.options.APIKey; {
	case m.host == "":
		return failure(model.Rejected, "The model's address is not a full URL.", checkAddress)
	case key == "":
		return failure(model.BadKey, "There is no API key for "+m.host+".", enterKey)
	case strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return failure(model.BadKey, "The API key has a space or another stray character in it.", enterKey)
	}
	return nil
}

// explain words a failure for the user. res is the last response, or nil.
func (m *Model) explain(err error, res *http.Response) *model.Error {
	var e *model.Error
	if refusal, ok := errors.AsType[*sdk.Error](err); ok {
		e = m.explainRefusal(refusal)
	} else {
		e = m.explainBreak(err, res)
	}
	// The SDK's error holds the request, and so the key. Only its words are kept.
	e.Err = errors.New(m.quote(err.Error()))
	return e
}

// quote makes a server's words fit to show. A gateway may repeat the key in them.
func (m *Model) quote(words string) string {
	words = strings.ReplaceAll(words, m.options.APIKey, "[API key]")
	return plain.Line(plain.Clip(strings.Join(strings.Fields(words), " "), 400))
}

func (m *Model) explainBreak(err error, res *http.Response) *model.Error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errSilent):
		return failure(model.Slow, fmt.Sprintf("%s sent nothing for %s.", m.host, inWords(m.options.Timeout)),
			"It may be busy; try again.")
	case untrusted:
		return failure(model.Unreachable, "The certificate of "+m.host+" is not trusted, so nothing was sent.",
			"Check this computer's clock and any proxy, then try again.")
	case res == nil:
		return failure(model.Unreachable, "Chaperone could not reach "+m.host+".",
			"Check your connection, then try again.")
	case res.StatusCode/100 == 3:
		return failure(model.Rejected, m.host+" redirects to another address, which Chaperone does not follow.", checkAddress)
	case res.StatusCode < 300 && !strings.HasPrefix(res.Header.Get("Content-Type"), "text/event-stream"):
		return failure(model.Unreachable, m.host+" did not answer as the Anthropic API does.",
			"Check model.base_url in the settings, and whether your network wants you to sign in.")
	case errors.Is(err, errUnusable):
		return failure(model.Overloaded, m.host+" sent a reply that could not be used.", "Try again.")
	}
	return failure(model.Unreachable, "The connection to "+m.host+" broke before the reply was complete.",
		"Check your connection, then try again.")
}

// streamStatus gives the status for an error that arrives after the 200.
var streamStatus = map[string]int{
	"invalid_request_error": http.StatusBadRequest,
	"authentication_error":  http.StatusUnauthorized,
	"billing_error":         http.StatusPaymentRequired,
	"permission_error":      http.StatusForbidden,
	"not_found_error":       http.StatusNotFound,
	"request_too_large":     http.StatusRequestEntityTooLarge,
	"rate_limit_error":      http.StatusTooManyRequests,
	"timeout_error":         http.StatusGatewayTimeout,
}

func (m *Model) explainRefusal(e *sdk.Error) *model.Error {
	status := e.StatusCode
	if status < 400 {
		status = cmp.Or(streamStatus[string(e.Type())], http.StatusInternalServerError)
	}
	// Some causes have no status or code of their own, only their wording.
	mentions := func(phrases ...string) bool {
		said := strings.ToLower(string(e.ErrorCode()) + " " + e.Message)
		return status < 500 && slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(said, p) })
	}
	switch {
	case status == http.StatusUnauthorized:
		return failure(model.BadKey, m.host+" refused the API key.", enterKey)
	case status == http.StatusPaymentRequired, mentions("credit balance", "spend_limit", "spend limit", "usage limit"):
		return failure(model.NoCredit, "The account of this API key is out of credit, or has reached its spending limit.",
			"Add credit or raise the limit at platform.claude.com, then try again.")
	case status == http.StatusForbidden:
		return failure(model.BadKey, m.host+" does not allow this API key to do that"+m.reason(e),
			"Check the key's permissions at platform.claude.com, or enter another key.")
	case status == http.StatusNotFound:
		return failure(model.Rejected, fmt.Sprintf("%s has no model called %q.", m.host, m.options.Name),
			"Check model.name and model.base_url in the settings.")
	case status == http.StatusRequestEntityTooLarge, mentions("prompt is too long", "too much media", "too many images"):
		return failure(model.Rejected, "The conversation has grown too large to send.", startAnew)
	case status == http.StatusTooManyRequests:
		return failure(model.RateLimited, "This API key has reached its rate limit at "+m.host+".", waitRemedy(e))
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		return failure(model.Slow, m.host+" took too long to answer.", waitRemedy(e))
	case status >= 500:
		return failure(model.Overloaded, m.host+" is overloaded or has a fault.", waitRemedy(e))
	}
	return failure(model.Rejected, m.host+" rejected the request"+m.reason(e),
		"Check the model settings, or start a new task.")
}

// reason ends a sentence with the server's own words.
func (m *Model) reason(e *sdk.Error) string {
	if blank(e.Message) {
		return fmt.Sprintf(" (status %d).", e.StatusCode)
	}
	return ": " + strings.TrimRight(m.quote(e.Message), ".") + "."
}

func waitRemedy(e *sdk.Error) string {
	if e.Response != nil {
		if wait, _ := retryAfter(e.Response.Header); wait > maxRetryWait {
			return "Wait " + inWords(wait) + ", then try again."
		}
	}
	return "Wait a moment, then try again."
}

func inWords(d time.Duration) string {
	switch {
	case d >= 2*time.Hour:
		return fmt.Sprintf("%.0f hours", d.Hours())
	case d >= 2*time.Minute:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	case d >= 2*time.Second:
		return fmt.Sprintf("%.0f seconds", d.Seconds())
	}
	return d.String()
}
