// Package selftest is the screens of the self-test: its offer and consent, its test window and its report.
package selftest

import (
	"context"
	"time"

	"fyne.io/fyne/v2"

	"chaperone/computer/selftest"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/doctor"
	"chaperone/ui/internal/kit"
)

// A Screen is the self-test's screens, with what they are handed.
type Screen struct {
	*kit.Window
	App       *app.App
	NewWindow func() fyne.Window
	// Back leaves for the start screen.
	Back func(problem error)
}

// Offer asks whether to run the self-test before a first run on the user's screen. It calls
// proceed if the user does without it, or goes on after its report.
func (s *Screen) Offer(proceed func()) {
	system := selftest.ThisSystem()
	skip := func() {
		s.Serial.Add(func() {
			if history, err := app.SelfTests(); err == nil {
				_ = history.Record(system, nil) // At worst it is offered again.
			}
			s.Do(proceed)
		})
	}
	s.Ask("Chaperone has never been tested on "+system.Name+". The self-test shows whether its promises hold on your computer.",
		func() { s.Run(func(report selftest.Report, err error) { s.showReport(report, err, proceed) }) },
		kit.NewButton("Cancel", kit.Plain, func() { s.Back(nil) }), kit.NewButton("Go on without it", kit.Plain, skip))
}

// Show asks for the consent, runs the self-test and shows its report.
func (s *Screen) Show() {
	back := func() { s.Back(nil) }
	s.Ask(Purpose, func() { s.Run(func(report selftest.Report, err error) { s.showReport(report, err, back) }) },
		kit.NewButton("Cancel", kit.Plain, back))
}

// Purpose is the reason to give [Screen.Ask] when the user has asked for the self-test.
const Purpose = "The self-test shows whether Chaperone's promises hold on your computer."

// Ask shows the terms, and calls agreed if the user agrees. The other buttons stand before that one.
func (s *Screen) Ask(reason string, agreed func(), others ...fyne.CanvasObject) {
	s.Serial.Add(func() {
		terms, err := doctor.SelfTestTerms(s.Context, s.App)
		s.Do(func() {
			if err != nil {
				s.Back(err)
				return
			}
			list := kit.Column(10)
			for _, term := range terms {
				list.Add(kit.Wrapped(term, kit.Body))
			}
			// A second click on the button that led here must not agree.
			yes := kit.NewButton("Run the self-test", kit.Primary, agreed)
			yes.Disable()
			settle := kit.OnPainted(func() { time.AfterFunc(app.Settle, func() { s.Do(yes.Enable) }) })
			s.show(kit.Column(10, kit.Wrapped("Test Chaperone on your screen?", kit.Title), kit.Wrapped(reason, kit.Quiet), kit.Card(kit.Edge, list)),
				append(others, kit.Layers(settle, yes))...)
		})
	})
}

// Run runs the self-test, for which the user has given their consent, with the main window
// hidden. It calls done on the main goroutine, unless the window has closed.
func (s *Screen) Run(done func(selftest.Report, error)) {
	s.Main.SetContent(kit.Layers())
	s.Main.Hide()
	s.Serial.Add(func() {
		ctx, cancel := context.WithCancelCause(s.Context)
		defer cancel(nil)
		report, err := doctor.SelfTest(ctx, s.App, &front{screen: s, cancel: cancel})
		s.Do(func() { done(report, err) })
	})
}

var pills = map[selftest.Outcome]struct {
	label string
	ink   kit.Color
}{selftest.Passed: {"Passed", kit.Green}, selftest.Failed: {"Failed", kit.Red}, selftest.NotChecked: {"Not checked", kit.Amber}}

func (s *Screen) showReport(report selftest.Report, err error, proceed func()) {
	defer s.Main.Show()
	if err != nil {
		s.Back(err)
		return
	}
	verdict, list := "The self-test passed", kit.Column(8)
	if err := report.Err(); err != nil {
		verdict = card.Capital(err.Error())
	}
	for _, r := range report.Results {
		list.Add(kit.Row(10, kit.Sized(104, 0, kit.Row(0, kit.Pill(pills[r.Outcome].label, pills[r.Outcome].ink))),
			kit.Sized(120, 0, kit.Wrapped(string(r.Check), kit.Font{Size: 13, Bold: true})), kit.Grow(1, kit.Wrapped(card.Capital(r.Text), kit.Font{Size: 13}))))
	}
	s.show(kit.Column(10, kit.Wrapped(verdict, kit.Title), kit.Wrapped(report.Heading, kit.Quiet), kit.Card(kit.Edge, list)),
		kit.CopyButton("Copy the report", report.String()), kit.NewButton("Continue", kit.Primary, proceed))
}

func (s *Screen) show(content fyne.CanvasObject, buttons ...fyne.CanvasObject) {
	page := kit.NewScroll(content)
	row := kit.Row(10, append([]fyne.CanvasObject{kit.Grow(1)}, buttons...)...)
	s.SetScreen(kit.Centered(740, kit.Pad(26, 20, kit.Column(14, kit.Grow(1, page), row))), func() *kit.Scroll { return page })
}
