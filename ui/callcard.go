package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// callCard asks about one call or several: first what was measured, then the
// pictures, and last what the model claims.
func (v *runView) callCard(q *question) cardParts {
	story, steps := &v.job.talk.story, q.card.Steps
	if q.edit == nil { // A card that is built again keeps the field.
		v.input = kit.Layers()
	}
	details := kit.Layers()
	toggle := kit.NewButton("Details", kit.Link, func() {
		if len(details.Objects) > 0 {
			kit.Fill(details)
		} else {
			kit.Fill(details, v.details(steps))
		}
		kit.Relayout(v.root)
		v.body.Page(100)
	})
	var body, links []fyne.CanvasObject
	if len(steps) > 1 {
		body, links = v.numberedSteps(q.card), []fyne.CanvasObject{toggle, kit.NewButton("One at a time", kit.Link, func() { q.answer(agent.Revise, 0) })}
	} else {
		body, links = v.singleStep(steps[0], q.edit != nil), []fyne.CanvasObject{v.correction(q), toggle}
	}
	claims, others := split(q.card.Facts, card.Claim)
	body = append(body, v.facts(others)...)
	if story.zoom != nil && slices.ContainsFunc(steps, func(step card.Step) bool { return step.Of.Target.Gesture == tool.Type }) {
		// With it, the user can check a figure that the agent has copied against its source.
		zoom := newShot(story.zoom, nil)
		zoom.tallest = 0.35
		body = append(body, captioned("What the agent last zoomed in on", zoom))
	}
	if body = append(body, story.change.view()); v.narrow {
		body = append(body, v.stage)
	}
	if current := story.current; len(steps) == 1 && current != nil && current.closeUp != nil {
		body = append(body, newShot(current.closeUp, nil))
	}
	return cardParts{
		edge: kit.AmberEdge,
		body: append(append(body, v.facts(claims)...), details),
		foot: []fyne.CanvasObject{kit.Row(6, v.countdown, kit.Grow(1), kit.Row(6, links...)), q.reason, v.grantChoice(q)},
	}
}

// correction returns the way to correct a single call, if there is one.
func (v *runView) correction(q *question) fyne.CanvasObject {
	if v.aim != nil {
		return kit.Label("Wrong spot? Drag the marker.", kit.Caption)
	} else if text, ok := card.TextOf(q.request.Steps[0]); ok {
		return kit.NewButton("Edit the text", kit.Link, func() { v.editText(q, text) })
	}
	return kit.Layers()
}

// editText turns the card's text into a field, whose content a Yes then approves.
func (v *runView) editText(q *question, text string) {
	if q.edit != nil || q.answered {
		return
	}
	field := kit.NewField("The text to type")
	field.MultiLine, field.Wrapping = true, fyne.TextWrapWord
	field.SetText(text)
	field.CursorRow, field.CursorColumn = 0, 0
	field.OnPress = func() { v.job.panel.takeFocus() }
	field.OnChanged = func(string) { v.job.run.Extend(q.request.ID) }
	field.OnSubmitted = func(string) { v.job.window().Canvas().Focus(q.yes) }
	q.edit = func() *tool.Call {
		if field.Text == text {
			return nil
		}
		return card.Retyped(q.request.Steps[0], field.Text)
	}
	kit.Fill(v.input, captioned("Type this instead", field))
	kit.Relayout(v.root)
	v.body.Page(-100)
	field.OnPress()
	v.job.window().Canvas().Focus(field)
}
