package ui

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
)

// stepsCard asks about a run of steps, numbered as their markers are.
func (v *runView) stepsCard(q *question) cardParts {
	steps := q.rows
	first := steps[0].Target
	place := placeOf(first)
	body := []fyne.CanvasObject{kit.Column(2, kit.Wrapped(fmt.Sprintf("Do these %d steps", len(steps)), kit.Title), kit.Wrapped(place, kit.Quiet))}
	rows := kit.Column(3)
	for i, step := range steps {
		rows.Add(kit.TallRow(4, kit.Sized(20, 0, kit.Label(strconv.Itoa(i+1), kit.Font{Size: 13, Bold: true, Color: kit.Amber})), kit.Grow(1, v.stepLines(step, place))))
	}
	body = append(body, rows, v.job.talk.story.change.view())
	if v.narrow {
		body = append(body, v.stage)
	}
	if slices.ContainsFunc(steps, func(step agent.Step) bool { return step.Target.Gesture == tool.Type }) {
		body = append(body, v.lastZoom())
	}
	if intent := steps[0].Intent; intent != "" {
		body = append(body, v.claim("The agent says", intent))
	}
	singly := kit.NewButton("One at a time", kit.Link, func() { q.answer(agent.Revise, 0) })
	q.yes.SetLabel(fmt.Sprintf("Approve all %d", len(steps)))
	return cardParts{
		edge: kit.AmberEdge,
		body: body,
		foot: []fyne.CanvasObject{kit.Row(0, v.countdown, kit.Grow(1), singly), q.reason, v.grantChoice(q)},
	}
}

// rowsOf returns a run's steps as the user is shown them. A click into a field
// and the typing there make one, so that a whole form fits on the card.
func rowsOf(steps []agent.Step) (rows []agent.Step) {
	for i, step := range steps {
		if i > 0 && entersField(steps[i-1].Target, step.Target) {
			rows = rows[:len(rows)-1]
		}
		rows = append(rows, step)
	}
	if len(rows) == 1 {
		return steps
	}
	return rows
}

func entersField(click, typing tool.Target) bool {
	return click.Action == fmt.Sprintf("Click textbox '%s'", click.Name) && len(click.Warnings)+len(click.Keys) == 0 &&
		typing.Gesture == tool.Type && typing.Name == click.Name && typing.Box == click.Box
}

// placeOf returns a Target's place without its point, which the marker shows.
func placeOf(target tool.Target) string {
	target.Path = nil
	return target.Place()
}

func (v *runView) stepLines(step agent.Step, shared string) fyne.CanvasObject {
	target, font := step.Target, kit.Font{Size: 13}
	lines := kit.Column(1, kit.Wrapped(target.Action, font))
	if place := placeOf(target); place != shared {
		lines.Add(kit.Wrapped(place, kit.Caption))
	}
	if cutShort(target) || utf8.RuneCountInString(target.Text) > 80 {
		lines.Add(kit.Box(inset, v.unfolding(target.Text, font)))
	}
	for _, warning := range target.Warnings {
		lines.Add(kit.Wrapped(warning, kit.Font{Size: 12, Color: kit.Amber}))
	}
	return lines
}
