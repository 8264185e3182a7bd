package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// callCard asks about a call: first what was measured, then the pictures, and
// last what the model claims.
func (v *runView) callCard(q *question) cardParts {
	step := q.request.Steps[0]
	body := slices.Concat(headline(step), v.destination(step), v.input(q, step))
	if q.request.Text != "" {
		body = append(body, notice("Your correction was undone: "+q.request.Text, kit.Red, kit.RedFill))
	}
	if step.Target.Gesture == tool.Type {
		body = append(body, v.lastZoom())
	}
	body = append(body, v.job.talk.story.change.view())
	if v.narrow {
		body = append(body, v.stage)
	}
	if current := v.job.talk.story.current; current != nil && current.closeUp != nil {
		body = append(body, newShot(current.closeUp, nil))
	}
	if step.Intent != "" {
		body = append(body, v.claim("The agent says", step.Intent))
	}
	details := kit.Layers()
	toggle := kit.NewButton("Details", kit.Link, func() {
		if len(details.Objects) > 0 {
			kit.Fill(details)
		} else {
			kit.Fill(details, kit.Wrapped(detailsOf(step), kit.Code))
		}
		kit.Relayout(v.root)
		v.body.Page(100)
	})
	hint := kit.Layers()
	if v.aim != nil {
		kit.Fill(hint, kit.Label("Wrong spot? Drag the marker.", kit.Caption))
	} else if text, ok := card.TextOf(step); ok {
		kit.Fill(hint, kit.NewButton("Edit the text", kit.Link, func() { v.editText(q, text) }))
	}
	return cardParts{
		edge: kit.AmberEdge,
		body: append(body, details),
		foot: []fyne.CanvasObject{kit.Row(6, v.countdown, kit.Grow(1), hint, toggle), q.reason, v.grantChoice(q)},
	}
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
	kit.Fill(v.text, kit.Column(2, kit.Label("Type this instead", kit.Caption), field))
	kit.Relayout(v.root)
	v.body.Page(-100)
	field.OnPress()
	v.job.window().Canvas().Focus(field)
}

func (v *runView) claim(label, text string) fyne.CanvasObject {
	return kit.Column(0, kit.Label(label, kit.Caption), v.unfolding(text, kit.Body))
}

// lastZoom lets a figure that the agent has copied be checked against its source.
func (v *runView) lastZoom() fyne.CanvasObject {
	zoom := v.job.talk.story.zoom
	if zoom == nil {
		return kit.Layers()
	}
	shot := newShot(zoom, nil)
	shot.tallest = 0.35
	return kit.Column(2, kit.Label("What the agent last zoomed in on", kit.Caption), shot)
}

func cutShort(target tool.Target) bool { return !strings.Contains(target.Action, target.Text) }

// boxesText reports whether a Target's text is more than its headline can hold.
func boxesText(target tool.Target) bool {
	return utf8.RuneCountInString(target.Text) > 20 || cutShort(target)
}

func headline(step agent.Step) (objects []fyne.CanvasObject) {
	if verdict := step.Verdict; verdict.Concern == agent.Risky {
		objects = append(objects, kit.Row(0, kit.Pill(capital(strings.TrimPrefix(verdict.Reason, "it ")), kit.Amber, kit.AmberFill)))
	}
	target := step.Target
	lines := []fyne.CanvasObject{kit.Clipped(target.Action, kit.Title, 3)}
	if boxesText(target) { // the headline makes room for the box, and so loses the element
		lines[0] = kit.Clipped(target.Action, kit.Title, 1)
		if target.Name != "" {
			lines = append(lines, kit.Clipped(fmt.Sprintf("into %s '%s'", target.Role, target.Name), kit.Strong, 2))
		}
	}
	if place := target.Place(); place != "" {
		lines = append(lines, kit.Wrapped(place, kit.Quiet))
	}
	return append(objects, kit.Column(2, lines...))
}

func (v *runView) destination(step agent.Step) (objects []fyne.CanvasObject) {
	target := step.Target
	if site := tool.SiteOf(target.Destination); target.Effect == tool.Open || site != "" && site != target.Site {
		lines := kit.Column(4, addressLine(target.Destination))
		// The rest of an address is where a page's instructions would hide what they take.
		if _, _, rest := splitAddress(target.Destination); len(rest) > 16 {
			lines.Add(v.unfolding(target.Destination, kit.Caption))
		}
		objects = append(objects, kit.Box(inset, lines))
	}
	if target.Effect == tool.Open || target.Effect != "" && step.Verdict.Concern == agent.Unknown {
		objects = append(objects, kit.Wrapped("You are asked because "+step.Verdict.Reason+".", kit.Quiet))
	}
	return objects
}

// input shows the warnings, and whatever of the input the headline cut short.
func (v *runView) input(q *question, step agent.Step) (objects []fyne.CanvasObject) {
	target := step.Target
	for _, warning := range target.Warnings {
		objects = append(objects, notice(warning, kit.Amber, kit.AmberFill))
	}
	if target.Pastes && target.Site == "" { // a browser does not tell its clipboard
		label, text := "On the clipboard", v.unfolding(target.Clipboard, kit.Body)
		if target.Clipboard == "" {
			text = kit.Wrapped("Nothing that can be shown as text.", kit.Quiet)
		}
		objects = append(objects, kit.Column(2, kit.Label(label, kit.Caption), kit.Box(inset, text)))
	}
	if q.edit == nil { // a card that is built again keeps the field
		v.text = kit.Layers()
	}
	switch {
	case q.edit != nil:
	case boxesText(target):
		kit.Fill(v.text, kit.Box(inset, v.unfolding(target.Text, kit.Body)))
	case utf8.RuneCountInString(target.Action) > 62: // such as a long run of keys, whose last may matter most
		kit.Fill(v.text, kit.Box(inset, kit.Wrapped(target.Action, kit.Body)))
	}
	return append(objects, v.text)
}

// detailsOf returns all that the card may have shortened, and the call itself.
func detailsOf(step agent.Step) string {
	var args bytes.Buffer
	_ = json.Indent(&args, step.Call.Args, "", "  ") // they were normalised, so they are JSON
	return step.Target.Action + "\n" + step.Target.Window + "\nIt asks because " + step.Verdict.Reason + ".\n" + step.Call.Name + " " + args.String()
}

// unfolding shows a short text whole, and a long one whole on request.
func (v *runView) unfolding(text string, font kit.Font) fyne.CanvasObject {
	const shortLines, shortLength = 3, 150
	if utf8.RuneCountInString(text) <= shortLength && strings.Count(text, "\n") < shortLines {
		return kit.Wrapped(text, font)
	}
	slot := kit.Layers()
	kit.Fill(slot, kit.Column(2, kit.Clipped(text, font, shortLines), kit.Row(0, kit.NewButton("Show all", kit.Link, func() {
		kit.Fill(slot, kit.Wrapped(text, font))
		kit.Relayout(v.root)
	}))))
	return slot
}
