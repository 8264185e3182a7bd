package model_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chaperone/agent/model"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/openaitest"
)

type fault = modeltest.Fault

var hello = model.Request{Messages: []model.Message{{Role: model.User, Text: "Hello."}}}

func wantFailure(t *testing.T, err error, problem model.Problem, words string) {
	t.Helper()
	failure, ok := errors.AsType[*model.Error](err)
	if !ok || failure.Problem != problem || failure.Remedy == "" || !strings.Contains(err.Error(), words) {
		t.Errorf("got %#v, want %s with %q", err, problem, words)
	} else if all := fmt.Sprint(failure, failure.Err); strings.Contains(all, "test-only") || strings.ContainsAny(all, "\x1b\n") {
		t.Errorf("the error holds the key, or is not plain: %q", all)
	}
}

func TestEachFailureIsPlainAndHasARemedy(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		for _, c := range []struct {
			fault   fault
			problem model.Problem
			words   string
		}{
			{fault{MidStream: true, Cut: true}, model.Unreachable, "broke before"},
			{fault{MidStream: true}, model.Unreachable, "broke before"},
			{fault{MidStream: true, Message: "Oops."}, model.Overloaded, "has a fault"},
			{fault{Status: 503, RetryAfter: "3600"}, model.Overloaded, "Wait 60 minutes"},
			{fault{Status: 429, RetryAfter: "30"}, model.RateLimited, "Wait 30 seconds"},
			{openaitest.NoCredit, model.NoCredit, "out of credit"},
			{openaitest.KeyRefused, model.BadKey, "API key"},
			{openaitest.TooLong, model.Rejected, "too large"},
			{fault{Status: 404}, model.Rejected, "no model called"},
			{fault{Status: 400, Message: "Odd\n\x1b[2J " + api.Key}, model.Rejected, "rejected the request. It says: Odd"},
		} {
			failing := does(click, at(1))
			failing.Fault = c.fault
			m := connect(api, api.Serve(t, says(failing)), 0)
			_, err := m.Respond(t.Context(), hello)
			wantFailure(t, err, c.problem, c.words)
			if errors.Is(err, model.ErrTooLarge) != (c.fault == openaitest.TooLong) {
				t.Errorf("%v is taken for too large, or should be", err)
			}
			if _, err := m.Respond(t.Context(), hello); err != nil {
				t.Errorf("after %+v: %v", c.fault, err)
			}
		}
	})
}

func TestBriefOutageIsRetriedTwiceAndNoMore(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		down := reply{Fault: fault{Status: 503, RetryAfter: "0"}}
		m := connect(api, api.Serve(t, says(down, down, down, down, down)), 0)
		_, err := m.Respond(t.Context(), hello)
		wantFailure(t, err, model.Overloaded, "try again")
		if _, err := m.Respond(t.Context(), hello); err != nil {
			t.Error(err)
		}
	})
}

func TestStalledReplyEndsBySilenceOrStop(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		url := api.Serve(t, func(request) reply { return reply{Text: "Part", Fault: fault{Stall: true, MidStream: true}} })
		_, err := connect(api, url, 200*time.Millisecond).Respond(t.Context(), hello)
		wantFailure(t, err, model.Slow, "sent nothing for 200ms")

		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		request := hello
		request.OnText = func(string) { stop() }
		if _, err := connect(api, url, 0).Respond(ctx, request); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestRedirectsAreNotFollowedAndOtherServersAreNamed(t *testing.T) {
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		var reached atomic.Bool
		portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			reached.Store(true)
			_, _ = io.WriteString(w, "<html>Sign in</html>")
		}))
		defer portal.Close()
		front := httptest.NewServer(http.RedirectHandler(portal.URL, http.StatusTemporaryRedirect))
		defer front.Close()
		try := func(url string, problem model.Problem, words string) {
			_, err := connect(api, url, 0).Respond(t.Context(), hello)
			wantFailure(t, err, problem, words)
			_, err = connect(api, url, 0).Models(t.Context())
			wantFailure(t, err, problem, words)
		}
		if try(front.URL, model.Rejected, "redirects"); reached.Load() {
			t.Error("the redirect was followed")
		}
		try(portal.URL, model.Unreachable, "did not answer as")
	})
}

func TestAmbientVariablesAreIgnored(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the variable's address was used") }))
	defer other.Close()
	for _, prefix := range []string{"OPENAI_", "ANTHROPIC_"} {
		for name, value := range map[string]string{
			"API_KEY": "ambient", "AUTH_TOKEN": "ambient", "ORG_ID": "ambient", "BASE_URL": other.URL, "CUSTOM_HEADERS": "Authorization: ambient",
		} {
			t.Setenv(prefix+name, value)
		}
	}
	for _, api := range modeltest.APIs {
		if _, err := connect(api, api.Serve(t, says()), 0).Respond(t.Context(), hello); err != nil {
			t.Error(err)
		}
	}
}
