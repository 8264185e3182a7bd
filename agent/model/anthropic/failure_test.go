package anthropic_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	api "chaperone/internal/testkit/anthropictest"
)

func (c *talk) wantFailure(problem model.Problem, words string) {
	c.t.Helper()
	// Far longer than any retry that the adapter may make unasked.
	ctx, cancel := context.WithTimeout(c.t.Context(), 25*time.Second)
	defer cancel()
	_, err := c.model.Respond(ctx, c.request)
	failure, ok := errors.AsType[*model.Error](err)
	if !ok || failure.Problem != problem || failure.Remedy == "" || !strings.Contains(err.Error(), words) {
		c.t.Fatalf("got %#v, want %s with %q", err, problem, words)
	}
	if all := fmt.Sprintf("%v %+v", failure, failure.Err); strings.Contains(all, api.Key) || strings.ContainsAny(all, "\x1b\n") {
		c.t.Errorf("the error holds the key, or is not plain: %q", all)
	}
}

func TestEachFailureIsPlainAndTheSameRequestWorksAfterIt(t *testing.T) {
	fault := func(status int, kind, message string) api.Fault {
		return api.Fault{Status: status, Type: kind, Message: message}
	}
	for name, tc := range map[string]struct {
		fault   api.Fault
		problem model.Problem
		words   string
	}{
		"dropped":           {api.Fault{Cut: true}, model.Unreachable, "could not reach 127.0.0.1"},
		"stream cut":        {api.Fault{MidStream: true, Cut: true}, model.Unreachable, "broke before"},
		"stream ends early": {api.Fault{MidStream: true}, model.Unreachable, "broke before"},
		"error event":       {api.Fault{MidStream: true, Type: "overloaded_error"}, model.Overloaded, "overloaded"},
		"rate limit event":  {api.Fault{MidStream: true, Type: "rate_limit_error"}, model.RateLimited, "rate limit"},
		"overloaded":        {api.Overloaded, model.Overloaded, "overloaded"},
		"down for an hour":  {api.Fault{Status: 503, RetryAfter: "3600"}, model.Overloaded, "Wait 60 minutes"},
		"gateway timeout":   {fault(504, "timeout_error", ""), model.Slow, "too long"},
		"rate-limited":      {api.RateLimited, model.RateLimited, "Wait 30 seconds"},
		"no credit":         {api.NoCredit, model.NoCredit, "out of credit"},
		"billing":           {fault(402, "billing_error", ""), model.NoCredit, "Add credit"},
		"spending cap":      {api.Fault{Status: 429, Code: "enforced_spend_limit_reached"}, model.NoCredit, "spending limit"},
		"key refused":       {api.KeyRefused, model.BadKey, "refused the API key"},
		"key repeated":      {fault(403, "permission_error", "No\n\x1b[2J "+api.Key), model.BadKey, "[API key]"},
		"too large":         {fault(413, "request_too_large", ""), model.Rejected, "too large"},
		"prompt too long":   {fault(400, "invalid_request_error", "prompt is too long: 9 > 8"), model.Rejected, "Start a new task"},
		"other":             {fault(400, "invalid_request_error", "Odd."), model.Rejected, "rejected the request. It says: Odd. Check"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newTalk(t, api.Reply{Text: "Part", Calls: []api.Call{screenshot}, Fault: tc.fault}, done)
			c.wantFailure(tc.problem, tc.words)
			if len(c.pieces) > 1 {
				t.Errorf("text was delivered twice: %q", c.pieces)
			}
			if reply := c.next(); reply.Message.Text != done.Text {
				t.Errorf("got %+v", reply)
			}
		})
	}
}

func TestSilenceBeforeOrWithinAReplyIsSlow(t *testing.T) {
	for _, midStream := range []bool{false, true} {
		c := newTalk(t, api.Reply{Text: "Part", Fault: api.Fault{Stall: true, MidStream: midStream}})
		c.use(anthropic.Options{Name: sonnet, APIKey: api.Key, Timeout: 300 * time.Millisecond})
		c.wantFailure(model.Slow, "sent nothing for 300ms")
	}
}

func TestBriefOutageIsRetriedUnasked(t *testing.T) {
	c := newTalk(t, api.Reply{Fault: api.Fault{Status: 529, Brief: true}},
		api.Reply{Fault: api.Fault{Status: 429, RetryAfter: "0", Brief: true}}, done)
	if reply := c.next(); reply.Message.Text != done.Text {
		t.Errorf("got %+v", reply)
	}
}

func TestStopEndsAStalledReply(t *testing.T) {
	c := newTalk(t, api.Reply{Text: "Part", Fault: api.Fault{Stall: true, MidStream: true}})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c.request.OnText = func(string) { cancel() }
	if _, err := c.model.Respond(ctx, c.request); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestReplyWithAnUnknownStopRunsNothing(t *testing.T) {
	c := newTalk(t, api.Reply{Calls: []api.Call{screenshot}, Stop: "schema_enforcement_failed"})
	c.wantFailure(model.Overloaded, "could not be used")
}

func TestWrongOptionsAreNamed(t *testing.T) {
	c := newTalk(t)
	for _, tc := range []struct {
		options anthropic.Options
		problem model.Problem
		words   string
	}{
		{anthropic.Options{Name: sonnet}, model.BadKey, "no API key"},
		{anthropic.Options{Name: sonnet, APIKey: "sk-a\nb"}, model.BadKey, "stray character"},
		{anthropic.Options{Name: sonnet, APIKey: "sk-wrong"}, model.BadKey, "refused the API key"},
		{anthropic.Options{Name: "claude-sonet", APIKey: api.Key}, model.Rejected, `no model called "claude-sonet"`},
		{anthropic.Options{Name: sonnet, APIKey: api.Key, BaseURL: "::"}, model.Rejected, "not a full URL"},
	} {
		c.use(tc.options)
		c.wantFailure(tc.problem, tc.words)
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	c := newTalk(t, done)
	front := httptest.NewServer(http.RedirectHandler(c.server.URL+"/v1/messages", http.StatusTemporaryRedirect))
	defer front.Close()
	c.use(anthropic.Options{Name: sonnet, APIKey: api.Key, BaseURL: front.URL})
	c.wantFailure(model.Rejected, "redirects")
	if n := len(c.server.Requests()) + len(c.server.Rejections()); n > 0 {
		t.Errorf("the other address got %d requests", n)
	}
}

func TestServerThatIsNotTheAPIIsNamedAsSuch(t *testing.T) {
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>Sign in</html>") })
	portal, selfSigned := httptest.NewServer(page), httptest.NewUnstartedServer(page)
	defer portal.Close()
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()

	c := newTalk(t)
	for url, words := range map[string]string{portal.URL: "did not answer as the Anthropic API", selfSigned.URL: "certificate"} {
		c.use(anthropic.Options{Name: sonnet, APIKey: api.Key, BaseURL: url})
		c.wantFailure(model.Unreachable, words)
	}
}
