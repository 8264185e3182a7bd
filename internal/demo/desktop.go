package demo

import (
	"context"
	"fmt"
	"image"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// DesktopTask is what the desktop demo does.
const DesktopTask = "Book tickets for Ada Lovelace in the practice window"

// across returns the point that lies part of the way along a control.
func across(control image.Rectangle, part float64) image.Point {
	return image.Pt(control.Min.X+int(part*float64(control.Dx())), (control.Min.Y+control.Max.Y)/2)
}

var desktopMoves = []move{
	{id: "look", tool: "computer_screenshot", intent: "I start with a look at the screen."},
	{
		id: "field", tool: "computer_left_click", label: "the name", path: []image.Point{across(NameField, 0.5)},
		intent: "The name comes first, so I click its field.",
	},
	{
		id: "name", tool: "computer_type", label: "the name", needs: "field", args: arguments{Text: "Ada Lovelace"},
		intent: "Now I fill in the name.",
	},
	{
		id: "newsletter", tool: "computer_left_click", label: "the newsletter", path: []image.Point{across(NewsletterBox, 0.07)},
		intent: "I will also sign up for the newsletter. You never asked for that, so try Decline.",
	},
	{
		id: "tickets", tool: "computer_left_click_drag", label: "the number of tickets",
		path:   []image.Point{across(TicketsSlider, 0.04), across(TicketsSlider, 0.6)},
		intent: "I drag the slider to choose the number of tickets.",
	},
	{
		id: "book", tool: "computer_left_click", label: "the booking", path: []image.Point{across(BookButton, 0.5)},
		intent: "The form is ready, so I book.",
	},
}

// A Locator returns where the window with a title is, and the screen's transform.
type Locator func(ctx context.Context, title string) (image.Rectangle, *tool.Frame, error)

// Desktop returns a scripted model that fills in the practice window. It opens
// the window when first asked, which is after the consent, and finds it anew
// for each move, so the user may move it.
func Desktop(window *Window, locate Locator) model.Model {
	return &script{
		moves: desktopMoves,
		aim: func(ctx context.Context, m *move) error {
			if err := window.open(ctx); err != nil {
				return err
			}
			area, frame, err := locate(ctx, PracticeTitle)
			if err != nil {
				return fmt.Errorf("the practice window is gone; run the demo again: %w", err)
			}
			for _, p := range m.path {
				p = frame.FromSurface(area.Min.Add(image.Pt(p.X*area.Dx()/PracticeSize.X, p.Y*area.Dy()/PracticeSize.Y)))
				m.args.StartX, m.args.StartY, m.args.X, m.args.Y = m.args.X, m.args.Y, &p.X, &p.Y
			}
			return nil
		},
		outcome: func(ctx context.Context, done map[string]bool) string {
			if !done["book"] {
				return "Nothing was booked."
			}
			if said, ok := window.next(ctx); ok {
				return fmt.Sprintf("The practice window says: “%s”", said)
			}
			return "I pressed Book, but the practice window did not confirm it."
		},
	}
}

// OnlyPractice keeps the demo's input inside the practice window, whatever
// covers it or takes the focus.
var OnlyPractice = agent.Hook{
	Name: "demo",
	BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) {
		if step.Spec.LookOnly || step.Target.Window == PracticeTitle {
			return agent.Verdict{Decision: agent.Continue}, nil
		}
		return agent.Verdict{Decision: agent.Skip, Reason: "another window is in the way, and the demo touches only its practice window"}, nil
	},
}
