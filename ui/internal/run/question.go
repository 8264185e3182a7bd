package run

import (
	"cmp"
	"context"
	"time"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/host"
	"chaperone/computer/screen/native"
	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/ui/internal/fynefix"
	"chaperone/ui/internal/kit"
)

// On the user's screen an approved action moves the pointer, and the second
// half of a double click on Approve would land wherever it went. So the mouse is
// held until it has had no press for mouseHold. Where that cannot be done, the answer
// waits until there has been none for answerDelay, which is shorter as the user waits too.
const (
	mouseHold   = 500 * time.Millisecond
	answerDelay = 300 * time.Millisecond
)

// A question is a request on screen, with the buttons that answer it. Each
// request gets new buttons, so none inherits the focus or half a click.
type question struct {
	ctl     *controller
	request agent.Request
	card    card.Card
	yes, no *kit.Button
	reason  *kit.Field
	// prepare, if set, runs in the background before a Yes is given.
	prepare func() func()
	// grant and edit, if set, go with a Yes.
	grant *consent.Grant
	edit  func() *tool.Call
	// unticked are the places of a plan that a Yes leaves out.
	unticked []int
	// dismissChooser is set while the user picks a file.
	dismissChooser func()
	// withdraw takes its notification away.
	withdraw func()
	// markerMoved says that the marker is away from the point that a Yes would approve.
	markerMoved bool
	// needsTick says that a Yes waits for a box to be ticked.
	needsTick bool

	// settled is when the question began to take answers, or zero.
	settled  time.Time
	answered bool
	// delayed gives the answer.
	delayed *time.Timer
}

func (ctl *controller) newQuestion(request agent.Request) *question {
	q := &question{ctl: ctl, request: request, card: card.Of(request).Compact()}
	var delay time.Duration
	if ctl.onHost() && request.Kind == agent.AskCalls {
		delay = answerDelay
	}
	q.yes = kit.NewButton(q.card.Yes, kit.Primary, func() { q.answer(agent.Yes, delay) })
	q.no = kit.NewButton(q.card.No, kit.Plain, func() { q.answer(agent.No, 0) })
	q.yes.OnPress = func() { q.answerIn(delay) }
	if keys := ctl.session.Settings().Keys; request.Kind != agent.AskConsent {
		q.yes.Hint, q.no.Hint = host.KeyName(keys.Approve), host.KeyName(keys.Decline)
	}
	answers := map[agent.Kind]string{agent.AskQuestion: "Your answer", agent.AskPassword: "Password", agent.AskPlan: "Tell it what to change (optional)"}
	q.reason = kit.NewField(cmp.Or(answers[request.Kind], "Tell it why, or what to do instead (optional)"))
	q.reason.Password = request.Kind == agent.AskPassword
	q.reason.OnPress = func() { ctl.panel.takeFocus() }
	q.reason.OnChanged = func(string) { ctl.run.Extend(request.ID) }
	q.reason.OnSubmitted = func(text string) {
		if text != "" && q.takesText() {
			q.answer(agent.Yes, 0)
		} else if text != "" {
			q.answer(agent.No, 0)
		}
	}
	q.update()
	return q
}

// takesText reports whether the field holds the answer, and not a reason to decline.
func (q *question) takesText() bool {
	return q.request.Kind == agent.AskQuestion || q.request.Kind == agent.AskPassword
}

// whenSettled returns the content, and calls settled once that has been on screen for [app.Settle].
// The time counts from the first paint, however late a busy machine gets to it.
func (ctl *controller) whenSettled(content fyne.CanvasObject, settled func()) fyne.CanvasObject {
	return kit.Layers(kit.OnPainted(func() { time.AfterFunc(app.Settle, func() { ctl.do(settled) }) }), content)
}

func (q *question) settle() {
	q.settled = time.Now()
	q.update()
}

// ready reports whether the question takes a correction, and open whether it takes an answer.
func (q *question) ready() bool {
	return !q.settled.IsZero() && !q.answered && (!q.ctl.status.Paused || q.request.Kind == agent.AskConsent)
}

func (q *question) open() bool { return q.ready() && !q.markerMoved }

func (q *question) update() {
	q.yes.SetEnabled(q.open() && !q.needsTick)
	q.no.SetEnabled(q.open())
}

// answerByKey never settles a consent: that takes its own buttons.
func (q *question) answerByKey(choice agent.Choice) {
	if q != nil && q.request.Kind != agent.AskConsent {
		q.answer(choice, 0)
	}
}

func (q *question) answer(choice agent.Choice, delay time.Duration) {
	if !q.open() || choice == agent.Yes && q.needsTick {
		return
	}
	if choice == agent.Yes && len(q.request.Steps) > 0 && q.request.Steps[0].Target.NeedsFile {
		q.chooseFile()
		return
	}
	answer := agent.Answer{Choice: choice, Unticked: q.unticked}
	if choice == agent.No || q.takesText() || q.request.Kind == agent.AskPlan {
		answer.Text = q.reason.Text
	}
	if choice == agent.Yes && q.edit != nil {
		answer.Edited = q.edit()
	}
	q.give(answer, delay)
}

func (q *question) give(answer agent.Answer, delay time.Duration) {
	q.answered, answer.ID = true, q.request.ID
	q.update()
	ctl, run := q.ctl, q.ctl.run
	first, last := func() {}, func() { run.Answer(answer) }
	if answer.Choice == agent.Yes && q.prepare != nil {
		first = q.prepare()
	}
	if answer.Choice == agent.Yes && q.grant != nil {
		grant := *q.grant
		last = func() {
			given, err := run.Grants.ApproveWith(run.Run, answer, grant)
			if given != nil {
				ctl.do(func() {
					ctl.listGrant(*given)
					ctl.update()
				})
			}
			if err != nil {
				ctl.tell("Problem", card.Sentence(err.Error()))
			}
		}
	}
	run.Extend(answer.ID)
	q.delayed = time.AfterFunc(delay, func() {
		first()
		last()
	})
	if p := ctl.panel; delay > 0 && p != nil && p.mouse != nil {
		// As work of the window's, the hold outlasts a run that ends with this step.
		ctl.screen.Work.Go(func() {
			p.mouse.HoldMouse(mouseHold, func() {
				ctl.do(fynefix.ReadInput) // A press from before the hold must not land on what replaces the card.
				q.answerIn(0)
			})
		})
	}
}

// answerIn moves an answer that is still delayed to another time.
func (q *question) answerIn(delay time.Duration) {
	if q.delayed != nil && q.delayed.Stop() {
		q.delayed.Reset(delay)
	}
}

// unseenFor is how long a question waits out of sight before it is announced.
const unseenFor = 4 * time.Second

// waitingNotice is fixed: on Windows a notification's text passes through a shell.
const waitingNotice = "The agent is waiting for your answer."

// remind shows one notification if the question is ever out of sight, until the context ends.
func (ctl *controller) remind(ctx context.Context) {
	time.AfterFunc(unseenFor, func() {
		ctl.do(func() {
			if ctx.Err() != nil {
				return
			}
			// The panel stays on top, and never has the focus.
			window, covered := fynefix.NativeID(ctl.window()), ctl.panel == nil && !ctl.screen.InFront
			paused := ctl.status.Paused
			ctl.screen.Work.Go(func() {
				if paused || !covered && (window == 0 || native.Visible(window)) {
					ctl.remind(ctx)
				} else {
					fynefix.Notify(ctx, waitingNotice)
				}
			})
		})
	})
}
