// Package bridge speaks the Model Context Protocol in both directions: a Server
// offers tools to another agent, and Attach brings in those of other servers.
package bridge

import (
	"cmp"
	"context"
	"io"
	"sync"
	"time"

	"chaperone/agent/tool"
	"chaperone/internal/plain"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Server offers tools to one MCP client.
type Server struct {
	Name, Version string
	// Instructions tell the client's model how to use the tools.
	Instructions string
	Specs        []tool.Spec
	// Call answers a call, usually by submitting it to a run. It is called
	// concurrently, with the name that the client gives itself, and its context
	// is done when the client cancels the call or leaves.
	Call func(ctx context.Context, client string, call tool.Call) tool.Result
	// Converse, if set, takes the place of Call, and may put questions to the
	// client's user. It runs once for a call, however many requests the answers
	// take. A client that cannot elicit has all its calls refused.
	Converse func(ctx context.Context, client string, call tool.Call, ask Ask) tool.Result
	// Waiting, if set, says what calls are waiting for, or "" if for nothing. It is
	// sent each second as progress, and is called concurrently.
	Waiting func() string
}

// Serve speaks MCP over a pair of streams until the client leaves or the context is done.
func (s Server) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	// The SDK waits for calls under way before it ends, and a card may wait for
	// minutes, so they are cancelled here as soon as the client has gone.
	calls, leave := context.WithCancel(ctx)
	defer leave()
	server := mcp.NewServer(&mcp.Implementation{Name: s.Name, Version: s.Version}, &mcp.ServerOptions{Instructions: s.Instructions})
	asking := &exchanges{ctx: calls, converse: s.Converse, parked: map[string]*exchange{}}
	for _, spec := range s.Specs {
		server.AddTool(describe(spec), func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(calls, cancel)()
			defer s.report(ctx, request)()
			call := tool.Call{Name: spec.Name, Args: request.Params.Arguments}
			if s.Converse != nil {
				return asking.answer(ctx, request, call), nil
			}
			return encode(s.Call(ctx, clientName(request), call)), nil
		})
	}
	err := server.Run(ctx, &mcp.IOTransport{Reader: watchedReader{in, leave}, Writer: out})
	if calls.Err() != nil {
		return ctx.Err() // whatever failed after the client had left is no fault
	}
	return err
}

type watchedReader struct {
	io.ReadCloser
	ended func()
}

func (r watchedReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err != nil {
		r.ended()
	}
	return n, err
}

func describe(spec tool.Spec) *mcp.Tool {
	return &mcp.Tool{
		Name: spec.Name, Description: spec.Description, InputSchema: spec.Schema(),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: spec.LookOnly}, // any other counts as destructive by default
	}
}

func clientName(request *mcp.CallToolRequest) string {
	var name string
	if info := request.ClientInfo(); info != nil {
		name = cmp.Or(info.Title, info.Name)
	}
	return cmp.Or(plain.Clip(plain.Line(name), 60), "an unnamed MCP client")
}

func encode(result tool.Result) *mcp.CallToolResult {
	content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
	if result.Frame != nil {
		content = append(content, &mcp.ImageContent{Data: result.Frame.JPEG, MIMEType: "image/jpeg"})
	}
	return &mcp.CallToolResult{Content: content, IsError: result.IsError}
}

// report sends progress while the user is waited for, which keeps some clients
// from giving up. None is sent once stop has returned.
func (s Server) report(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil || s.Waiting == nil {
		return func() {}
	}
	stopped := make(chan struct{})
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for seconds, tick := 1.0, time.Tick(time.Second); ; seconds++ {
			select {
			case <-tick:
			case <-stopped:
				return
			}
			if message := s.Waiting(); message != "" {
				// A client that has gone is noticed elsewhere.
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: seconds, Message: message})
			}
		}
	})
	return func() {
		close(stopped)
		reporting.Wait()
	}
}
