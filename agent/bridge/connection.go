package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/internal/blocking"
	"chaperone/internal/plain"
)

const (
	maxTools = 200
	// farewell is how long a server has to end by itself.
	farewell = time.Second
)

// A connection leads to one attached server. It is not safe for concurrent use.
//
// The SDK ignores its context while it writes to a server that has stopped reading,
// so each use goes through [blocking.Call]. Closing the connection ends what is left.
type connection struct {
	source  Source
	session *mcp.ClientSession // nil once hung up
	child   *child             // nil for a URL
}

func (l *connection) String() string { return "the MCP server " + quote(l.source.Name) }

// olderProtocol begins with initialize. The later one begins with server/discover, at which many servers exit or fall silent.
const olderProtocol = "2025-11-25"

// dial tries the latest protocol only with a server that says that it refuses the older.
func (l *connection) dial(ctx context.Context) error {
	err := l.dialWith(ctx, olderProtocol)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && !isTransportCode(refusal.Code) || err != nil && l.source.URL != "" && ctx.Err() == nil {
		l.hangUp()
		return l.dialWith(ctx, "")
	}
	return err
}

func (l *connection) dialWith(ctx context.Context, protocol string) (err error) {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: l.source.URL, DisableStandaloneSSE: true}
	if l.source.URL == "" {
		if l.child, err = startChild(l.source); err != nil {
			return err
		}
		transport = &mcp.IOTransport{Reader: l.child.output, Writer: l.child.input}
	}
	// With no capabilities and no second round, a server can ask nothing of us, and is sent each call once.
	client := mcp.NewClient(&mcp.Implementation{Name: "chaperone", Version: "1"}, &mcp.ClientOptions{
		Capabilities: &mcp.ClientCapabilities{}, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	l.session, err = blocking.Call(ctx, func() (*mcp.ClientSession, error) {
		return client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	})
	return err
}

// list starts the server. Its error may hold the server's last words, and so is for the user only.
func (l *connection) list(ctx context.Context) (offers []*mcp.Tool, err error) {
	if err = l.dial(ctx); err == nil {
		session := l.session
		offers, err = blocking.Call(ctx, func() ([]*mcp.Tool, error) { return offersOf(ctx, session) })
	}
	if err == nil {
		return offers, nil
	}
	reason, child := l.explain(err), l.child
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		reason = "it gave no answer in time"
	}
	if l.hangUp(); child != nil && child.stderr.String() != "" {
		reason += "; its last words were: " + child.stderr.String()
	}
	return nil, errors.New(reason)
}

func offersOf(ctx context.Context, session *mcp.ClientSession) (offers []*mcp.Tool, _ error) {
	for t, err := range session.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if len(offers) == maxTools {
			return nil, fmt.Errorf("it has over %d tools", maxTools)
		}
		if t != nil {
			offers = append(offers, t)
		}
	}
	return offers, nil
}

func (l *connection) call(parent context.Context, name string, args arguments) (*mcp.CallToolResult, error) {
	limit := cmp.Or(l.source.Timeout, time.Minute)
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	if l.child != nil && l.child.ended() {
		l.hangUp()
	}
	if l.session == nil {
		if l.dial(ctx) != nil {
			l.hangUp()
			return nil, fmt.Errorf("%s has ended and did not start again; go on without it", l)
		}
	}
	session := l.session
	reply, err := blocking.Call(ctx, func() (*mcp.CallToolResult, error) {
		return session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	})
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err == nil && reply.NeedsInput():
		return nil, fmt.Errorf("%s wants to ask a question, which Chaperone does not pass on", l)
	case err == nil:
		return reply, nil
	case parent.Err() != nil:
		return nil, parent.Err()
	case refused && !isTransportCode(refusal.Code):
		return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: refusal.Message}}}, nil
	}
	what := "broke off"
	if ctx.Err() != nil {
		what = fmt.Sprintf("gave no answer in %g s", limit.Seconds())
	}
	l.hangUp()
	return nil, fmt.Errorf("%s %s, so the call may or may not have been done; the next call starts it afresh", l, what)
}

// isTransportCode knows the errors that the SDK makes up itself, when a connection fails.
func isTransportCode(code int64) bool { return code >= -32005 && code <= -32003 }

// explain leaves out the URL, which may hold a token.
func (l *connection) explain(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	text := err.Error()
	if address, bad := url.Parse(l.source.URL); bad == nil && address.Host != "" {
		text = strings.ReplaceAll(text, l.source.URL, address.Host)
	} else if l.child != nil && (errors.Is(err, mcp.ErrConnectionClosed) || l.child.ended()) {
		text = "it ended, or wrote something that is not MCP"
	}
	return plain.Line(plain.Clip(text, 300))
}

func (l *connection) hangUp() {
	if l.child != nil {
		l.child.end()
	}
	if session := l.session; session != nil {
		ctx, cancel := context.WithTimeout(context.Background(), farewell)
		defer cancel()
		_, _ = blocking.Call(ctx, func() (struct{}, error) { return struct{}{}, session.Close() }) // nothing more can be done for it
	}
	l.session, l.child = nil, nil
}
