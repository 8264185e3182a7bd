package consent

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"chaperone/agent/tool"
	"chaperone/consent/internal/words"
)

// riskOfAnswer judges a button by the question that it answers, and by its page.
func riskOfAnswer(t tool.Target) string {
	name, c := cmp.Or(t.Submit, t.Name), t.Context
	if t.Submit == "" && !slices.Contains([]string{"button", "link", "clickable", "dialog"}, t.Role) || t.Gesture == tool.Move || t.Gesture == tool.Scroll {
		return ""
	}
	label, asked := words.Of(name), questionIn(c)
	yes, saves := label.Has(words.Yes) || t.Role == "dialog", label.Has(words.Save)
	switch {
	case t.Role != "dialog" && (label.Has(words.Cancel) || !strings.ContainsFunc(name, unicode.IsLetter)):
		return ""
	case t.Role != "dialog" && label.Has(words.No):
		return riskOfNo(c)
	case !yes && !saves && (c.Kind != tool.InDialog || leavesPage(t)):
		return ""
	}
	sentences := asked.questions
	if yes {
		sentences = asked.all
	}
	for _, sentence := range sentences {
		if reason := firstHazard(sentence.WithoutHarmless().Has); reason != "" {
			return reason
		}
	}
	if asked.warns && !saves && (!asked.toSave || !yes) {
		return "it may not be possible to undo"
	}
	page := placeOf(c)
	switch {
	case t.Role == "dialog" || c.Kind == tool.InDialog && len(asked.questions) == 0 && !saves:
		// A mere notice is closed by its OK on any page.
	case yes && page.Has(words.Checkout):
		return reasonFor(words.Purchase)
	case saves && page.Has(words.Checkout), (saves || yes) && t.Role != "link" && page.Has(words.Account) && (saves || page.Has(words.Access)):
		return "it looks like changing an account"
	case (saves || yes) && t.Role != "link" && page.Has(words.Details):
		return reasonFor(words.Send)
	}
	return ""
}

func riskOfNo(c tool.Context) string {
	if questionIn(c).toSave {
		return discardsWork
	}
	return ""
}

// A question is what a dialog, or the words beside a button, put to the user.
type question struct {
	// questions are the sentences that ask, and all is whatever a bare yes agrees to.
	questions, all []words.Text
	warns, toSave  bool
}

// maxQuestion is the most characters of a dialog that are one question. More is a page of settings.
const maxQuestion = 700

var sentencePattern = regexp.MustCompile(`(?:[^.?!。？！؟;]|\.\S)+[.?!。？！؟;]*`)

func questionIn(c tool.Context) (q question) {
	whole := c.Kind == tool.InDialog && len([]rune(c.Text())) <= maxQuestion
	var others []words.Text
	for i, part := range slices.Concat([]string{c.Title}, c.Words) {
		for _, sentence := range sentencePattern.FindAllString(part, -1) {
			text := words.Of(sentence)
			greek := strings.HasSuffix(sentence, ";") && strings.ContainsFunc(sentence, func(r rune) bool { return unicode.Is(unicode.Greek, r) })
			if greek || strings.ContainsAny(sentence, "?？؟") || text.Has(words.Question) || whole && text.Has(words.Announces) {
				q.questions = append(q.questions, text.Asked())
				q.toSave = q.toSave || text.Has(words.AsksToSave) && !text.Has(words.Discard)
			} else if whole || i == 0 && c.Kind != tool.InRow {
				others = append(others, text)
			}
			q.warns = q.warns || (whole || c.Kind != tool.InDialog) && text.Has(words.Loss)
		}
	}
	q.all = slices.Clone(q.questions)
	for _, text := range others {
		// Under "The file was deleted." OK is harmless, unless something is asked too.
		if len(q.questions) > 0 {
			text = text.Asked()
		}
		q.all = append(q.all, text)
	}
	return q
}

// placeOf returns the words that say which page it is.
func placeOf(c tool.Context) words.Text {
	u, err := url.Parse(c.Address)
	if err != nil || c.Address == "" {
		return words.Text{}
	}
	return words.Of(c.Page + " " + c.Title + " " + u.Path + " " + u.Fragment)
}

// leavesPage reports whether a link leads to another document.
func leavesPage(t tool.Target) bool {
	to, _, _ := strings.Cut(t.Destination, "#")
	from, _, _ := strings.Cut(t.Context.Address, "#")
	return t.Effect == tool.FollowLink && tool.SiteOf(to) != "" && to != from
}
