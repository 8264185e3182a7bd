// Package demo holds the scripted runs that need no key and no network.
package demo

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// A move is one step of a demo.
type move struct {
	id, tool, intent string
	// label names the move in the closing answer, if it was left out.
	label string
	// needs is a move without which this one makes no sense.
	needs string
	args  arguments
	find  *tool.Locator
	// path is in the practice window's logical pixels.
	path []image.Point
}

type arguments struct {
	StartX *int   `json:"start_x,omitempty"`
	StartY *int   `json:"start_y,omitempty"`
	X      *int   `json:"x,omitempty"`
	Y      *int   `json:"y,omitempty"`
	Text   string `json:"text,omitempty"`
	URL    string `json:"url,omitempty"`
	Value  string `json:"value,omitempty"`

	Goal  string   `json:"goal,omitempty"`
	Steps []string `json:"steps,omitempty"`
	Sites []string `json:"sites,omitempty"`
}

// A script is a model that makes fixed moves. Unlike a script file, it leaves
// out what a decline has made pointless, and its answer says what really happened.
type script struct {
	moves []move
	// aim, if set, completes a move's arguments when its turn comes.
	aim func(context.Context, *move) error
	// outcome asks the window or the shop what came of it.
	outcome func(ctx context.Context, done map[string]bool) string
}

// Name is the model's in a demo's record.
const Name = "scripted demo"

func (*script) Info() model.Info { return model.Info{Name: Name} }

func (s *script) Respond(ctx context.Context, request model.Request) (model.Reply, error) {
	tried, done := map[string]bool{}, map[string]bool{}
	for _, message := range request.Messages {
		for _, result := range message.Results {
			tried[result.Call.ID], done[result.Call.ID] = true, !result.IsError
			if result.IsError && result.Call.ID == s.moves[0].id {
				// The first move asks nobody, so only the machine can have failed it.
				return model.Reply{}, errors.New(result.AuditLine())
			}
		}
	}
	for _, m := range s.moves {
		if tried[m.id] || m.needs != "" && !done[m.needs] {
			continue
		}
		if s.aim != nil {
			if err := s.aim(ctx, &m); err != nil {
				return model.Reply{}, err
			}
		}
		args, err := json.Marshal(m.args)
		call := tool.Call{ID: m.id, Name: m.tool, Args: args, Find: m.find}
		return model.Reply{Stop: model.ToolUse, Message: model.Message{Text: m.intent, Calls: []tool.Call{call}}}, err
	}
	return model.Reply{Stop: model.Done, Message: model.Message{Text: s.answer(ctx, tried, done)}}, nil
}

func (s *script) answer(ctx context.Context, tried, done map[string]bool) string {
	text := s.outcome(ctx, done)
	var left []string
	for _, m := range s.moves {
		if m.label != "" && tried[m.id] && !done[m.id] && !slices.Contains(left, m.label) {
			left = append(left, m.label)
		}
	}
	if len(left) > 0 {
		text += "\nLeft out: " + strings.Join(left, ", ") + "."
	}
	return text + "\n\nThis was a script, not an AI model. A real task is supervised in the same way."
}
