package run

import (
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// The cardParts make up a card, which asks or tells. The buttons stand at
// the foot, so that they are in the same place on every card.
type cardParts struct {
	edge       kit.Color
	body, foot []fyne.CanvasObject
}

func (v *view) newCard() fyne.CanvasObject {
	q := v.ctl.question
	var c cardParts
	switch {
	case v.ctl.ending != nil:
		c = v.endCard(*v.ctl.ending)
	case v.ctl.status.TakenOver:
		c, q = v.takeOverCard(), nil
	case q == nil:
		return v.busyCard()
	case q.request.Kind == agent.AskPlan:
		c = v.planCard(q)
	case len(q.card.Steps) > 0:
		c = v.callCard(q)
	default:
		c = v.plainCard(q)
	}
	if q != nil {
		c.foot = append(c.foot, v.ctl.whenSettled(kit.Row(10, kit.Grow(1, q.no), kit.Grow(1, q.yes)), q.settle))
	}
	if q != nil && q.request.Kind == agent.AskCalls {
		c.body = append(c.body, v.ctl.transcript.progress.view(true))
	}
	if client := v.ctl.client; q != nil && client != "" {
		c.body = append([]fyne.CanvasObject{kit.Clipped("Asked by "+client, kit.Caption, 1)}, c.body...)
	}
	v.body = kit.NewScroll(kit.Column(8, c.body...))
	return v.framed(c.edge, kit.Column(8, append([]fyne.CanvasObject{kit.Grow(1, v.body)}, c.foot...)...))
}

func (v *view) framed(edge kit.Color, content fyne.CanvasObject) fyne.CanvasObject {
	if v.narrow {
		return content
	}
	return kit.Card(edge, content)
}

// plainCard asks a question that marks nothing on the screenshot.
func (v *view) plainCard(q *question) cardParts {
	c := cardParts{edge: kit.AmberEdge, foot: []fyne.CanvasObject{v.countdown}}
	risks, facts := split(q.card.Facts, card.Risk)
	c.body = slices.Concat(v.heading(q.card, risks), v.facts(facts))
	if failure := q.request.Failure; failure != nil {
		if c.edge = kit.Red; failure.Problem == model.BadKey || failure.Problem == model.NoCredit {
			c.foot = append(c.foot, q.apiKeyField())
		}
	} else if q.request.Kind != agent.AskLimit {
		c.foot = append(c.foot, q.reason, v.grantChoice(q))
	}
	return c
}

// heading lays out a card's badges and its title.
func (v *view) heading(c card.Card, risks []card.Fact) (objects []fyne.CanvasObject) {
	if c.Badge != "" {
		objects = append(objects, kit.Row(0, kit.Pill(c.Badge, kit.Amber)))
	}
	return slices.Concat(objects, v.facts(risks), []fyne.CanvasObject{kit.Wrapped(c.Title, kit.Title)})
}

// apiKeyField takes a key, which is saved before a Yes tries the model again.
func (q *question) apiKeyField() *kit.Field {
	ctl, key := q.ctl, kit.NewPassword("Paste another API key (optional)")
	key.OnPress = func() { ctl.panel.takeFocus() }
	key.OnSubmitted = func(string) { q.answer(agent.Yes, 0) }
	q.prepare = func() func() {
		text := key.Text
		return func() {
			if text == "" {
				return
			}
			if err := ctl.screen.App.SetKey(ctl.session.Settings().Model, text); err != nil {
				ctl.do(func() { ctl.transcript.say("Note", card.KeyNotSaved(err)) })
			}
		}
	}
	return key
}

// callCard asks about one call or several: first what was measured, then the
// pictures, and last what the model claims.
func (v *view) callCard(q *question) cardParts {
	transcript, steps := &v.ctl.transcript, q.card.Steps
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
	if transcript.zoomIsRecent() && slices.ContainsFunc(steps, func(step card.Step) bool { return step.Of.Target.Gesture == tool.Type }) {
		// With it, the user can check a figure that the agent has copied against its source.
		zoom := picture.NewView(transcript.zoom, nil)
		zoom.Tallest = 0.35
		body = append(body, captioned("What the agent last zoomed in on", zoom))
	}
	body = append(body, transcript.change.view(), v.pictures(len(steps) == 1))
	return cardParts{
		edge: kit.AmberEdge,
		body: append(append(body, v.facts(claims)...), details),
		foot: []fyne.CanvasObject{kit.Row(6, v.countdown, kit.Grow(1), kit.Row(6, links...)), q.reason, v.grantChoice(q)},
	}
}

const dragHint = "Wrong spot? Drag it."

// pictures returns the close-up of a single step. The panel has no screenshot
// beside the card, so there it offers that too, or shows it where there is no close-up.
func (v *view) pictures(single bool) fyne.CanvasObject {
	current := v.ctl.transcript.current
	switch near := single && current != nil && current.closeUp != nil; {
	case near && v.narrow:
		return v.folded(picture.NewView(current.closeUp, nil), "Show the whole screen", func() fyne.CanvasObject {
			if v.drag != nil {
				return kit.Column(2, v.pictureArea, kit.Label(dragHint, kit.Caption))
			}
			return v.pictureArea
		})
	case near:
		return picture.NewView(current.closeUp, nil)
	case v.narrow:
		return v.pictureArea
	}
	return kit.Layers()
}

// correction returns the way to correct a single call, if there is one.
func (v *view) correction(q *question) fyne.CanvasObject {
	if target := q.request.Steps[0].Target; target.Effect == tool.Upload && !target.NeedsFile {
		return kit.NewButton(card.ChooseFile, kit.Link, q.chooseFile)
	} else if v.drag != nil && v.narrow {
		return kit.Layers()
	} else if v.drag != nil {
		return kit.Label(dragHint, kit.Caption)
	} else if text, ok := card.TextOf(q.request.Steps[0]); ok {
		return kit.NewButton("Edit the text", kit.Link, func() { v.editText(q, text) })
	}
	return kit.Layers()
}

// editText turns the card's text into a field, whose content a Yes then approves.
func (v *view) editText(q *question, text string) {
	if q.edit != nil || q.answered {
		return
	}
	field := kit.NewArea("The text to type", text)
	field.OnPress = func() { v.ctl.panel.takeFocus() }
	field.OnChanged = func(string) { v.ctl.run.Extend(q.request.ID) }
	field.OnSubmitted = func(string) { v.ctl.window().Canvas().Focus(q.yes) }
	q.edit = func() *tool.Call {
		if field.Text == text {
			return nil
		}
		return card.Retyped(q.request.Steps[0], field.Text)
	}
	kit.Refill(v.root, v.input, captioned("Type this instead", field))
	v.body.Page(-100)
	field.OnPress()
	v.ctl.window().Canvas().Focus(field)
}

// grantChoice offers the grant that can go with the question's yes, if there is one.
func (v *view) grantChoice(q *question) fyne.CanvasObject {
	offer, ok := v.ctl.run.Grants.Offer(q.request)
	q.grant = nil // A card that is built again has no tick.
	if !ok {
		return kit.Layers()
	}
	font, more := kit.Font{Size: 13}, kit.Layers()
	label := kit.Wrapped(offer.Offer(), font)
	changed := func() {
		label.Set(offer.Offer())
		v.ctl.run.Extend(q.request.ID)
		kit.Relayout(v.root)
	}
	return kit.Row(8, kit.Grow(1, kit.Check(label, false, func(on bool) {
		q.grant, offer.Always = nil, false
		kit.Fill(more)
		if on {
			q.grant = &offer
		}
		if on && !v.ctl.session.Options.Demo && !offer.ForRequests() {
			kit.Fill(more, kit.Check(kit.Label("Always", font), false, func(always bool) {
				offer.Always = always
				changed()
			}))
		}
		changed()
	})), more)
}
