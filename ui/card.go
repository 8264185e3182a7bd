package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	case q.request.Kind == agent.AskQuestion || q.request.Kind == agent.AskTakeOver:
		c = v.wishCard(q)
	case q.request.Kind == agent.AskPassword:
		c = v.passwordCard(q)
	case len(q.request.Steps) > 1:
		c = v.stepsCard(q)
	case q.request.Kind == agent.AskCalls:
		c = v.callCard(q)
	case q.request.Kind == agent.AskLimit:
		c = v.limitCard(q)
	default:
		c = v.retryCard(q)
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

// wishCard puts the agent's own question to the user.
func (v *runView) wishCard(q *question) cardParts {
	title, note := "The agent has a question", "Your answer goes to the agent and into the record. Never give it a password."
	if q.request.Kind == agent.AskTakeOver {
		title, note = "The agent asks you to take over", "It sees nothing until you hand back. Check the address before you sign in."
	} else {
		q.reason.SetPlaceHolder("Your answer")
	}
	return cardParts{
		edge: kit.AmberEdge,
		body: []fyne.CanvasObject{kit.Wrapped(title, kit.Title), kit.Box(inset, kit.Wrapped(q.request.Text, kit.Body)), kit.Wrapped(note, kit.Quiet)},
		foot: []fyne.CanvasObject{v.countdown, q.reason},
	}
}

func (v *runView) passwordCard(q *question) cardParts {
	q.reason.SetPlaceHolder("Password")
	return cardParts{
		edge: kit.AmberEdge,
		body: []fyne.CanvasObject{
			kit.Wrapped("Enter the password", kit.Title),
			kit.Wrapped(q.request.Text, kit.Body),
			kit.Wrapped("No record keeps a password. This one is used for this run alone.", kit.Quiet),
		},
		foot: []fyne.CanvasObject{v.countdown, q.reason},
	}
}

func (v *runView) limitCard(q *question) cardParts {
	return cardParts{
		edge: kit.AmberEdge,
		body: []fyne.CanvasObject{
			kit.Wrapped("Keep going?", kit.Title),
			kit.Wrapped(sentence(q.request.Text), kit.Body),
			kit.Wrapped("If you go on, the agent gets the same allowance once more.", kit.Quiet),
		},
		foot: []fyne.CanvasObject{v.countdown},
	}
}

func (v *runView) retryCard(q *question) cardParts {
	failure := q.request.Failure
	c := cardParts{
		edge: kit.Red,
		body: []fyne.CanvasObject{
			kit.Wrapped("The model did not answer", kit.Title),
			notice(failure.Message, kit.Red, kit.RedFill),
			kit.Wrapped(failure.Remedy, kit.Body),
			kit.Wrapped("The run so far is kept.", kit.Quiet),
		},
		foot: []fyne.CanvasObject{v.countdown},
	}
	if failure.Problem == model.BadKey || failure.Problem == model.NoCredit {
		j, key := v.job, keyField("Paste another API key (optional)")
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
		c.foot = append(c.foot, key)
	}
	return c
}

func notice(text string, ink, fill kit.Color) fyne.CanvasObject {
	return kit.Box(kit.Style{Fill: fill, Radius: 7, PadX: 10, PadY: 6}, kit.Wrapped(text, kit.Font{Size: 13, Color: ink}))
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size == 0 || strings.ContainsAny(word, "./_") { // a file or a setting
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence writes an error or a reason as a sentence.
func sentence(text string) string {
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return capital(text)
}
