package bridge_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/agent/bridge"
	"chaperone/agent/tool"
)

// An asker serves tools that ask twice, and act only on two approvals.
type asker struct {
	*mcp.ClientSession
	begun, acted atomic.Int32
}

func newAsker(t *testing.T, version string, opts *mcp.ClientOptions) *asker {
	t.Helper()
	a := &asker{}
	server := bridge.Server{Name: "test", Specs: []tool.Spec{{Name: "press"}, {Name: "other"}}, Waiting: func() string { return "Waiting." }}
	server.Converse = func(ctx context.Context, _ string, _ tool.Call, ask bridge.Ask) tool.Result {
		a.begun.Add(1)
		for _, question := range []string{"Consent?", "Press?"} {
			if reply := ask(ctx, question); !reply.Approved {
				return tool.Result{Text: fmt.Sprintf("%+v", reply), IsError: true}
			}
		}
		a.acted.Add(1)
		return tool.Result{Text: "Pressed."}
	}
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go func() { _ = server.Serve(t.Context(), serverIn, serverOut) }()
	var err error
	a.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "Editor"}, opts).
		Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func (a *asker) want(t *testing.T, params mcp.CallToolParams, text string) *mcp.CallToolResult {
	t.Helper()
	result, err := a.CallTool(t.Context(), &params)
	if err != nil {
		t.Fatal(err)
	}
	var got string
	if result.NeedsInput() {
		got = result.InputRequests["approval"].(*mcp.ElicitParams).Message
	} else {
		got = result.Content[0].(*mcp.TextContent).Text
	}
	if !strings.Contains(got, text) {
		t.Fatalf("got %q, want %q", got, text)
	}
	return result
}

func TestOnlyAPlainAcceptApprovesAndTheCallRunsOnce(t *testing.T) {
	for _, version := range []string{"", "2025-11-25", "2025-06-18"} {
		for want, answer := range map[string]mcp.ElicitResult{
			"Pressed.":                   {Action: "accept"},
			"Declined:true Reason:}":     {Action: "decline"},
			"Declined:true Reason:Later": {Action: "accept", Content: map[string]any{"reason": " Later"}},
			"Declined:false":             {Action: "cancel"},
			"Approved:false":             {Action: "yes"},
		} {
			a := newAsker(t, version, &mcp.ClientOptions{
				ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return new(answer), nil },
			})
			result := a.want(t, mcp.CallToolParams{Name: "press"}, want)
			if a.begun.Load() != 1 || result.IsError != (a.acted.Load() == 0) {
				t.Errorf("%q, %+v: begun %d times, acted %d", version, answer, a.begun.Load(), a.acted.Load())
			}
		}
	}
}

func TestClientThatCannotElicitIsRefused(t *testing.T) {
	onlyURL := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}}
	for _, version := range []string{"", "2025-11-25", "2024-11-05"} {
		for _, opts := range []*mcp.ClientOptions{nil, onlyURL} {
			a := newAsker(t, version, opts)
			if !a.want(t, mcp.CallToolParams{Name: "press"}, "--confirm window").IsError || a.begun.Load() > 0 {
				t.Errorf("%q: the call was not refused", version)
			}
		}
	}
}

func TestAnswerCountsOnceAndOnlyForTheCallThatWasShown(t *testing.T) {
	a := newAsker(t, "", &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{}},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	const refused = "not to an open question"
	yes := func(name string, x int, state string) mcp.CallToolParams {
		return mcp.CallToolParams{
			Name: name, Arguments: map[string]int{"x": x}, RequestState: state,
			InputResponses: mcp.InputResponseMap{"approval": &mcp.ElicitResult{Action: "accept"}},
		}
	}
	// An answer that comes before its question is none.
	ask := func() string { return a.want(t, yes("press", 1, ""), "Consent?").RequestState }

	a.want(t, yes("press", 1, ask()+"A"), refused)
	a.want(t, yes("press", 2, ask()), refused)
	a.want(t, yes("other", 1, ask()), refused)
	unanswered := yes("press", 1, ask())
	unanswered.InputResponses = nil
	a.want(t, unanswered, "Approved:false")

	abandoned, first := ask(), ask()
	a.want(t, yes("press", 1, abandoned), refused)
	second := a.want(t, yes("press", 1, first), "Press?").RequestState
	a.want(t, yes("press", 1, first), refused)
	if a.acted.Load() > 0 {
		t.Fatal("it acted with no answer")
	}
	a.want(t, yes("press", 1, second), "Pressed.")
	a.want(t, yes("press", 1, second), refused)
	if n := a.acted.Load(); n != 1 {
		t.Errorf("it acted %d times", n)
	}
}

func TestProgressComesWhileAQuestionWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reports atomic.Int32
		a := newAsker(t, "2025-11-25", &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { reports.Add(1) },
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				time.Sleep(5500 * time.Millisecond)
				return &mcp.ElicitResult{Action: "decline"}, nil
			},
		})
		a.want(t, mcp.CallToolParams{Name: "press", Meta: mcp.Meta{"progressToken": 7}}, "Declined:true")
		time.Sleep(time.Minute)
		if n := reports.Load(); n != 5 {
			t.Errorf("%d reports in five seconds and after", n)
		}
	})
}
