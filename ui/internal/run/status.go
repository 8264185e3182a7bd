package run

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
)

func (ctl *controller) state() (name string, ink kit.Color) {
	switch e := ctl.ending; {
	case e != nil && e.err == nil:
		return "Finished", kit.Green
	case e != nil && errors.As(e.err, new(*agent.StopError)):
		return "Stopped", kit.Ink
	case e != nil:
		return "Failed", kit.Red
	case ctl.status.TakenOver:
		return "Your turn", kit.Blue
	case ctl.status.Paused:
		return "Paused", kit.Ink
	case ctl.question != nil:
		return "Waiting for you", kit.Amber
	default:
		return "Working", kit.Blue
	}
}

func (ctl *controller) doing() string {
	switch current := ctl.transcript.current; {
	case ctl.status.Paused && ctl.run.PausedByInput():
		return "Paused, as you used the mouse or keyboard"
	case ctl.status.Paused:
		return "Paused"
	case !ctl.status.RetryAt.IsZero():
		return "The model is busy. Trying again in " + max(0, time.Until(ctl.status.RetryAt)).Round(time.Second).String() + "…"
	case ctl.run == nil:
		return "Starting…"
	case current != nil:
		return current.target.Action + "…"
	case ctl.session.Options.Serve:
		return "Waiting for the agent…"
	default:
		return "Thinking…"
	}
}

var placeNames = map[tool.Surface]string{
	tool.Browser: "Browser", tool.UserBrowser: "Your Chrome", tool.Host: "Your screen", tool.Virtual: "Separate desktop",
}

func (v *view) countersText() string {
	session, status := v.ctl.session, v.ctl.status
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
	tokens := status.Usage.Total()
	if tokens > 0 && (!v.narrow || !session.Priced()) {
		parts = append(parts, formatCount(tokens)+" tokens")
	}
	if cost := math.Ceil(status.Cost*100) / 100; cost > 0 && status.CostErrsHigh {
		parts = append(parts, fmt.Sprintf("est. up to $%.2f", cost))
	} else if cost > 0 {
		parts = append(parts, fmt.Sprintf("$%.2f", cost))
	}
	return strings.Join(parts, " · ")
}

func formatCount(n int64) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%dk", n/1e3)
	}
	return fmt.Sprint(n)
}

// tick keeps the countdown going. No timer runs while there is none.
func (v *view) tick() {
	status := v.ctl.status
	left := max(0, time.Until(status.Deadline))
	text, lasts := countdown(left)
	if status.Deadline.IsZero() {
		text = ""
	}
	if !status.RetryAt.IsZero() && v.ctl.ending == nil {
		left, lasts = max(0, time.Until(status.RetryAt)), time.Second
		v.doing.Set(v.ctl.doing())
	} else if status.Deadline.IsZero() {
		v.countdown.Set("")
		return
	}
	if v.countdown.Set(text); v.ticks == nil && left > 0 || v.ticks != nil && v.ticks.Stop() {
		v.ticks = time.AfterFunc(lasts+time.Millisecond, func() {
			v.ctl.do(func() {
				v.ticks = nil
				v.tick()
				kit.Relayout(v.root)
			})
		})
	}
}

// countdown words the time left, and says how long those words hold. They change
// seldom until the end, as each change paints the whole window.
func countdown(left time.Duration) (text string, lasts time.Duration) {
	step, unit, name := time.Second, time.Second, "s"
	if left > time.Minute {
		step, unit, name = time.Minute, time.Minute, "min"
	} else if left > 10*time.Second {
		step = 10 * time.Second
	}
	shown := (left + step - 1).Truncate(step)
	return fmt.Sprintf("stops within %d %s", shown/unit, name), left - (shown - step)
}
