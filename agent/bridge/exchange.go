package bridge

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/agent/tool"
)

const (
	// From this version on a question is the result of a request, and the client
	// sends the call again with the answer.
	roundTrips = "2026-07-28"
	questionID = "approval"
)

// An exchange is one call that may ask questions. It can span several requests.
type exchange struct {
	call      tool.Call
	cancel    context.CancelCauseFunc
	questions chan question
	result    chan tool.Result
	// open is the question that the client holds.
	open question
}

// exchanges answers a Server's calls when it has Converse.
type exchanges struct {
	ctx      context.Context // lasts while the client is there
	converse func(context.Context, string, tool.Call, Ask) tool.Result

	mu sync.Mutex
	// parked wait for the client to come back. Their states are random and good
	// for one use, and all that they stand for stays here.
	parked map[string]*exchange
}

func (x *exchanges) answer(ctx context.Context, request *mcp.CallToolRequest, call tool.Call) *mcp.CallToolResult {
	if !canElicit(request) {
		return refuse(call, "this client cannot put Chaperone's questions to the user (it has no form elicitation); "+
			"they must start the server with --confirm window")
	}
	state := request.Params.RequestState
	if state == "" {
		x.abandonParked()
		return x.await(ctx, request, x.begin(clientName(request), call))
	}
	e := x.resume(state, call)
	if e == nil {
		return refuse(call, "that answer is not to an open question about this call; send the call afresh")
	}
	result, _ := request.Params.InputResponses[questionID].(*mcp.ElicitResult)
	e.open.reply <- replyOf(result)
	return x.await(ctx, request, e)
}

func (x *exchanges) begin(client string, call tool.Call) *exchange {
	ctx, cancel := context.WithCancelCause(x.ctx)
	e := &exchange{call: call, cancel: cancel, questions: make(chan question), result: make(chan tool.Result, 1)}
	go func() {
		defer cancel(nil)
		e.result <- x.converse(ctx, client, call, e.ask)
	}()
	return e
}

func (e *exchange) ask(ctx context.Context, message string) Reply {
	q := question{ctx, message, make(chan Reply, 1)}
	select {
	case e.questions <- q:
	case <-ctx.Done():
	}
	select {
	case reply := <-q.reply:
		return reply
	case <-ctx.Done():
		return Reply{}
	}
}

// await returns the call's result, or its next question.
func (x *exchanges) await(ctx context.Context, request *mcp.CallToolRequest, e *exchange) *mcp.CallToolResult {
	for {
		select {
		case result := <-e.result:
			return encode(result)
		case <-ctx.Done():
			e.cancel(nil)
			return encode(<-e.result)
		case e.open = <-e.questions:
		}
		if request.ProtocolVersion() >= roundTrips {
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{questionID: e.open.form()}, RequestState: x.park(e)}
		}
		e.open.elicit(ctx, request.Session)
	}
}

func (x *exchanges) park(e *exchange) (state string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	state = rand.Text()
	x.parked[state] = e
	return state
}

// resume returns nil unless the state is open and the call is the one that it was given for.
func (x *exchanges) resume(state string, call tool.Call) *exchange {
	x.mu.Lock()
	defer x.mu.Unlock()
	e := x.parked[state]
	delete(x.parked, state)
	if e != nil && !sameCall(e.call, call) {
		e.cancel(errors.New("the client answered for another call"))
		return nil
	}
	return e
}

// abandonParked takes a new call to mean that the client has given up on a
// question, since between requests it has nothing to cancel.
func (x *exchanges) abandonParked() {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, e := range x.parked {
		e.cancel(errors.New("the client went on to another call"))
	}
	clear(x.parked)
}

func sameCall(a, b tool.Call) bool {
	anyObject := tool.Spec{InputSchema: json.RawMessage("{}")}
	first, _ := anyObject.Normalize(a.Args) // nil if they are no object
	second, _ := anyObject.Normalize(b.Args)
	return a.Name == b.Name && bytes.Equal(first, second)
}

func refuse(call tool.Call, reason string) *mcp.CallToolResult {
	return encode(tool.Result{Text: "Not done: " + call.Name + ": " + reason + ".", IsError: true})
}
