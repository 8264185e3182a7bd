package run

import (
	"time"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/computer/host"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// A view shows a run: wide in the main window, or narrow in the panel.
type view struct {
	cardLayout
	ctl    *controller
	narrow bool

	state       *fyne.Container
	stateName   string
	counters    *kit.Text
	countdown   *kit.Text
	ticks       *time.Timer
	pause, take *kit.Button
	stop        *kit.Button
	resume      *kit.Button // Only the panel has it, for lack of room for Pause.

	address  *fyne.Container
	shownURL string
	// pictureArea holds the screenshot, beneath a [markerDrag] or an [inputForwarder] if there is one.
	pictureArea *fyne.Container
	screenshot  *picture.View
	drag        *markerDrag
	strip       *strip
	activity    *activity
	activityBox *fyne.Container
	instruction *kit.Field

	// card holds the question, the ending or the word on what is going on.
	card  *fyne.Container
	shown cardState
	doing *kit.Text
	body  *kit.Scroll
}

// A cardState is all that makes a card need building again.
type cardState struct {
	run       *app.Run // Only a run that has begun knows whether it has a sandbox.
	question  *question
	takenOver bool
	change    *change
	progress  progress
}

// showIn makes a window show the run.
func (ctl *controller) showIn(w fyne.Window) {
	v := &view{
		ctl: ctl, narrow: w != ctl.screen.Main,
		state: kit.Layers(), address: kit.Layers(), card: kit.Grow(1),
		counters: kit.Label("", kit.Caption), countdown: kit.Label("", kit.Caption),
		pause: kit.NewButton("Pause", kit.Plain, ctl.togglePause), stop: kit.NewButton("Stop", kit.Danger, ctl.stop),
		screenshot: picture.NewView(nil, nil), activity: newActivity(), activityBox: kit.Grow(1),
	}
	v.take = kit.NewButton("Take over", kit.Plain, ctl.takeOverOrHandBack)
	v.resume = kit.NewButton("Resume", kit.Plain, ctl.togglePause)
	v.pictureArea, v.strip, v.instruction = kit.Layers(v.screenshot), newStrip(ctl, v.update), ctl.instructionField()
	ctl.view = v
	page := func() *kit.Scroll { return v.body }
	if v.narrow {
		v.root, ctl.screen.Page = v.narrowLayout(), page
		v.update()
		w.SetContent(v.root)
	} else {
		v.root = v.wideLayout()
		v.update()
		ctl.screen.SetScreen(v.root, page)
	}
}

func (v *view) wideLayout() fyne.CanvasObject {
	ctl := v.ctl
	controls := kit.Row(10, v.pause, v.take, v.stop)
	if ctl.ending != nil {
		controls = kit.Layers()
		v.instruction.Hide()
		if !ctl.session.Options.Serve {
			kit.Fill(controls, kit.NewButton("New task", kit.Plain, ctl.screen.newTask))
		}
	}
	v.activityBox.Add(kit.Box(kit.Style{Fill: kit.Paper, Stroke: kit.Edge, Radius: 10, PadX: 14, PadY: 10},
		kit.Column(6, kit.Label("Activity", kit.Font{Size: 12, Bold: true}), kit.Grow(1, v.activity.scroll), v.instruction)))
	side := kit.Column(10, kit.Grow(2.7, v.card), v.activityBox)
	return kit.Column(0,
		kit.TopBar(v.state, kit.Grow(1, kit.Clipped(ctl.transcript.task, kit.Strong, 1)), v.counters, v.settingsLink(kit.Plain), controls),
		kit.Grow(1, kit.Pad(16, 16, kit.TallRow(16,
			kit.Grow(1, kit.Sized(240, 0, kit.Column(10, v.address, kit.Grow(1, v.pictureArea), v.strip.row))),
			kit.Sized(350, 380, side)))))
}

func (v *view) narrowLayout() fyne.CanvasObject {
	stopKey := host.KeyName(v.ctl.session.Settings().Keys.Stop)
	return kit.Column(0,
		kit.TopBar(v.state, kit.Grow(1), v.take, v.stop),
		kit.Grow(1, kit.Pad(14, 10, kit.Column(8,
			v.card,
			kit.Row(8, v.counters, kit.Grow(1), kit.Label(stopKey+" stops", kit.Caption))))))
}

func (v *view) update() {
	ctl, transcript := v.ctl, &v.ctl.transcript
	if name, ink := ctl.state(); name != v.stateName {
		v.stateName = name
		kit.Fill(v.state, kit.Pill(name, ink))
	}
	v.counters.Set(v.countersText())
	v.updateControls()
	v.strip.update()
	if state := (cardState{ctl.run, ctl.question, ctl.status.TakenOver, transcript.change, transcript.progress}); len(v.card.Objects) == 0 || state != v.shown {
		v.shown = state
		v.rebuildCard()
	}

	switch chosen, current, q := v.strip.chosen, transcript.current, ctl.question; {
	case chosen != nil:
		v.screenshot.Set(v.strip.picture, &chosen.target)
	case current == nil || current.picture == nil:
		v.screenshot.Set(transcript.latest, nil)
	case v.drag != nil && v.drag.moved != nil:
		v.screenshot.Set(current.picture, v.drag.moved)
	case q != nil && len(q.card.Steps) > 1:
		v.screenshot.Set(current.picture, &q.card.Steps[0].Of.Target, q.card.Steps[1:]...)
	default:
		v.screenshot.Set(current.picture, &current.target)
	}
	if p := v.screenshot.Picture; p != nil && p.Frame.URL != v.shownURL {
		v.shownURL = p.Frame.URL
		kit.Fill(v.address, addressLine(v.shownURL))
		kit.Show(v.address, v.shownURL != "")
	}
	v.activity.update(transcript)
	if ctl.question == nil && ctl.ending == nil && !ctl.status.TakenOver {
		v.doing.Set(ctl.doing())
	}
	v.tick()
	kit.Relayout(v.root)
}

func (v *view) updateControls() {
	status := v.ctl.status
	v.take.SetLabel(map[bool]string{false: "Take over", true: "Hand back"}[status.TakenOver])
	v.pause.SetLabel(map[bool]string{false: "Pause", true: "Resume"}[status.Paused && !status.TakenOver])
	v.pause.SetEnabled(!status.TakenOver)
	kit.Show(v.resume, status.Paused)
}

// rebuildCard leaves the keyboard with an instruction that is being written,
// and gives it to no button.
func (v *view) rebuildCard() {
	ctl, canvas := v.ctl, v.ctl.window().Canvas()
	if v.narrow || canvas.Focused() != fyne.Focusable(v.instruction) {
		canvas.Unfocus()
	}
	kit.Fill(v.pictureArea, v.screenshot)
	if v.drag = newMarkerDrag(v.screenshot, ctl.question, ctl.update); v.drag != nil {
		v.pictureArea.Add(v.drag)
	}
	kit.Fill(v.card, v.newCard())
	kit.Show(v.activityBox, ctl.question == nil || ctl.question.request.Kind != agent.AskPlan) // A plan needs the room.
	if ctl.status.TakesInput && ctl.ending == nil {
		forwarder := newInputForwarder(v.screenshot, ctl.session.Settings().Keys.Chords(), ctl.forwardInput)
		v.pictureArea.Add(forwarder)
		ctl.panel.takeFocus()
		canvas.Focus(forwarder)
	}
}
