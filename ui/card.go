package ui

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/ui/internal/kit"
)

// A card is the part of a run's view that asks or tells. Its buttons stand at
// the foot, so that they are in the same place on every card.
type card struct {
	edge       kit.Color
	body, foot []fyne.CanvasObject
}

var inset = kit.Style{Fill: kit.Well, Stroke: kit.Edge, Radius: 7, PadX: 10, PadY: 8}

func (v *runView) newCard() fyne.CanvasObject {
	q := v.asking
	var c card
	switch {
	case v.job.ending != nil:
		c = v.endCard(*v.job.ending)
	case q == nil:
		return v.busyCard()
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
		return kit.Column(8, v.doing, v.shot, kit.Grow(1, v.activity.scroll))
	}
	note := "When an action needs your approval, it appears here."
	options := v.job.talk.session.Options
	if options.Desktop == tool.Virtual && !options.Demo {
		note = "Actions on the separate desktop run without asking. You can pause or stop at any time."
	}
	if options.Serve {
		note += "\n\n" + consent.OutsideNote
	}
	return v.framed(kit.Edge, kit.Column(8, v.doing, kit.Wrapped(note, kit.Quiet)))
}

func (v *runView) callCard(q *question) card {
	step := q.request.Steps[0]
	target := step.Target
	c := card{edge: kit.AmberEdge}
	add := func(objects ...fyne.CanvasObject) { c.body = append(c.body, objects...) }

	if verdict := step.Verdict; verdict.Concern == agent.Risky {
		add(kit.Row(0, kit.Pill(capital(strings.TrimPrefix(verdict.Reason, "it ")), kit.Amber, kit.AmberFill)))
	}
	// A text that the headline cannot hold gets a box, and the headline makes room for it.
	boxed, headlines := utf8.RuneCountInString(target.Text) > 20 || !strings.Contains(target.Action, target.Text), 2
	if boxed {
		headlines = 1
	}
	add(kit.Column(2, kit.Clipped(target.Action, kit.Title, headlines), kit.Clipped(target.Place(), kit.Quiet, 2)))
	if site := tool.SiteOf(target.Destination); target.Effect == tool.Open || site != "" && site != target.Site {
		// The rest of an address is where a page's instructions would hide what they take.
		_, _, rest := splitAddress(target.Destination)
		lines := kit.Column(4, addressLine(target.Destination))
		if len(rest) > 16 {
			lines.Add(v.unfolding(target.Destination, kit.Caption))
		}
		add(kit.Box(inset, lines))
	}
	if step.Verdict.Concern == agent.Unknown && target.Effect != "" || target.Private {
		add(kit.Wrapped("You are asked because "+step.Verdict.Reason+".", kit.Quiet))
	}
	for _, warning := range target.Warnings {
		add(notice(warning, kit.Amber, kit.AmberFill))
	}
	if utf8.RuneCountInString(target.Action) > 44 && !boxed { // such as a long run of keys, whose last may matter most
		add(kit.Box(inset, kit.Wrapped(target.Action, kit.Body)))
	}
	if boxed {
		add(kit.Box(inset, v.unfolding(target.Text, kit.Body)))
	}
	if v.narrow {
		add(v.shot)
	}
	if current := v.job.talk.story.current; current != nil && current.closeUp != nil {
		add(newShot(current.closeUp, nil))
	}
	if step.Intent != "" {
		add(kit.Column(0, kit.Label("The agent says", kit.Caption), v.unfolding(step.Intent, kit.Body)))
	}
	details := kit.Layers()
	add(details)
	toggle := kit.NewButton("Details", kit.Link, func() {
		if len(details.Objects) > 0 {
			kit.Fill(details)
		} else {
			kit.Fill(details, kit.Wrapped(detailsOf(step), kit.Code))
		}
		kit.Relayout(v.root)
		v.body.Page(100)
	})
	c.foot = []fyne.CanvasObject{kit.Row(0, v.countdown, kit.Grow(1), toggle), q.reason}
	return c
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

func (v *runView) limitCard(q *question) card {
	return card{
		edge: kit.AmberEdge,
		body: []fyne.CanvasObject{
			kit.Wrapped("Keep going?", kit.Title),
			kit.Wrapped(sentence(q.request.Text), kit.Body),
			kit.Wrapped("If you go on, the agent gets the same allowance once more.", kit.Quiet),
		},
		foot: []fyne.CanvasObject{v.countdown},
	}
}

func (v *runView) retryCard(q *question) card {
	failure := q.request.Failure
	c := card{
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
