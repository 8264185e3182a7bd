package bridge

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Ask puts a plain text to the client's user, and waits for their Reply or
// for the context. It is valid until the call that it was given for returns.
type Ask func(ctx context.Context, message string) Reply

// A Reply is what a question came to. The zero Reply is no answer at all.
type Reply struct {
	Approved, Declined bool
	// Reason is the user's, for a decline.
	Reason string
}

// The field is there because a decline cannot carry words, and because some
// clients accept a form with no fields unasked.
const replyForm = `{"type": "object", "properties": {"reason": {"type": "string",
	"title": "Reason to decline", "description": "Leave this empty to approve. Anything written here declines, and the agent is told."}}}`

type question struct {
	ctx     context.Context
	message string
	reply   chan Reply // has room for the one reply
}

func (q question) form() *mcp.ElicitParams {
	return &mcp.ElicitParams{Mode: "form", Message: q.message, RequestedSchema: json.RawMessage(replyForm)}
}

func replyOf(result *mcp.ElicitResult) Reply {
	if result == nil || result.Action != "accept" && result.Action != "decline" {
		return Reply{}
	}
	reason, isText := result.Content["reason"].(string)
	if reason = strings.TrimSpace(reason); result.Action == "decline" || reason != "" {
		return Reply{Declined: true, Reason: reason}
	}
	return Reply{Approved: isText || result.Content["reason"] == nil}
}

// elicit asks in the way of the protocols before roundTrips.
func (q question) elicit(ctx context.Context, session *mcp.ServerSession) {
	asking, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(q.ctx, cancel)()
	result, _ := session.Elicit(asking, q.form()) // a failure is no answer
	if ctx.Err() == nil {
		q.reply <- replyOf(result)
	}
}

func canElicit(request *mcp.CallToolRequest) bool {
	offers := request.ClientCapabilities()
	return offers != nil && offers.Elicitation != nil && (offers.Elicitation.Form != nil || offers.Elicitation.URL == nil)
}
