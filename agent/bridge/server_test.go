package bridge_test

import (
	"context"
	"io"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/agent/bridge"
	"chaperone/agent/tool"
)

// connect serves two tools, and returns the client, its end of the stream and the server's outcome.
func connect(t *testing.T, version string, call func(context.Context, string, tool.Call) tool.Result) (*mcp.ClientSession, io.Closer, <-chan error) {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	server := bridge.Server{Name: "test", Call: call, Specs: []tool.Spec{
		{Name: "look", LookOnly: true}, {Name: "press", Params: []tool.Param{{Name: "x", Kind: tool.Integer, Required: true}}},
	}}
	served := make(chan error, 1)
	go func() { served <- server.Serve(t.Context(), serverIn, serverOut) }()
	client, err := mcp.NewClient(&mcp.Implementation{Name: "Ed\x1bitor"}, nil).
		Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client, clientOut, served
}

func TestToolsAndResultsCrossOnNewAndOldProtocols(t *testing.T) {
	for _, version := range []string{"", "2025-06-18", "2024-11-05"} {
		client, _, _ := connect(t, version, func(_ context.Context, client string, call tool.Call) tool.Result {
			return tool.Result{Text: client + " " + call.Name + string(call.Args), Frame: &tool.Frame{JPEG: []byte{1, 2}}, IsError: true}
		})
		list, err := client.ListTools(t.Context(), nil)
		if err != nil || len(list.Tools) != 2 {
			t.Fatalf("%v, %v", list, err)
		}
		if look, press := list.Tools[0].Annotations, list.Tools[1].Annotations; !look.ReadOnlyHint || press.ReadOnlyHint || press.DestructiveHint != nil {
			t.Errorf("annotations: %+v, %+v", look, press)
		}
		// Arguments are the agent's to judge, so that a bad call is recorded too.
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: "press", Arguments: map[string]string{"x": "4"}})
		if err != nil {
			t.Fatal(err)
		}
		text, picture := result.Content[0].(*mcp.TextContent), result.Content[1].(*mcp.ImageContent)
		if text.Text != `Ed‹U+001B›itor press{"x":"4"}` || len(picture.Data) != 2 || !result.IsError {
			t.Errorf("version %q: %q, %v", version, text.Text, picture.Data)
		}
	}
}

func TestWaitingCallEndsWhenTheClientCancelsOrLeaves(t *testing.T) {
	began, ended := make(chan bool), make(chan bool)
	client, stream, served := connect(t, "", func(ctx context.Context, _ string, _ tool.Call) tool.Result {
		began <- true
		<-ctx.Done()
		ended <- true
		return tool.Result{}
	})
	ctx, cancel := context.WithCancel(t.Context())
	go func() { _, _ = client.CallTool(ctx, &mcp.CallToolParams{Name: "look"}) }()
	<-began
	cancel()
	<-ended

	go func() { _, _ = client.CallTool(t.Context(), &mcp.CallToolParams{Name: "look"}) }()
	<-began
	stream.Close()
	<-ended
	if err := <-served; err != nil {
		t.Errorf("a client that leaves is no failure: %v", err)
	}
}
