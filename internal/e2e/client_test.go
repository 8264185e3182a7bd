package e2e

import (
	"encoding/json"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client is the Go SDK's, at a server that it has started.
type client struct {
	t       *testing.T
	cmd     *exec.Cmd
	session *mcp.ClientSession
}

func dial(t *testing.T, cmd *exec.Cmd) *client { return dialWith(t, cmd, nil) }

func dialWith(t *testing.T, cmd *exec.Cmd, options *mcp.ClientOptions) *client {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "Editor"}, options).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &client{t, cmd, session}
}

// server returns the program's command as an MCP server.
func (p *program) server(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, append([]string{"mcp"}, args...)...)
	cmd.Env, cmd.Stderr = p.env, &p.stderr
	return cmd
}

// serve starts one, which has to end cleanly with the test.
func (p *program) serve(args ...string) *client {
	c := dial(p.t, p.server(args...))
	p.t.Cleanup(func() {
		if err := c.session.Close(); err != nil {
			p.t.Errorf("the server did not end with its input: %v\n%s", err, p.stderr.String())
		}
	})
	return c
}

// begin makes a call in the background. Its result is nil if the server has gone.
func (c *client) begin(tool, input string) <-chan *mcp.CallToolResult {
	done := make(chan *mcp.CallToolResult, 1)
	go func() {
		result, _ := c.session.CallTool(c.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(input)})
		done <- result
	}()
	return done
}

func textOf(result *mcp.CallToolResult) (text string) {
	if result == nil {
		return "the server has gone"
	}
	for _, content := range result.Content {
		if part, ok := content.(*mcp.TextContent); ok {
			text += part.Text + "\n"
		}
	}
	return text
}

// call makes a call that has to succeed, and returns its text.
func (c *client) call(tool, input string) string {
	c.t.Helper()
	result := <-c.begin(tool, input)
	if result == nil || result.IsError {
		c.t.Fatalf("%s %s: %.1000s", tool, input, textOf(result))
	}
	return textOf(result)
}

// pick returns the group of a pattern in a result.
func (c *client) pick(text, pattern string) string {
	c.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		c.t.Fatalf("%q is not in: %.2000s", pattern, text)
	}
	return found[1]
}

// browserToolsSize returns the characters of the browser's tools in a server's list.
func browserToolsSize(c *client) int {
	list, err := c.session.ListTools(c.t.Context(), nil)
	must(c.t, err)
	encoded, err := json.Marshal(slices.DeleteFunc(list.Tools, func(tool *mcp.Tool) bool {
		return !strings.HasPrefix(tool.Name, "browser_") && !strings.HasPrefix(tool.Name, "fetch_")
	}))
	must(c.t, err)
	return len(encoded)
}
