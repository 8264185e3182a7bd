package ui

import (
	"cmp"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// A reviewView steps through one past run.
type reviewView struct {
	*shell
	runs history.Runs
	run  *history.Run
	back func()
	// sent says that the list has the frames that were sent, and not the steps.
	sent bool

	root                 fyne.CanvasObject
	list                 *rowList
	tabs, views, message *fyne.Container
	shot                 *shot
	details              *fyne.Container
	scroll               *kit.Scroll
	// wanted is the frame to show. Those that the user has moved on from are not decoded.
	wanted   *history.View
	decoding errands
}

// review shows a run, once it has been read.
func (s *shell) review(runs history.Runs, id string, back func()) {
	go func() {
		run := runs.Open(id)
		s.do(func() { s.newReview(runs, run, back).show() })
	}()
}

func (s *shell) newReview(runs history.Runs, run *history.Run, back func()) *reviewView {
	v := &reviewView{shell: s, runs: runs, run: run, back: back, shot: newShot(nil, nil)}
	v.shot.blank.Set("No screenshot is kept for this")
	v.tabs, v.views, v.message, v.details = kit.Row(6), kit.Row(6), kit.Layers(), kit.Column(5)
	v.scroll, v.list = kit.NewScroll(v.details), newRowList(v.length, v.row)
	v.list.OnSelected = func(i int) {
		v.list.current = i
		v.choose(i)
	}
	v.list.follows = true
	paper := kit.Style{Fill: kit.Paper, Stroke: kit.Edge, Radius: 10, PadX: 4, PadY: 4}
	v.root = kit.Column(0,
		bar(kit.NewButton("Back", kit.Plain, back), kit.Grow(1, kit.Clipped(plain.Line(run.Task), kit.Strong, 1)), v.actions()),
		kit.Grow(1, kit.Pad(16, 12, kit.Column(10, v.message, kit.Grow(1, kit.TallRow(16,
			kit.Sized(380, 0, kit.Column(6, v.tabs, kit.Grow(1, kit.Box(paper, v.list)))),
			kit.Grow(1, kit.Column(8, kit.Sized(0, 30, v.views), kit.Grow(2.4, v.shot), kit.Grow(1, kit.Card(kit.Edge, v.scroll))))))))))
	return v
}

func (v *reviewView) show() {
	v.shell.show(v.root, func() *kit.Scroll { return v.scroll })
	v.turnTo(false)
}

func tab(label string, chosen bool, choose func()) fyne.CanvasObject {
	style, font := kit.Style{Stroke: kit.Edge, Radius: 7, PadX: 10, PadY: 5}, kit.Small
	if chosen {
		style.Fill, style.Stroke, font.Bold = kit.BlueFill, kit.Blue, true
	}
	return kit.Tappable(label, kit.Box(style, kit.Label(label, font)), choose)
}

func (v *reviewView) turnTo(sent bool) {
	v.sent = sent
	kit.Fill(v.tabs,
		tab(fmt.Sprintf("Steps (%d)", len(v.run.Steps)), !sent, func() { v.turnTo(false) }),
		tab(fmt.Sprintf("Screenshots that were sent (%d)", len(v.run.Sent)), sent, func() { v.turnTo(true) }))
	v.list.UnselectAll()
	v.look(nil, 0)
	kit.Fill(v.details, kit.Wrapped("No screenshot left this program.", kit.Quiet))
	kit.Relayout(v.root)
	v.list.Refresh()
	v.list.moveTo(0)
	v.main.Canvas().Focus(v.list)
}

// length counts, besides the steps, the run as a whole, which comes first.
func (v *reviewView) length() int {
	if v.sent {
		return len(v.run.Sent)
	}
	return 1 + len(v.run.Steps)
}

func (v *reviewView) row(i int) row {
	if v.sent {
		sent := v.run.Sent[i]
		return row{"To " + plain.Line(sent.To), sent.Time.Local().Format("15:04:05") + " · " + plain.Line(cmp.Or(sent.Frame.URL, "the desktop")), ""}
	}
	if i == 0 {
		return row{"The run", history.When(v.run.Began) + " · " + plain.Line(v.run.Agent), v.run.Outcome}
	}
	step := v.run.Steps[i-1]
	return row{fmt.Sprintf("%d. %s", step.Number, plain.Line(step.Action())), plain.Line(step.Ruling()), step.Outcome}
}

func (v *reviewView) choose(i int) {
	kit.Fill(v.details)
	switch {
	case v.sent:
		sent := v.run.Sent[i]
		v.look([]history.View{{Title: "As it was sent", Frame: sent.Frame}}, 0)
		v.say(kit.Strong, "Sent to "+sent.To)
		v.say(kit.Quiet, fmt.Sprintf("%s · %d×%d pixels · %s.jpg", sent.Time.Local().Format("2006-01-02 15:04:05"), sent.Frame.Size.X, sent.Frame.Size.Y, sent.Frame.ID))
	case i == 0:
		v.describeRun()
	default:
		v.describe(v.run.Steps[i-1])
	}
	kit.Relayout(v.root)
	v.scroll.Page(-1000)
}

func (v *reviewView) say(font kit.Font, texts ...string) {
	const longest = 4000 // the exports have the rest
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			v.details.Objects = append(v.details.Objects, kit.Wrapped(plain.Clip(text, longest), font))
		}
	}
}

func (v *reviewView) describeRun() {
	var last []history.View
	for _, step := range v.run.Steps {
		for _, view := range step.Views() {
			last = []history.View{{Title: "The last screenshot", Frame: view.Frame}}
		}
	}
	v.look(last, 0)
	v.say(kit.Strong, v.run.Task)
	v.say(kit.Body, card.Capital(v.run.Text))
	v.say(kit.Small, v.run.After...)
	if terms := v.run.Terms; terms != nil {
		for _, clause := range terms.Clauses {
			v.say(kit.Caption, "Consent: "+clause.Heading+". "+clause.Detail)
		}
	}
	v.say(kit.Caption, v.run.Dir)
}

func (v *reviewView) describe(step *history.Step) {
	v.look(step.Views(), 0)
	v.say(kit.Strong, refMark.ReplaceAllString(step.Line(), ""))
	v.say(kit.Body, card.Sentence(step.Ruling()))
	v.say(kit.Small, step.Place())
	v.say(kit.Small, step.Notes...)
	for _, text := range step.Before {
		v.say(kit.Small, "Before this: "+text)
	}
	if claim := cmp.Or(step.Call.Intent(), step.Said); claim != "" {
		v.say(kit.Small, "The agent said: "+claim)
	}
	if step.Result != nil {
		_, rest, _ := strings.Cut(step.Result.Text, "\n")
		v.say(kit.Code, rest)
	}
	v.say(kit.Caption, step.Call.Name+" "+string(step.Call.Args))
}

// look shows one of a step's frames, and offers the others.
func (v *reviewView) look(views []history.View, chosen int) {
	kit.Fill(v.views)
	if len(views) == 0 {
		v.wanted = nil
		v.shot.set(nil, nil)
		return
	}
	for i, view := range views {
		v.views.Objects = append(v.views.Objects, tab(view.Title, i == chosen, func() {
			v.look(views, i)
			kit.Relayout(v.root)
			v.main.Canvas().Focus(v.list)
		}))
	}
	view := &views[chosen]
	about := card.Capital(v.run.Whither(view.Frame))
	if view.Frame.URL != "" {
		about += " · " + view.Frame.URL
	}
	v.views.Objects = append(v.views.Objects, kit.Grow(1, kit.Clipped(plain.Line(about), kit.Caption, 1)))
	v.wanted = view
	v.decoding.add(true, func() {
		p := newPicture(v.run.Load(view.Frame))
		v.do(func() {
			if v.wanted == view {
				v.shot.set(p, view.Target)
			}
		})
	})
}
