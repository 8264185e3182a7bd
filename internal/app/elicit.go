package app

import (
	"context"
	"strings"
	"sync"

	"chaperone/agent"
	"chaperone/agent/bridge"
	"chaperone/agent/tool"
	"chaperone/internal/plain"
)

// callAndAsk answers a call under --confirm elicit. It has the run to itself, so
// every request that comes up meanwhile is about this call.
func (s *servedRuns) callAndAsk(ctx context.Context, client string, call tool.Call, ask bridge.Ask) tool.Result {
	select {
	case s.askingSlot <- struct{}{}:
		defer func() { <-s.askingSlot }()
	case <-ctx.Done():
		return notDone(call, context.Cause(ctx))
	}
	run, turn, err := s.submit(ctx, client, call)
	if err != nil {
		return notDone(call, err)
	}
	var relaying sync.WaitGroup
	defer relaying.Wait()
	ended := make(chan struct{})
	defer close(ended)
	relaying.Go(func() { run.relay(ctx, ended, client, ask) })
	return s.result(turn)
}

// relay puts the run's requests to the client, and withdraws each when the run does.
// It returns once the call has ended and none is open: a page's request can come as the call ends.
func (r *Run) relay(ctx context.Context, ended <-chan struct{}, client string, ask bridge.Ask) {
	var asking sync.WaitGroup
	defer asking.Wait()
	open, withdraw := "", func() {}
	defer func() { withdraw() }()
	for {
		if request, pending := r.Pending(); request.ID != open {
			withdraw()
			asking.Wait()
			if open = request.ID; pending {
				question, cancel := context.WithCancel(ctx)
				withdraw = cancel
				asking.Go(func() {
					defer cancel()
					if reply := ask(question, r.Elicitation(client, request)); question.Err() == nil {
						r.Answer(answerOf(request, client, reply))
					}
				})
			}
		}
		idle := ended
		if open != "" {
			idle = nil
		}
		select {
		case <-r.changed:
		case <-idle:
			return
		case <-ctx.Done():
			return
		}
	}
}

// Elicitation returns the message that puts a request to an MCP client's user.
func (r *Run) Elicitation(client string, request agent.Request) string {
	lines := r.Lines(request)
	if request.Kind == agent.AskCalls || request.Kind == agent.AskPlan {
		lines = append([]string{client + " asks Chaperone for this. Accept to approve it."}, lines...)
	}
	for i, line := range lines { // with the gutter, no foreign text can pass for a line of ours
		lines[i] = strings.ReplaceAll(plain.Text(strings.TrimSpace(line)), "\n", "\n  | ")
	}
	return strings.Join(lines, "\n")
}

func answerOf(request agent.Request, client string, reply bridge.Reply) agent.Answer {
	switch {
	case reply.Approved && request.Kind == agent.AskPlan: // its Text would go to the agent
		return agent.Answer{ID: request.ID, Choice: agent.Yes}
	case reply.Approved:
		return agent.Answer{ID: request.ID, Choice: agent.Yes, Text: "answered in " + client}
	case reply.Declined:
		return agent.Answer{ID: request.ID, Choice: agent.No, Text: reply.Reason}
	}
	return agent.Answer{ID: request.ID, Choice: agent.No, By: "--confirm " + string(Elicit), Text: "the question came back with no answer from the user"}
}
