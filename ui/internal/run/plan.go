package run

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// planCard asks about a plan. Its places stand at the foot, where no long list of steps can push them out of view.
func (v *view) planCard(q *question) cardParts {
	steps, rest := split(q.card.Facts, card.List)
	choices, notes := split(rest, card.Choices)
	places := kit.Column(0)
	for _, choice := range choices {
		places.Add(kit.Wrapped(choice.Label, kit.Caption))
		for i, place := range strings.Split(choice.Text, "\n") {
			places.Add(kit.Check(kit.Wrapped(place, kit.Body), !slices.Contains(q.unticked, i), func(on bool) {
				if q.unticked = slices.DeleteFunc(q.unticked, func(other int) bool { return other == i }); !on {
					q.unticked = append(q.unticked, i)
				}
				v.ctl.run.Extend(q.request.ID)
			}))
		}
	}
	c := cardParts{edge: kit.AmberEdge, body: slices.Concat(v.heading(q.card, nil), v.facts(steps))}
	granted := []fyne.CanvasObject{places, kit.Wrapped(notes[0].Text, kit.Caption)}
	if c.foot = []fyne.CanvasObject{v.countdown, q.reason}; len(q.request.Plan.Places) <= mostPinnedPlaces {
		c.foot = slices.Concat(granted, c.foot)
	} else {
		c.body = slices.Concat(v.heading(q.card, nil), granted, v.facts(steps))
	}
	return c
}

// mostPinnedPlaces is how many fit at the foot. More come before the steps, and scroll with them.
const mostPinnedPlaces = 4

// A progress is how far the agent says that it has come with its plan.
type progress struct {
	plan *tool.Plan
	step int
}

func (p progress) after(intent string) progress {
	if p.plan != nil {
		p.step = p.plan.StepFor(intent, p.step)
	}
	return p
}

// view lists the steps, or returns an empty slot if there is no plan. With brief it has only the present one.
func (p progress) view(brief bool) fyne.CanvasObject {
	if p.plan == nil {
		return kit.Layers()
	} else if brief {
		return kit.Clipped(fmt.Sprintf("Plan, %d of %d: %s", p.step+1, len(p.plan.Steps), p.plan.Steps[p.step]), kit.Caption, 1)
	}
	const shown = 7
	list := kit.Column(2, kit.Clipped("The plan: "+p.plan.Goal, kit.Caption, 1))
	first := max(0, min(p.step-2, len(p.plan.Steps)-shown))
	for i := first; i < min(first+shown, len(p.plan.Steps)); i++ {
		sign, font := "", kit.Font{Size: 13}
		if i < p.step {
			sign, font.Color = "done", kit.Muted
		} else if i == p.step {
			sign, font.Bold = "now", true
		}
		list.Add(kit.Row(6, kit.Grow(1, kit.Clipped(fmt.Sprintf("%d. %s", i+1, p.plan.Steps[i]), font, 1)), kit.Label(sign, kit.Caption)))
	}
	return list
}
