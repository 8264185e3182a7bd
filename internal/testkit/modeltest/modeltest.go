// Package modeltest puts one face on the stand-ins for all three APIs, so that
// the same test can run against each adapter.
package modeltest

import (
	"fmt"
	"testing"

	"chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/openaitest"
)

// Requests and replies have the simpler API's form, with calls in our own names.
type (
	// Request is what the model reads.
	Request = openaitest.Request
	// Reply is what it says.
	Reply = openaitest.Reply
	// Call is one of its calls.
	Call = openaitest.Call
	// Fault is a failure of the service.
	Fault = openaitest.Fault
)

// An API is a provider as the settings name it.
type API struct {
	Provider, Model, Key string
	// Variable holds the Key for the program.
	Variable string
}

// APIs lists them all. The chat server takes no key.
var APIs = []API{
	{"anthropic", "claude-sonnet-5-5", anthropictest.Key, "ANTHROPIC_API_KEY"},
	{"openai", "gpt-6.2-sol", openaitest.Key, "OPENAI_API_KEY"},
	{"chat", "local-vision", "", ""},
}

// Each runs a test for every API, in parallel.
func Each(t *testing.T, test func(*testing.T, API)) {
	for _, api := range APIs {
		t.Run(api.Provider, func(t *testing.T) {
			t.Parallel()
			test(t, api)
		})
	}
}

// Serve starts the API's stand-in and returns its base URL. The test fails if a
// request breaks one of the API's rules.
func (a API) Serve(t *testing.T, answer func(Request) Reply) (url string) {
	var rejections func() []string
	if a.Provider == "anthropic" {
		server := anthropictest.NewFunc(t, func(r anthropictest.Request) anthropictest.Reply { return toAnthropic(answer(fromAnthropic(r))) })
		url, rejections = server.URL, server.Rejections
	} else {
		server := openaitest.New(t, openaitest.Options{Keyless: a.Key == ""}, answer)
		url, rejections = server.URL, server.Rejections
	}
	t.Cleanup(func() {
		if all := rejections(); len(all) > 0 {
			t.Errorf("the server rejected requests: %q", all)
		}
	})
	return url
}

// Does returns a reply that thinks, and makes calls given as pairs of a name and arguments.
func Does(pairs ...string) Reply {
	reply := Reply{Thinking: fmt.Sprintf("I think of %d calls, one after another.", len(pairs)/2)}
	for i := 0; i < len(pairs); i += 2 {
		reply.Calls = append(reply.Calls, Call{Name: pairs[i], Arguments: pairs[i+1]})
	}
	return reply
}
