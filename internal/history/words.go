package history

import (
	"cmp"
	"image"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/card"
)

var origin image.Point

var deciders = map[string]string{
	agent.ByUser: "the user", "grant": "a grant", "policy": "a rule", "timeout": "the timeout", "chaperone": "Chaperone",
}

func who(by string) string {
	if name, ok := deciders[by]; ok {
		return name
	}
	return by
}

func joined(lead, text string) string {
	if text == "" {
		return lead
	}
	return lead + ": " + text
}

// Ruling says who gave the verdict, and why.
func (s *Step) Ruling() string {
	if s.Verdict == "" && s.Outcome == Running {
		return "No verdict yet"
	} else if s.Verdict == "" {
		return "No verdict was given"
	}
	return joined(card.Capital(string(s.Verdict))+" by "+who(s.By), s.Reason)
}

// SentTo says where a frame went.
func (r *Run) SentTo(frame *tool.Frame) string {
	if to := r.FramesTo(frame); len(to) > 0 {
		return "sent to " + strings.Join(to, " and ")
	}
	return "not sent to anyone"
}

var questions = map[agent.Kind]string{
	agent.AskConsent: "the consent", agent.AskLimit: "going on", agent.AskRetry: "trying again",
	agent.AskQuestion: "the agent's question", agent.AskTakeOver: "taking over", agent.AskPassword: "giving a password",
	agent.AskPlan: "the plan",
}

// tell words an entry that is about no step, or returns "".
func tell(e agent.Entry) string {
	switch e.Kind {
	case agent.EntryAnswer:
		answer := map[bool]string{true: "Yes", false: "No"}[e.Choice == agent.Yes]
		text := joined(answer+" to "+questions[e.Asked]+", from "+who(e.By), e.Text)
		if plan := e.Plan; plan != nil {
			text += ". The plan: " + plan.Goal + " (" + strings.Join(plan.Steps, "; ") + "). Granted: " + cmp.Or(strings.Join(plan.Places, ", "), "nothing")
		}
		return text
	case agent.EntryInstruction:
		return joined("Added by "+who(e.By), e.Text)
	case agent.EntrySummary:
		return joined("The agent went on from its notes", e.Text)
	case agent.EntryTakeOver:
		return "The user took over"
	case agent.EntryHandBack:
		return "The user handed back"
	case agent.EntryNote:
		return joined("Note from "+who(e.By), e.Text)
	}
	return ""
}
