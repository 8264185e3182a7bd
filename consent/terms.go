package consent

import (
	"fmt"

	"chaperone/agent"
)

// HostRun holds the settings that the consent for the user's screen speaks of.
type HostRun struct {
	// Display is the number of the monitor.
	Display int
	// Recipient receives the frames. It is empty if they stay in the program.
	Recipient  string
	Policy     Policy
	Unattended Unattended
	// StopWith names the key that stops the run.
	StopWith  string
	RecordDir string
	// KeepDays is how long the record is kept. Zero is for ever.
	KeepDays int
}

// Terms returns what the user agrees to: who receives the frames, what runs
// unasked, and where the record goes.
func (h HostRun) Terms() *agent.Terms {
	return &agent.Terms{
		Title:   "Let the agent use your screen?",
		Clauses: []agent.Clause{h.frames(), h.input(), h.record()},
	}
}

func (h HostRun) frames() agent.Clause {
	if h.Recipient == "" {
		return agent.Clause{
			Heading: fmt.Sprintf("Screenshots of Display %d are taken, and sent nowhere", h.Display),
			Detail:  "This run follows a script, with no AI model. The screenshots include other windows and notifications.",
		}
	}
	return agent.Clause{
		Heading: fmt.Sprintf("Everything on Display %d is sent to %s", h.Display, h.Recipient),
		Detail:  "That includes other windows and notifications, each time the agent looks. It looks without asking.",
	}
}

func (h HostRun) input() agent.Clause {
	asks := "You approve each action first."
	switch {
	case h.Unattended == Off:
		asks = "Every action runs without asking you."
	case h.Unattended == Deny:
		asks = "Nobody is asked: actions that look risky or cannot be named are skipped, and the rest run."
	case h.Policy.OnlyRisky:
		asks = "You approve actions that look risky or cannot be named. The rest run without asking you."
	}
	return agent.Clause{
		Heading: "It can move the pointer and type as you",
		Detail:  fmt.Sprintf("%s %s stops it at any time.", asks, h.StopWith),
	}
}

func (h HostRun) record() agent.Clause {
	kept := "until you delete them"
	if h.KeepDays == 1 {
		kept = "for a day or " + kept
	} else if h.KeepDays > 1 {
		kept = fmt.Sprintf("for %d days or %s", h.KeepDays, kept)
	}
	return agent.Clause{
		Heading: "A record stays on this computer",
		Detail:  fmt.Sprintf("Screenshots and steps, %s, in %s", kept, h.RecordDir),
	}
}
