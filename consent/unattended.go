package consent

import "chaperone/agent"

// Unattended says who answers in place of the user.
type Unattended string

// The ways to run. Under Deny and Off nobody is asked, and a limit or a
// model's failure ends the run.
const (
	Attended Unattended = ""     // the user answers
	Deny     Unattended = "deny" // routine calls run, and all others are skipped
	Off      Unattended = "off"  // every call that would ask runs
)

// Answer is a standing answer for agent.Config. It never gives a consent.
func (u Unattended) Answer(request agent.Request) (agent.Answer, bool) {
	if u != Deny && u != Off {
		return agent.Answer{}, false
	}
	answer := agent.Answer{ID: request.ID, Choice: agent.No, By: "--confirm " + string(u)}
	if request.Kind != agent.AskCalls {
		return answer, true
	}
	for _, step := range request.Steps {
		if u == Deny && step.Verdict.Concern != agent.Routine {
			reason := step.Verdict.Reason
			if step.Call.Flag != "" {
				reason = "it may be risky" // the result goes on to give the flag
			}
			answer.Text = reason + ", and nobody is there to approve it; go on without it, or stop and say so"
			return answer, true
		}
	}
	answer.Choice = agent.Yes
	return answer, true
}
