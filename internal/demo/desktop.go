// Package demo holds the scripted runs that need no key and no network.
package demo

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/practice"
)

// DesktopTask is what the desktop demo does.
const DesktopTask = "Book tickets for Ada Lovelace in the practice window"

// A move is one step of the desktop demo.
type move struct {
	id, tool, intent string
	// label names the move in the closing answer.
	label string
	// needs is a move without which this one makes no sense.
	needs string
	text  string
	// path is in the practice window's logical pixels.
	path []image.Point
}

// across returns the point that lies part of the way along a control.
func across(control image.Rectangle, part float64) image.Point {
	return image.Pt(control.Min.X+int(part*float64(control.Dx())), (control.Min.Y+control.Max.Y)/2)
}

var moves = []move{
	{id: "look", tool: "computer_screenshot", intent: "I start with a look at the screen."},
	{
		id: "field", tool: "computer_left_click", label: "the name", path: []image.Point{across(practice.Name, 0.5)},
		intent: "The name comes first, so I click its field.",
	},
	{
		id: "name", tool: "computer_type", label: "the name", needs: "field", text: "Ada Lovelace",
		intent: "Now I fill in the name.",
	},
	{
		id: "newsletter", tool: "computer_left_click", label: "the newsletter", path: []image.Point{across(practice.Newsletter, 0.07)},
		intent: "I will also sign up for the newsletter. You never asked for that, so try Decline.",
	},
	{
		id: "tickets", tool: "computer_left_click_drag", label: "the number of tickets",
		path:   []image.Point{across(practice.Tickets, 0.04), across(practice.Tickets, 0.6)},
		intent: "I drag the slider to choose the number of tickets.",
	},
	{
		id: "book", tool: "computer_left_click", label: "the booking", path: []image.Point{across(practice.Book, 0.5)},
		intent: "The form is ready, so I book.",
	},
}

// Desktop is a scripted model that fills in the practice window. It finds the
// window anew for each move, so the user may move it.
type Desktop struct {
	window *Window
	locate Locator
}

// A Locator returns where the window with a title is, and the screen's transform.
type Locator func(ctx context.Context, title string) (image.Rectangle, *tool.Frame, error)

// NewDesktop returns the demo's model. It opens the window when first asked,
// which is after the consent.
func NewDesktop(window *Window, locate Locator) *Desktop {
	return &Desktop{window: window, locate: locate}
}

// Info implements model.Model.
func (*Desktop) Info() model.Info { return model.Info{Name: "scripted demo"} }

// Respond makes the next move that still makes sense.
func (d *Desktop) Respond(ctx context.Context, request model.Request) (model.Reply, error) {
	if err := d.window.open(ctx); err != nil {
		return model.Reply{}, err
	}
	tried, done := map[string]bool{}, map[string]bool{}
	for _, message := range request.Messages {
		for _, result := range message.Results {
			tried[result.Call.ID], done[result.Call.ID] = true, !result.IsError
		}
	}
	for _, m := range moves {
		if tried[m.id] || m.needs != "" && !done[m.needs] {
			continue
		}
		call, err := d.call(ctx, m)
		return model.Reply{Stop: model.ToolUse, Message: model.Message{Text: m.intent, Calls: []tool.Call{call}}}, err
	}
	return model.Reply{Stop: model.Done, Message: model.Message{Text: d.answer(ctx, done)}}, nil
}

func (d *Desktop) call(ctx context.Context, m move) (tool.Call, error) {
	area, frame, err := d.locate(ctx, practice.Title)
	if err != nil {
		return tool.Call{}, fmt.Errorf("the practice window is gone; run the demo again: %w", err)
	}
	args := struct {
		StartX *int   `json:"start_x,omitempty"`
		StartY *int   `json:"start_y,omitempty"`
		X      *int   `json:"x,omitempty"`
		Y      *int   `json:"y,omitempty"`
		Text   string `json:"text,omitempty"`
	}{Text: m.text}
	for _, p := range m.path {
		p = frame.FromSurface(area.Min.Add(image.Pt(p.X*area.Dx()/practice.Size.X, p.Y*area.Dy()/practice.Size.Y)))
		args.StartX, args.StartY, args.X, args.Y = args.X, args.Y, &p.X, &p.Y
	}
	data, err := json.Marshal(args)
	return tool.Call{ID: m.id, Name: m.tool, Args: data}, err
}

func (d *Desktop) answer(ctx context.Context, done map[string]bool) string {
	text := "Nothing was booked."
	if done["book"] {
		text = "I pressed Book, but the practice window did not confirm it."
		if said, ok := d.window.next(ctx); ok {
			text = fmt.Sprintf("The practice window says: “%s”", said)
		}
	}
	var left []string
	for _, m := range moves {
		if m.label != "" && !done[m.id] && !slices.Contains(left, m.label) {
			left = append(left, m.label)
		}
	}
	if len(left) > 0 {
		text += "\nLeft out: " + strings.Join(left, ", ") + "."
	}
	return text + "\nThis was a script, not an AI model. A real task is supervised in the same way."
}

// OnlyPractice keeps the demo's input inside the practice window, whatever
// covers it or takes the focus.
var OnlyPractice = agent.Hook{
	Name: "demo",
	BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) {
		if step.Spec.LookOnly || step.Target.Window == practice.Title {
			return agent.Verdict{Decision: agent.Continue}, nil
		}
		return agent.Verdict{Decision: agent.Skip, Reason: "another window is in the way, and the demo touches only its practice window"}, nil
	},
}
