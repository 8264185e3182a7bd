package ui

import (
	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/consent"
	"chaperone/ui/internal/kit"
)

// The cardParts are those of a run's view that asks or tells. Its buttons stand at
// the foot, so that they are in the same place on every card.
type cardParts struct {
	edge       kit.Color
	body, foot []fyne.CanvasObject
}

var inset = kit.Style{Fill: kit.Well, Stroke: kit.Edge, Radius: 7, PadX: 10, PadY: 8}

func (v *runView) newCard() fyne.CanvasObject {
	q := v.job.question
	var c cardParts
	switch {
	case v.job.ending != nil:
		c = v.endCard(*v.job.ending)
	case v.job.status.TakenOver:
		c, q = v.takeOverCard(), nil
	case q == nil:
		return v.busyCard()
	case q.request.Kind == agent.AskCalls:
		c = v.callCard(q)
	default:
		c = v.plainCard(q)
	}
	if q != nil {
		c.foot = append(c.foot, q.settling(kit.Row(10, kit.Grow(1, q.no), kit.Grow(1, q.yes))))
	}
	if client := v.job.client; q != nil && client != "" {
		c.body = append([]fyne.CanvasObject{kit.Clipped("Asked by "+client, kit.Caption, 1)}, c.body...)
	}
	v.body = kit.NewScroll(kit.Column(8, c.body...))
	return v.framed(c.edge, kit.Column(8, append([]fyne.CanvasObject{kit.Grow(1, v.body)}, c.foot...)...))
}

func (v *runView) framed(edge kit.Color, content fyne.CanvasObject) fyne.CanvasObject {
	if v.narrow {
		return content
	}
	return kit.Card(edge, content)
}

func (v *runView) busyCard() fyne.CanvasObject {
	v.doing, v.body = kit.Clipped("", kit.Title, 2), v.activity.scroll
	if v.narrow {
		return kit.Column(8, v.doing, v.resume, v.job.talk.story.change.view(), v.stage, kit.Grow(1, v.activity.scroll), v.instruction)
	}
	return v.framed(kit.Edge, kit.Column(8, v.doing, v.job.talk.story.change.view(), kit.Wrapped(v.job.idleNote(), kit.Quiet)))
}

func (j *job) idleNote() string {
	note := "When an action needs your approval, it appears here."
	options := j.talk.session.Options
	if j.run != nil && j.run.Sandboxed && !options.Demo {
		note = "In the separate desktop's sandbox, actions run without asking. You can pause or stop at any time."
	}
	if options.Serve {
		note += "\n\n" + consent.OutsideNote
	}
	return note
}

func notice(text string, ink, fill kit.Color) fyne.CanvasObject {
	return kit.Box(kit.Style{Fill: fill, Radius: 7, PadX: 10, PadY: 6}, kit.Wrapped(text, kit.Font{Size: 13, Color: ink}))
}

// plainCard asks a question that is about no call.
func (v *runView) plainCard(q *question) cardParts {
	c := cardParts{edge: kit.AmberEdge, foot: []fyne.CanvasObject{v.countdown}}
	c.body = append([]fyne.CanvasObject{kit.Wrapped(q.card.Title, kit.Title)}, v.facts(q.card.Facts)...)
	if failure := q.request.Failure; failure != nil {
		if c.edge = kit.Red; failure.Problem == model.BadKey || failure.Problem == model.NoCredit {
			c.foot = append(c.foot, q.apiKeyField())
		}
	} else if q.request.Kind != agent.AskLimit {
		c.foot = append(c.foot, q.reason)
	}
	return c
}

// apiKeyField takes a key, which is saved before a Yes tries the model again.
func (q *question) apiKeyField() *kit.Field {
	j, key := q.job, keyField("Paste another API key (optional)")
	key.OnPress = func() { j.panel.takeFocus() }
	key.OnSubmitted = func(string) { q.answer(agent.Yes, 0) }
	q.prepare = func() func() {
		text := key.Text
		return func() {
			if text == "" {
				return
			}
			if err := j.shell.app.SetKey(j.talk.session.Settings.Model, text); err != nil {
				j.do(func() { j.talk.story.say("Note", keyNotSaved(err)) })
			}
		}
	}
	return key
}
