package run

import (
	"fyne.io/fyne/v2"

	"chaperone/computer/screen/native"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// helperOffer stands above the consent's buttons on a Wayland desktop that has no helper. It
// offers to switch that on, and has the user choose in so many words to do without.
func (ctl *controller) helperOffer(q *question) fyne.CanvasObject {
	offer := kit.Layers()
	say := func(text string) { kit.Fill(offer, kit.Wrapped(text, kit.Body)) }
	const afterLogin = "Chaperone's GNOME extension is installed. It works once you have logged out and in again."
	switchOn := func() {
		say("Switching it on…")
		ctl.screen.Work.Go(func() {
			status, err := native.SwitchOnHelper(ctl.screen.Context)
			ctl.do(func() {
				switch {
				case err != nil:
					say(card.Sentence(err.Error()))
				case status == native.HelperAfterLogin:
					say(afterLogin)
				case ctl.begun || ctl.session.Options.Serve:
					say("Chaperone's GNOME extension is on. It is used from Chaperone's next start.")
				case ctl.question == q && !q.answered:
					ctl.screen.StartTask(ctl.session.Options, ctl.task)
				}
			})
		})
	}
	column := kit.Column(8)
	switch ctl.session.Helper {
	case native.HelperOff:
		kit.Fill(offer, kit.Row(10,
			kit.Grow(1, kit.Wrapped("With Chaperone's GNOME extension, private applications are black, clicks have names, and the keys work everywhere.", kit.Body)),
			kit.NewButton("Switch it on", kit.Plain, switchOn)))
		column.Add(offer)
	case native.HelperAfterLogin:
		say(afterLogin)
		column.Add(offer)
	}
	if q.needsTick = ctl.session.ExposesPrivateApps(); q.needsTick {
		column.Add(kit.Check(kit.Wrapped("Share my screen although private applications may be seen", kit.Body), false, func(ticked bool) {
			q.needsTick = !ticked
			q.update()
		}))
	}
	return column
}
