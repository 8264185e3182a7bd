package run

import (
	"fyne.io/fyne/v2"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

// repairButtons are the ways to go on from a saved task's step that was not done.
func (ctl *controller) repairButtons(end app.TaskEnd) (buttons []fyne.CanvasObject) {
	s := ctl.screen
	button := func(label string, look kit.Look, repair history.Repair) *kit.Button {
		return kit.NewButton(label, look, func() { s.startRun(s.Context, app.Task{Text: ctl.task, Repair: repair}, func(*app.Run, error) {}) })
	}
	buttons = append(buttons, kit.Row(10,
		kit.Grow(1, button("Do it myself", kit.Plain, history.ByHand)),
		kit.Grow(1, button("Let the model finish", kit.Plain, history.ByModel))))
	if end.CanPoint {
		buttons = append(buttons, button("Point at the right one", kit.Primary, history.Point))
	}
	return buttons
}

// keepRepair offers to write what the user pointed at into the task.
func (v *view) keepRepair() fyne.CanvasObject {
	s, session, slot := v.ctl.screen, v.ctl.session, kit.Layers()
	kit.Fill(slot, kit.NewButton("Keep the repair in the task", kit.Primary, func() {
		s.Serial.Add(func() {
			err := session.KeepRepairs()
			v.ctl.do(func() {
				notice := kit.Notice("The task has the repair now.", kit.Green)
				if err != nil {
					notice = kit.Notice(card.Sentence(err.Error()), kit.Red)
				}
				kit.Refill(s.Main.Content(), slot, notice)
			})
		})
	}))
	return slot
}
