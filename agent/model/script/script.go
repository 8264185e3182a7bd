// Package script is a model that plays back fixed turns. It needs no key and
// sends nothing anywhere, which suits demos and tests.
package script

import (
	"context"
	"fmt"
	"slices"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// A Turn is one reply. A Turn with no calls ends the task, and Say is its answer.
type Turn struct {
	Say string
	// Calls need no IDs; the Model gives them theirs.
	Calls []tool.Call
}

// A Model plays its turns in order, whatever became of their calls. It keeps
// no state, so any number of conversations may use it at once.
type Model struct {
	turns []Turn
}

// New returns a model that plays the given turns.
func New(turns ...Turn) *Model { return &Model{turns: slices.Clone(turns)} }

// Info names the model "script", with no recipient.
func (*Model) Info() model.Info { return model.Info{Name: "script"} }

// Respond returns the first turn that the conversation does not yet hold.
// After the last one it answers that the script has ended.
func (m *Model) Respond(ctx context.Context, req model.Request) (model.Reply, error) {
	if err := ctx.Err(); err != nil {
		return model.Reply{}, err
	}
	played := 0
	for _, message := range req.Messages {
		if message.Role == model.Assistant {
			played++
		}
	}
	turn := Turn{Say: "The script has ended."}
	if played < len(m.turns) {
		turn = m.turns[played]
	}
	if req.OnText != nil && turn.Say != "" {
		req.OnText(turn.Say)
	}
	reply := model.Reply{Message: model.Message{Role: model.Assistant, Text: turn.Say}, Stop: model.Done}
	for i, call := range turn.Calls {
		call.ID, call.Args = fmt.Sprintf("script_%d_%d", played+1, i+1), slices.Clone(call.Args)
		reply.Message.Calls = append(reply.Message.Calls, call)
		reply.Stop = model.ToolUse
	}
	return reply, nil
}
