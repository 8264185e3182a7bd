package app

import (
	"fmt"
	"path/filepath"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// Lines returns the words of a consent or of a card about calls, for where
// there is no window. They hold no password, but others' text, so show them as plain text.
func (r *Run) Lines(request agent.Request) (lines []string) {
	if request.Kind == agent.AskConsent {
		lines = append(lines, request.Terms.Title)
		for _, clause := range request.Terms.Clauses {
			lines = append(lines, "  - "+clause.Heading+". "+clause.Detail)
		}
		return lines
	}
	// What was measured comes last, where no long claim can push it out of view.
	first := r.Recorded(request.Steps[0])
	if first.Intent != "" {
		lines = append(lines, "  The agent says: "+first.Intent)
	}
	if frame := first.Target.Frame; frame != nil {
		lines = append(lines, "  Screenshot: "+filepath.Join(r.RecordDir(), frame.ID+".jpg"))
	}
	if len(request.Steps) == 1 {
		return append(lines, stepLines("", first)...)
	}
	for i, step := range request.Steps {
		lines = append(lines, stepLines(fmt.Sprintf("%d. ", i+1), r.Recorded(step))...)
	}
	return lines
}

// stepLines puts a text above the step that has no number, and beneath one that has.
func stepLines(number string, step agent.Step) (lines []string) {
	target := step.Target
	headline := number + target.Action + " " + target.Place()
	if number != "" {
		lines = append(lines, headline)
	}
	if target.Text != "" && step.Spec.InputSchema != nil {
		lines = append(lines, "  Arguments:\n"+target.Text)
	} else if target.Text != "" {
		lines = append(lines, "  Text: "+target.Text)
	}
	if target.Pastes && target.Site == "" { // a browser does not tell its clipboard
		lines = append(lines, "  Clipboard: "+target.Clipboard)
	}
	if target.Destination != "" {
		lines = append(lines, "  Address: "+target.Destination)
	}
	if number == "" {
		lines = append(lines, headline)
	}
	if step.Verdict.Concern == agent.Risky || target.Effect == tool.Open {
		lines = append(lines, "  Note: "+step.Verdict.Reason+".")
	}
	for _, warning := range target.Warnings {
		lines = append(lines, "  Note: "+warning)
	}
	return lines
}
