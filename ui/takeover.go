package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// toggleTakeOver is the key's job.
func (j *job) toggleTakeOver() {
	if j.run != nil {
		run := j.run
		j.errands.add(false, run.ToggleTakeOver) // after what the user has typed
	}
}

func (j *job) takeOverOrHandBack() {
	if j.status.TakenOver {
		j.errands.add(false, j.run.Resume)
	} else if j.run != nil {
		j.run.TakeOver()
	}
}

func (j *job) steer(input tool.Input) {
	run := j.run
	j.errands.add(input.Kind == tool.PointerMove, func() {
		_ = run.ForwardInput(j.shell.ctx, input) // the live view shows what came of it
	})
}

func (v *runView) takeOverCard() cardParts {
	j := v.job
	how := "Use your screen as you always do."
	if j.status.TakesInput {
		how = "Click and type in the picture."
	} else if j.run.Surface() != tool.Host {
		how = "The picture takes no input just now."
	}
	c := cardParts{edge: kit.Blue, body: []fyne.CanvasObject{
		kit.Wrapped("You have the controls", kit.Title),
		kit.Wrapped(how+" Until you hand back, the agent sees nothing, nothing is recorded and no time runs.", kit.Body),
	}}
	if v.narrow && j.status.TakesInput {
		c.body = append(c.body, v.stage)
	}
	if wish := j.talk.story.wish; wish != "" {
		c.body = append(c.body, v.fact(card.Fact{Kind: card.Claim, Label: "The agent asked", Text: wish}))
	}
	if j.run.CanSignIn() {
		c.foot = append(c.foot, v.signIn())
	}

	// It stands where Take over stood, so it too lets a double click pass.
	back := kit.NewButton("Hand back", kit.Primary, j.takeOverOrHandBack)
	back.Hint = app.KeyName(j.talk.session.Settings.Keys.TakeOver)
	back.Disable()
	c.foot = append(c.foot, kit.Layers(kit.OnPainted(func() { time.AfterFunc(app.Settle, func() { j.do(back.Enable) }) }), back))
	return c
}

func (v *runView) signIn() fyne.CanvasObject {
	const offer = "If a site refuses this browser, open the same profile in an ordinary window."
	j, run, about := v.job, v.job.run, kit.Wrapped(offer, kit.Caption)
	var open *kit.Button
	tell := func(text string, enabled bool) {
		about.Set(text)
		open.SetEnabled(enabled)
		kit.Relayout(v.root)
	}
	open = kit.NewButton("Sign in yourself", kit.Plain, func() {
		tell("Sign in in the window that opens. Then close it, and hand back.", false)
		go func() {
			text := offer
			if err := run.SignIn(); err != nil {
				text = card.Sentence(err.Error())
			}
			j.do(func() { tell(text, true) })
		}()
	})
	return kit.Column(6, about, open)
}
