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
	"chaperone/ui/internal/kit"
)

// callCard asks about a call: first what was measured, then the pictures, and
// last what the model claims.
func (v *runView) callCard(q *question) card {
	step := q.request.Steps[0]
	body := slices.Concat(headline(step), v.destination(step), v.input(step.Target))
	if v.narrow {
		body = append(body, v.shot)
	}
	if current := v.job.talk.story.current; current != nil && current.closeUp != nil {
		body = append(body, newShot(current.closeUp, nil))
	}
	if step.Intent != "" {
		body = append(body, kit.Column(0, kit.Label("The agent says", kit.Caption), v.unfolding(step.Intent, kit.Body)))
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
	return card{
		edge: kit.AmberEdge,
		body: append(body, details),
		foot: []fyne.CanvasObject{kit.Row(0, v.countdown, kit.Grow(1), toggle), q.reason},
	}
}

// boxesText reports whether a Target's text is more than its headline can hold.
func boxesText(target tool.Target) bool {
	return utf8.RuneCountInString(target.Text) > 20 || !strings.Contains(target.Action, target.Text)
}

func headline(step agent.Step) (objects []fyne.CanvasObject) {
	if verdict := step.Verdict; verdict.Concern == agent.Risky {
		objects = append(objects, kit.Row(0, kit.Pill(capital(strings.TrimPrefix(verdict.Reason, "it ")), kit.Amber, kit.AmberFill)))
	}
	target := step.Target
	lines := []fyne.CanvasObject{kit.Clipped(target.Action, kit.Title, 2)}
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
func (v *runView) input(target tool.Target) (objects []fyne.CanvasObject) {
	for _, warning := range target.Warnings {
		objects = append(objects, notice(warning, kit.Amber, kit.AmberFill))
	}
	if boxesText(target) {
		return append(objects, kit.Box(inset, v.unfolding(target.Text, kit.Body)))
	}
	if utf8.RuneCountInString(target.Action) > 44 { // such as a long run of keys, whose last may matter most
		return append(objects, kit.Box(inset, kit.Wrapped(target.Action, kit.Body)))
	}
	return objects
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
