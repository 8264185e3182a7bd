package consent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent/internal/words"
)

// A hazard is a kind of consequence, with the reason that the user is given.
type hazard struct {
	kind   words.Kind
	reason string
}

// The reasons by which a run's receipt knows a step or a request.
const (
	Deletes = "it looks like deleting something"
	Sends   = "it looks like sending something"
)

const (
	discardsWork   = "it may discard work that is not saved"
	declinedBefore = "it leads to an address that was not approved before"
)

// hazards are tried in this order.
var hazards = []hazard{
	{words.CloseAccount, "it looks like closing an account or an order"},
	{words.Delete, Deletes},
	{words.Access, "it looks like changing a password or who has access"},
	{words.Purchase, "it looks like a purchase"},
	{words.Discard, discardsWork},
	{words.Overwrite, "it looks like overwriting something"},
	{words.SignUp, "it looks like making an account"},
	{words.Send, Sends},
	{words.Publish, "it looks like publishing something"},
	{words.Run, "it looks like running a program"},
	{words.Terms, "it looks like accepting terms"},
}

func reasonFor(kind words.Kind) string {
	return firstHazard(func(other words.Kind) bool { return other == kind })
}

func firstHazard(found func(words.Kind) bool) string {
	if i := slices.IndexFunc(hazards, func(h hazard) bool { return found(h.kind) }); i >= 0 {
		return hazards[i].reason
	}
	return ""
}

// flagged gives the provider's reason, behind our own so that it cannot hide that.
func (p Policy) flagged(step agent.Step) string {
	reason := "the model's provider flagged it: " + strings.TrimSuffix(step.Call.Flag, ".")
	if own := p.risk(step.Target); own != "" {
		return own + ", and " + reason
	}
	return reason
}

var programFile = regexp.MustCompile(`(?i)//[^/]+/[^?#]*\.(exe|msi|msix|dmg|pkg|deb|rpm|appimage|apk|bat|scr)($|[?#])`)

var fileName = regexp.MustCompile(`(?i)\S\.(txt|md|pdf|csv|docx?|xlsx?|pptx?|od[tsp]|jpe?g|png|gif|zip|mp[34]|html?|json)$`)

// risk says why a call is risky, or returns "". It is a heuristic.
func (p Policy) risk(t tool.Target) string {
	switch {
	case t.Effect == tool.Upload:
		return "it uploads a file"
	case t.Effect == tool.Launch && t.Shell:
		return "it can run a command"
	case t.Effect == tool.Launch || t.Effect == tool.Raise:
		return "" // an application may be called anything
	case t.Effect == tool.RunScript:
		return "it runs a script"
	case t.Effect == tool.Resend:
		return "it sends a form again"
	case t.Password && t.Gesture != tool.Click && t.Gesture != tool.Move:
		return "it enters a password"
	case t.Shell && (t.Gesture == tool.Type || t.Gesture == tool.Press || t.Pastes):
		return "it can run a command"
	case t.Effect == tool.FollowLink && programFile.MatchString(t.Destination):
		return "it downloads a program"
	case t.Dismisses:
		return riskOfNo(t.Context)
	}
	labels := slices.Concat([]string{t.Submit}, t.Labels)
	if !takesText(t) { // what a text field is called says what to write in it, not what happens
		labels = append(labels, t.Name)
	}
	// What is moved may be called anything, and so may a file in an application's list.
	if t.Gesture == tool.Drag && t.Role != "button" && t.Role != "slider" || t.Role == "cell" && t.App != "" && fileName.MatchString(t.Name) {
		labels = slices.DeleteFunc(labels, func(label string) bool { return label == t.Name })
	}
	for _, label := range labels {
		text := words.Of(label)
		if reason := riskOfLabel(t, text); reason != "" && label != t.Submit && slices.Contains(t.MayPress, label) {
			return fmt.Sprintf("its keys might go on to press '%.40s', and then %s", label, reason)
		} else if reason != "" {
			return reason
		} else if slices.ContainsFunc(p.RiskyWords, text.Mentions) {
			return "it has one of your risky words"
		}
	}
	if slices.ContainsFunc(t.Distant, func(label string) bool { return words.Of(label).WithoutHarmless().Has(words.Send) }) {
		return Sends
	} else if reason := cmp.Or(riskOfIcon(t), riskOfAnswer(t), riskOfForm(t)); reason != "" {
		return reason
	} else if name := words.Of(cmp.Or(t.Submit, t.Name)); (t.Role == "button" || t.Submit != "") && name.Has(words.Commit) {
		return "it looks like confirming something"
	}
	return ""
}

func riskOfLabel(t tool.Target, label words.Text) string {
	if label.Has(words.Discard) {
		return discardsWork // "Don't save" begins as harmlessly as "Don't send"
	} else if t.Gesture == tool.Drag && label.Has(words.Trash) {
		return reasonFor(words.Delete)
	}
	if label = label.WithoutHarmless(); t.Role == "link" || strings.Contains(t.Role, "radio") {
		label = label.Ends() // a headline or an explanation may have any word in it
	}
	return firstHazard(func(kind words.Kind) bool {
		switch {
		case t.Role == "tab" && t.Gesture == tool.Click:
			return false // it only shows its page
		case kind == words.Terms && t.Role == "checkbox" && t.Submit == "":
			return false // they are accepted when its form is sent
		case kind == words.SignUp && t.Role == "link" && (leavesPage(t) || t.Context.Kind != tool.InForm && t.Context.Kind != tool.InDialog):
			return false // it leads to the form
		case t.Role == "link" && leavesPage(t) && (kind == words.Publish && label.Mentions("create") || kind == words.Send && label.Mentions("upload")):
			return false // and so do these
		}
		return label.Has(kind)
	})
}

// riskOfIcon judges a control that has a sign or a picture in place of words.
func riskOfIcon(t tool.Target) string {
	icon, name := words.Of(t.Icon), strings.TrimSpace(t.Name)
	cross := name == "x" || name == "X" || !strings.ContainsFunc(name, unicode.IsLetter) && strings.ContainsAny(name, "×✕✖✗✘❌⨯⊗⛔➖")
	switch {
	case takesText(t):
		return ""
	case strings.Contains(name, "🗑") || cross && t.Context.Kind == tool.InRow:
		return reasonFor(words.Delete)
	case strings.ContainsAny(name, "💳💸") && !strings.ContainsFunc(name, unicode.IsLetter):
		return reasonFor(words.Purchase)
	case strings.ContainsAny(name, "📤📨➤✈") && !strings.ContainsFunc(name, unicode.IsLetter):
		return reasonFor(words.Send)
	}
	return firstHazard(icon.HasIcon)
}

// riskOfForm judges input that sends a form by what the form holds.
func riskOfForm(t tool.Target) string {
	button := words.Of(cmp.Or(t.Submit, t.Name))
	if t.Role == "searchbox" || button.Has(words.Cancel) {
		return ""
	} else if reason := riskOfChoice(t, button); reason != "" || t.Effect != tool.SubmitForm || button.WithoutHarmless() != button {
		return reason
	}
	passwords := 0
	for _, field := range t.Context.Fields {
		switch {
		case field.Card && field.Masked:
			return reasonFor(words.Purchase)
		case field.Ticked && words.Of(field.Name).Has(words.Terms):
			return reasonFor(words.Terms)
		case field.Password && field.Masked:
			passwords++
		}
	}
	if passwords > 1 { // one is a sign-in
		return reasonFor(words.Access)
	} else if placeOf(t.Context).Has(words.Details) {
		return reasonFor(words.Send)
	}
	return ""
}

// riskOfChoice judges a button that carries out what was chosen beside it, as 'Apply' does under a list.
func riskOfChoice(t tool.Target, button words.Text) string {
	if t.Effect != tool.SubmitForm && (t.Role != "button" || !button.Has(words.Yes)) {
		return ""
	}
	for _, field := range t.Context.Fields {
		chosen := words.Of(field.Value).WithoutHarmless().Ends()
		reason := firstHazard(func(kind words.Kind) bool {
			return slices.Contains([]words.Kind{words.CloseAccount, words.Delete, words.Overwrite}, kind) && chosen.Has(kind)
		})
		if field.Chosen && reason != "" {
			return reason
		}
	}
	return ""
}
