package history

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/card"
)

// A Write is a request that a step set off, with its verdict.
type Write struct {
	Target  tool.Target `json:"target"`
	Verdict agent.Fate  `json:"verdict"`
	By      string      `json:"by"`
	Reason  string      `json:"reason,omitempty"`
	Risk    string      `json:"risk,omitempty"`
}

func (w Write) String() string {
	line := joined(w.Target.Action+": "+string(w.Verdict)+" by "+who(w.By), w.Reason)
	if fields := card.RequestOf(w.Target).Text; fields != "" {
		line += " (" + strings.ReplaceAll(fields, "\n", "; ") + ")"
	}
	return line
}

// A Receipt is what a run changed, as far as its record tells.
type Receipt []ReceiptPart

// A ReceiptPart lists one kind of thing that a run did.
type ReceiptPart struct {
	Heading string   `json:"heading"`
	Items   []string `json:"items"`
}

// A tally counts equal items, in the order in which they first came.
type tally struct {
	items  []string
	counts map[string]int
}

func (t *tally) add(items ...string) {
	for _, item := range items {
		if t.counts == nil {
			t.counts = map[string]int{}
		}
		if t.counts[item]++; t.counts[item] == 1 {
			t.items = append(t.items, item)
		}
	}
}

func (t *tally) part(heading string, several func(item string, n int) string) ReceiptPart {
	part := ReceiptPart{Heading: heading}
	for _, item := range t.items {
		part.Items = append(part.Items, several(item, t.counts[item]))
	}
	return part
}

func times(item string, n int) string {
	if n == 1 {
		return item
	}
	return fmt.Sprintf("%s (%d times)", item, n)
}

func steps(place string, n int) string {
	return strings.TrimSpace(fmt.Sprintf("%d %s %s", n, map[bool]string{true: "step", false: "steps"}[n == 1], place))
}

func receiptOf(all []*Step) Receipt {
	var saved, sent, withheld, uploaded, deleted, unasked tally
	for i, step := range all {
		if step.Result != nil {
			saved.add(step.Result.Files...)
		}
		if step.Target == nil {
			continue
		}
		t, done, deletes := *step.Target, step.Outcome == Done, step.Outcome == Done && step.Risk == consent.Deletes
		after, failed := ", after: "+t.Action, step.Result != nil && step.Result.WriteFailed
		if failed {
			after += " (it failed)"
		} else if !done && step.Outcome != Running && !slices.ContainsFunc(step.Writes, func(w Write) bool { return w.Verdict != agent.Allowed }) {
			after += " (it may not have arrived)" // The browser can end between the yes and the request.
		}
		// On a page, only a request or a link can have done what the button's words say.
		onlyWords := t.Site != "" && t.Effect != tool.FollowLink && len(step.Writes) == 0
		for _, w := range step.Writes {
			switch what := w.Target.Write.Request; {
			case w.Target.Effect == tool.Open:
			case w.Verdict != agent.Allowed:
				withheld.add(what + after)
				deletes = false
			default:
				sent.add(what + after)
				deletes = deletes || w.Risk == consent.Deletes || w.Target.Write.Method == http.MethodDelete
			}
		}
		switch {
		case failed || onlyWords && t.Effect != tool.Upload:
		case deletes:
			deleted.add(step.inShort())
		case done && t.Effect == tool.Upload && !nextIsWithheld(all[i:]):
			uploaded.add(strings.ReplaceAll(t.Text, "\n", ", ") + " to " + t.Site)
		case done && consent.Saves(t):
			saved.add(step.inShort())
		case done && step.Risk == consent.Sends && len(step.Writes) == 0:
			sent.add(step.inShort())
		}
		if works := t.Frame != nil && (t.Gesture != "" || t.Name != ""); works && step.started && step.By != agent.ByUser {
			unasked.add(tool.Target{App: t.App, Site: t.Site}.Place())
		}
	}
	return slices.DeleteFunc(Receipt{
		saved.part("Saved", times), sent.part("Sent", times), withheld.part("Not sent", times),
		uploaded.part("Uploaded", times), deleted.part("Deleted", times), unasked.part("Ran unasked", steps),
	}, func(part ReceiptPart) bool { return part.Items == nil })
}

// nextIsWithheld reports whether the first request that the steps set off was not sent.
func nextIsWithheld(steps []*Step) bool {
	i := slices.IndexFunc(steps, func(step *Step) bool { return len(step.Writes) > 0 })
	return i >= 0 && steps[i].Writes[0].Verdict != agent.Allowed
}

// inShort names a step with what it acted on.
func (s *Step) inShort() string {
	t := *s.Target
	for _, fact := range card.ContextOf(t) {
		if fact.Kind == card.Context {
			return t.Action + " " + fact.Label + " " + fact.Text
		}
	}
	t.Path = nil
	return strings.TrimSpace(t.Action + " " + t.Place())
}

// Lines gives each part a line, with its first few items.
func (r Receipt) Lines() (lines []string) {
	const most = 8
	for _, part := range r {
		items := slices.Clone(part.Items[:min(len(part.Items), most)])
		if more := len(part.Items) - most; more > 0 {
			items = append(items, fmt.Sprintf("and %d more", more))
		}
		lines = append(lines, part.Heading+": "+strings.Join(items, "; "))
	}
	return lines
}
