package history

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// A reviewView steps through one past run.
type reviewView struct {
	*Screen
	runs history.Runs
	run  *history.Run
	// sent says that the list has the frames that were sent, and not the steps.
	sent bool

	root                 fyne.CanvasObject
	list                 *rowList
	tabs, views, message *fyne.Container
	screenshot           *picture.View
	details              *fyne.Container
	scroll               *kit.Scroll
	// wanted is the frame to show. Those that the user has moved on from are not decoded.
	wanted   *history.View
	decoding kit.Queue
}

// Review shows the run whose record is in dir, once it has been read.
func (s *Screen) Review(dir string, back func()) { s.open(dir, back, func(*reviewView) {}) }

// SaveAsTask is [Screen.Review], and asks for the name of the task.
func (s *Screen) SaveAsTask(dir string, back func()) { s.open(dir, back, (*reviewView).offerTask) }

func (s *Screen) open(dir string, back func(), then func(*reviewView)) {
	runs := history.Runs(filepath.Dir(dir))
	go func() {
		run := runs.Open(filepath.Base(dir))
		s.Do(func() {
			v := s.newReview(runs, run, back)
			v.show()
			then(v)
		})
	}()
}

func (s *Screen) newReview(runs history.Runs, run *history.Run, back func()) *reviewView {
	v := &reviewView{Screen: s, runs: runs, run: run, screenshot: picture.NewView(nil, nil)}
	v.screenshot.Blank.Set("No screenshot is kept for this")
	v.tabs, v.views, v.message, v.details = kit.Row(6), kit.Row(6), kit.Layers(), kit.Column(5)
	v.scroll, v.list = kit.NewScroll(v.details), newRowList(v.length, v.row)
	v.list.OnSelected = func(i int) {
		v.list.current = i
		v.choose(i)
	}
	v.list.follows = true
	v.root = kit.Column(0,
		kit.TopBar(kit.NewButton("Back", kit.Plain, back), kit.Grow(1, kit.Clipped(plain.Line(run.Task), kit.Strong, 1)), v.actions()),
		kit.Grow(1, kit.Pad(16, 12, kit.Column(10, v.message, kit.Grow(1, kit.TallRow(16,
			kit.Sized(380, 0, kit.Column(6, v.tabs, kit.Grow(1, kit.Box(kit.ListFrame, v.list)))),
			kit.Grow(1, kit.Column(8, kit.Sized(0, 30, v.views), kit.Grow(2.4, v.screenshot), kit.Grow(1, kit.Card(kit.Edge, v.scroll))))))))))
	return v
}

func (v *reviewView) show() {
	v.SetScreen(v.root, func() *kit.Scroll { return v.scroll })
	v.showTab(false)
}

func tab(label string, chosen bool, choose func()) fyne.CanvasObject {
	style, font := kit.Style{Stroke: kit.Edge, Radius: 7, PadX: 10, PadY: 5}, kit.Small
	if chosen {
		style.Fill, style.Stroke, font.Bold = kit.BlueFill, kit.Blue, true
	}
	return kit.Tappable(label, kit.Box(style, kit.Label(label, font)), choose)
}

func (v *reviewView) showTab(sent bool) {
	v.sent = sent
	kit.Fill(v.tabs,
		tab(fmt.Sprintf("Steps (%d)", len(v.run.Steps)), !sent, func() { v.showTab(false) }),
		tab(fmt.Sprintf("Screenshots that were sent (%d)", len(v.run.Sent)), sent, func() { v.showTab(true) }))
	v.list.UnselectAll()
	v.showFrame(nil, 0)
	kit.Refill(v.root, v.details, kit.Wrapped("No screenshot left this program.", kit.Quiet))
	v.list.Refresh()
	v.list.moveTo(0)
	v.Focus(v.list)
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
		v.showFrame([]history.View{{Title: "As it was sent", Frame: sent.Frame}}, 0)
		v.addLines(kit.Strong, "Sent to "+sent.To)
		v.addLines(kit.Quiet, fmt.Sprintf("%s · %d×%d pixels · %s.jpg", sent.Time.Local().Format("2006-01-02 15:04:05"), sent.Frame.Size.X, sent.Frame.Size.Y, sent.Frame.ID))
	case i == 0:
		v.describeRun()
	default:
		v.describe(v.run.Steps[i-1])
	}
	kit.Relayout(v.root)
	v.scroll.Page(-1000)
}

func (v *reviewView) addLines(font kit.Font, texts ...string) {
	const longest = 4000 // The exports have the rest.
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
	v.showFrame(last, 0)
	v.addLines(kit.Strong, v.run.Task)
	v.addLines(kit.Body, card.Capital(v.run.Text))
	v.addLines(kit.Body, v.run.Receipt.Lines()...)
	v.addLines(kit.Small, v.run.After...)
	if terms := v.run.Terms; terms != nil {
		for _, clause := range terms.Clauses {
			v.addLines(kit.Caption, "Consent: "+clause.Heading+". "+clause.Detail)
		}
	}
	v.addLines(kit.Caption, v.run.Dir)
}

func (v *reviewView) describe(step *history.Step) {
	v.showFrame(step.Views(), 0)
	v.addLines(kit.Strong, card.WithoutRefs(step.Line()))
	for _, fact := range step.Facts() {
		v.addLines(map[bool]kit.Font{true: {Bold: true, Color: kit.Amber}}[fact.Kind == card.Risk], fact.Line())
	}
	v.addLines(kit.Body, card.Sentence(step.Ruling()))
	v.addLines(kit.Small, step.Place())
	v.addLines(kit.Small, step.Notes...)
	for _, text := range step.Before {
		v.addLines(kit.Small, "Before this: "+text)
	}
	if claim := cmp.Or(step.Call.Intent(), step.Said); claim != "" {
		v.addLines(kit.Small, "The agent said: "+claim)
	}
	if step.Result != nil {
		_, rest, _ := strings.Cut(step.Result.Text, "\n")
		v.addLines(kit.Code, plain.WithoutFences(rest))
	}
	v.addLines(kit.Caption, step.Call.Name+" "+string(step.Call.Args))
}

// showFrame shows one of a step's frames, and offers the others.
func (v *reviewView) showFrame(views []history.View, chosen int) {
	kit.Fill(v.views)
	if len(views) == 0 {
		v.wanted = nil
		v.screenshot.Set(nil, nil)
		return
	}
	for i, view := range views {
		v.views.Objects = append(v.views.Objects, tab(view.Title, i == chosen, func() {
			v.showFrame(views, i)
			kit.Relayout(v.root)
			v.Focus(v.list)
		}))
	}
	view := &views[chosen]
	about := card.Capital(v.run.SentTo(view.Frame))
	if view.Frame.URL != "" {
		about += " · " + view.Frame.URL
	}
	v.views.Objects = append(v.views.Objects, kit.Grow(1, kit.Clipped(plain.Line(about), kit.Caption, 1)))
	v.wanted = view
	v.decoding.AddLatest(func() {
		p := picture.New(v.run.Load(view.Frame))
		v.Do(func() {
			if v.wanted == view {
				v.screenshot.Set(p, view.Target)
			}
		})
	})
}
