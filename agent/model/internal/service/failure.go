package service

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"chaperone/agent/model"
	"chaperone/internal/plain"
)

const checkAddress = "Check model.base_url in the settings."

// ErrUnusable marks a reply that arrived, but makes no sense.
var ErrUnusable = errors.New("unusable reply")

var errForeign = errors.New("the answer is not the API's")

func failure(problem model.Problem, message, remedy string) *model.Error {
	return &model.Error{Problem: problem, Message: message, Remedy: remedy}
}

// Explain words the request's failure for the user. If the caller has given
// up, it returns their context's error.
func (l *Watchdog) Explain(err error) error {
	switch {
	case l.caller.Err() != nil:
		return l.caller.Err()
	case l.watched.Err() != nil:
		err = context.Cause(l.watched)
	}
	var e *model.Error
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		e = l.service.explainRefusal(refusal, l.response)
	} else {
		e = l.service.explainBreak(err, l.response)
	}
	// An error may hold the request, and so the key. Only its words are kept.
	if words := l.service.quote(err.Error()); e.Err != nil {
		e.Err = fmt.Errorf("%w: %s", e.Err, words)
	} else {
		e.Err = errors.New(words)
	}
	return e
}

// quote makes a server's words fit to show. A gateway may repeat the key in them.
func (s Service) quote(words string) string {
	if s.Key != "" {
		words = strings.ReplaceAll(words, s.Key, "[API key]")
	}
	return plain.Line(plain.Clip(strings.Join(strings.Fields(words), " "), 400))
}

func (s Service) explainBreak(err error, res *http.Response) *model.Error {
	host := s.Host()
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errSilent):
		return failure(model.Slow, fmt.Sprintf("%s sent nothing for %s.", host, inWords(s.Timeout)),
			"It may be busy; try again.")
	case errors.Is(err, errEndless):
		return failure(model.Slow, fmt.Sprintf("%s had not finished its reply after %s.", host, inWords(longestReply*s.Timeout)), "It may be stuck; try again.")
	case errors.Is(err, errTooLarge):
		return failure(model.Rejected, "The reply of "+host+" is too large.", "Try again, or choose another model.")
	case untrusted:
		return failure(model.Unreachable, "The certificate of "+host+" is not trusted, so nothing was sent.",
			"Check this computer's clock and any proxy, then try again.")
	case res == nil && s.Key == "":
		return failure(model.Unreachable, "Chaperone could not reach "+host+".",
			"Start the model's server, or check its address, then try again.")
	case res == nil:
		return failure(model.Unreachable, "Chaperone could not reach "+host+".",
			"Check your connection, then try again.")
	case res.StatusCode/100 == 3:
		return failure(model.Rejected, host+" redirects to another address, which Chaperone does not follow.", checkAddress)
	case errors.Is(err, errForeign), res.StatusCode < 300 && !strings.HasPrefix(res.Header.Get("Content-Type"), "text/event-stream"):
		return failure(model.Unreachable, host+" did not answer as "+s.API+" does.",
			"Check model.base_url in the settings, and whether your network wants you to sign in.")
	case errors.Is(err, ErrUnusable):
		return failure(model.Overloaded, host+" sent a reply that could not be used.", "Try again.")
	}
	return failure(model.Unreachable, "The connection to "+host+" broke before the reply was complete.",
		"Check your connection, then try again.")
}

func (s Service) enterKey() string {
	remedy := "Enter a key in the window"
	if s.Console != "" {
		remedy = "Enter a key from " + s.Console + " in the window"
	}
	if s.Variable != "" {
		remedy += ", or set " + s.Variable
	}
	return remedy + "."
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
