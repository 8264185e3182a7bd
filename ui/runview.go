package ui

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
)

// A runView shows a job: wide in the main window, or narrow in the panel.
type runView struct {
	cardLayout
	job    *job
	narrow bool

	state       *fyne.Container
	stateName   string
	tally       *kit.Text
	countdown   *kit.Text
	ticks       *time.Timer
	pause, take *kit.Button
	stop        *kit.Button
	resume      *kit.Button // the panel's, which has no room for Pause

	address  *fyne.Container
	shownURL string
	// stage is the shot, beneath the aim or the wheel if there is one.
	stage       *fyne.Container
	shot        *shot
	aim         *aim
	strip       *strip
	activity    *activity
	instruction *kit.Field

	// card holds the question, the ending or the word on what is going on.
	card  *fyne.Container
	shown cardState
	doing *kit.Text
	body  *kit.Scroll
}

// A cardState is all that makes a card need building again.
type cardState struct {
	run       *app.Run
	question  *question
	takenOver bool
	change    *change
}

// showIn makes a window show the job.
func (j *job) showIn(w fyne.Window) {
	v := &runView{
		job: j, narrow: w != j.shell.main,
		state: kit.Layers(), address: kit.Layers(), card: kit.Grow(1),
		tally: kit.Label("", kit.Caption), countdown: kit.Label("", kit.Caption),
		pause: kit.NewButton("Pause", kit.Plain, j.togglePause), stop: kit.NewButton("Stop", kit.Danger, j.stop),
		shot: newShot(nil, nil), activity: newActivity(),
	}
	v.take = kit.NewButton("Take over", kit.Plain, j.takeOverOrHandBack)
	v.resume = kit.NewButton("Resume", kit.Plain, j.togglePause)
	v.stage, v.strip, v.instruction = kit.Layers(v.shot), newStrip(j, v.update), j.instructionField()
	j.view = v
	page := func() *kit.Scroll { return v.body }
	if v.narrow {
		v.root, j.shell.page = v.narrowLayout(), page
		v.update()
		w.SetContent(v.root)
	} else {
		v.root = v.wideLayout()
		v.update()
		j.shell.show(v.root, page)
	}
}

func bar(items ...fyne.CanvasObject) fyne.CanvasObject {
	return kit.Column(0,
		kit.Box(kit.Style{Fill: kit.Bar, PadX: 16, PadY: 10}, kit.Sized(0, 36, kit.Row(10, items...))),
		kit.Sized(0, 1, kit.Box(kit.Style{Fill: kit.Edge}, kit.Layers())))
}

func (v *runView) wideLayout() fyne.CanvasObject {
	j := v.job
	controls := kit.Row(10, v.pause, v.take, v.stop)
	if j.ending != nil {
		controls = kit.Layers()
		v.instruction.Hide()
		if !j.talk.session.Options.Serve {
			kit.Fill(controls, kit.NewButton("New task", kit.Plain, j.shell.newTask))
		}
	}
	side := kit.Column(10,
		kit.Grow(2.7, v.card),
		kit.Grow(1, kit.Box(kit.Style{Fill: kit.Paper, Stroke: kit.Edge, Radius: 10, PadX: 14, PadY: 10},
			kit.Column(6, kit.Label("Activity", kit.Font{Size: 12, Bold: true}), kit.Grow(1, v.activity.scroll), v.instruction))))
	return kit.Column(0,
		bar(v.state, kit.Grow(1, kit.Clipped(j.talk.story.task, kit.Strong, 1)), v.tally, controls),
		kit.Grow(1, kit.Pad(16, 16, kit.TallRow(16,
			kit.Grow(1, kit.Sized(240, 0, kit.Column(10, v.address, kit.Grow(1, v.stage), v.strip.row))),
			kit.Sized(350, 380, side)))))
}

func (v *runView) narrowLayout() fyne.CanvasObject {
	stopKey := app.KeyName(v.job.talk.session.Settings.Keys.Stop)
	return kit.Column(0,
		bar(v.state, kit.Grow(1), v.take, v.stop),
		kit.Grow(1, kit.Pad(14, 10, kit.Column(8,
			v.card,
			kit.Row(8, v.tally, kit.Grow(1), kit.Label(stopKey+" stops", kit.Caption))))))
}

func (v *runView) update() {
	j, story := v.job, &v.job.talk.story
	if name, ink, fill := j.state(); name != v.stateName {
		v.stateName = name
		kit.Fill(v.state, kit.Pill(name, ink, fill))
	}
	v.tally.Set(v.tallyText())
	v.updateControls()
	v.strip.update()
	if state := (cardState{j.run, j.question, j.status.TakenOver, story.change}); len(v.card.Objects) == 0 || state != v.shown {
		v.shown = state
		v.rebuildCard()
	}

	switch chosen, current, q := v.strip.chosen, story.current, j.question; {
	case chosen != nil:
		v.shot.set(v.strip.picture, &chosen.target)
	case current == nil || current.picture == nil:
		v.shot.set(story.latest, nil)
	case v.aim != nil && v.aim.moved != nil:
		v.shot.set(current.picture, v.aim.moved)
	case q != nil && len(q.card.Steps) > 1:
		v.shot.set(current.picture, &q.card.Steps[0].Of.Target, q.card.Steps[1:]...)
	default:
		v.shot.set(current.picture, &current.target)
	}
	if p := v.shot.picture; p != nil && p.frame.URL != v.shownURL {
		if v.shownURL = p.frame.URL; v.shownURL == "" {
			kit.Fill(v.address)
		} else {
			kit.Fill(v.address, addressLine(v.shownURL))
		}
	}
	v.activity.update(story)
	if j.question == nil && j.ending == nil && !j.status.TakenOver {
		v.doing.Set(j.doing())
	}
	v.tick()
	kit.Relayout(v.root)
}

func (v *runView) updateControls() {
	status, take := v.job.status, "Take over"
	if status.TakenOver {
		take = "Hand back"
	}
	v.take.SetLabel(take)
	v.pause.SetLabel(map[bool]string{false: "Pause", true: "Resume"}[status.Paused && !status.TakenOver])
	v.pause.SetEnabled(!status.TakenOver)
	kit.Show(v.resume, status.Paused)
}

// rebuildCard leaves the keyboard with an instruction that is being written,
// and gives it to no button.
func (v *runView) rebuildCard() {
	j, canvas := v.job, v.job.window().Canvas()
	if v.narrow || canvas.Focused() != fyne.Focusable(v.instruction) {
		canvas.Unfocus()
	}
	kit.Fill(v.stage, v.shot)
	if v.aim = newAim(v.shot, j.question, j.update); v.aim != nil {
		v.stage.Add(v.aim)
	}
	kit.Fill(v.card, v.newCard())
	if j.status.TakesInput && j.ending == nil {
		keys := j.talk.session.Settings.Keys
		wheel := newWheel(v.shot, []tool.Chord{keys.Approve, keys.Decline, keys.TakeOver, keys.Stop, keys.Panel}, j.steer)
		v.stage.Add(wheel)
		j.panel.takeFocus()
		canvas.Focus(wheel)
	}
}

func (j *job) state() (name string, ink, fill kit.Color) {
	switch e := j.ending; {
	case e != nil && e.err == nil:
		return "Finished", kit.Green, kit.GreenFill
	case e != nil && errors.As(e.err, new(*agent.StopError)):
		return "Stopped", kit.Ink, kit.Grey
	case e != nil:
		return "Failed", kit.Red, kit.RedFill
	case j.status.TakenOver:
		return "Your turn", kit.Blue, kit.BlueFill
	case j.status.Paused:
		return "Paused", kit.Ink, kit.Grey
	case j.question != nil:
		return "Waiting for you", kit.Amber, kit.AmberFill
	default:
		return "Working", kit.Blue, kit.BlueFill
	}
}

func (j *job) doing() string {
	switch current := j.talk.story.current; {
	case j.status.Paused && j.run.Yielded():
		return "Paused, as you used the mouse or keyboard"
	case j.status.Paused:
		return "Paused"
	case j.run == nil:
		return "Starting…"
	case current != nil:
		return current.target.Action + "…"
	case j.talk.session.Options.Serve:
		return "Waiting for the agent…"
	default:
		return "Thinking…"
	}
}

var placeNames = map[tool.Surface]string{
	tool.Browser: "Browser", tool.UserBrowser: "Your Chrome", tool.Host: "Your screen", tool.Virtual: "Separate desktop",
}

func (v *runView) tallyText() string {
	session, status := v.job.talk.session, v.job.status
	var parts []string
	if session.Options.Demo {
		parts = append(parts, "Scripted demo")
	}
	if !v.narrow {
		for _, place := range []tool.Surface{session.BrowserSurface(), session.Options.Desktop} {
			if place != "" {
				parts = append(parts, placeNames[place])
			}
		}
	}
	if status.Steps > 0 && status.MaxSteps > 0 && !session.Options.Demo && !status.Ended {
		parts = append(parts, fmt.Sprintf("Step %d of %d", status.Steps, status.MaxSteps))
	} else if status.Steps > 0 {
		parts = append(parts, fmt.Sprintf("Step %d", status.Steps))
	}
	tokens := status.Usage.Input + status.Usage.CacheWrite + status.Usage.CacheRead + status.Usage.Output
	if tokens > 0 && (!v.narrow || !session.Priced()) {
		parts = append(parts, spellCount(tokens)+" tokens")
	}
	if cost := math.Ceil(status.Cost*100) / 100; cost > 0 && status.CostErrsHigh {
		parts = append(parts, fmt.Sprintf("est. up to $%.2f", cost))
	} else if cost > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", cost))
	}
	return strings.Join(parts, " · ")
}

func spellCount(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%dk", n/1e3)
	}
	return fmt.Sprint(n)
}
