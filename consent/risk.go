package consent

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"chaperone/agent"
	"chaperone/agent/tool"
)

//go:embed risky.txt
var riskyFile string

// A hazard is a kind of risky action and the words that suggest it.
type hazard struct {
	reason  string
	phrases []string
}

var hazards = sync.OnceValue(func() (all []hazard) {
	for line := range strings.Lines(riskyFile) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			all = append(all, hazard{reason: strings.Trim(line, "[]")})
		default:
			last := &all[len(all)-1]
			last.phrases = append(last.phrases, strings.Split(line, ",")...)
		}
	}
	return all
})

// flagged gives the provider's reason, behind our own so that it cannot hide that.
func (p Policy) flagged(step agent.Step) string {
	reason := "the model's provider flagged it: " + strings.TrimSuffix(step.Call.Flag, ".")
	if own := p.risk(step.Target); own != "" {
		return own + ", and " + reason
	}
	return reason
}

// risk says why a call is risky, or returns "". It is a heuristic.
func (p Policy) risk(target tool.Target) string {
	switch {
	case target.Effect == tool.Upload:
		return "it uploads a file"
	case target.Effect == tool.RunScript:
		return "it runs a script"
	case target.Effect == tool.Resend:
		return "it sends a form again"
	case target.Password && target.Gesture != tool.Click && target.Gesture != tool.Move:
		return "it enters a password"
	case target.Shell && (target.Gesture == tool.Type || target.Gesture == tool.Press || target.Pastes):
		return "it can run a command"
	}
	// What a text field is called says what to write in it, not what happens.
	name := target.Name
	if takesText(target) {
		name = ""
	}
	words := fold(name) + "|" + fold(target.Submit)
	for _, label := range target.Labels {
		words += "|" + fold(label)
	}
	for _, h := range append(slices.Clip(hazards()), hazard{"it has one of your risky words", p.RiskyWords}) {
		if slices.ContainsFunc(h.phrases, func(phrase string) bool { return mentions(words, phrase) }) {
			return h.reason
		}
	}
	return ""
}

// fold writes text as lower-case words with a space on each side, without
// accents and without the invisible characters that could hide a word.
func fold(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r), r >= 0x300 && r <= 0x36f, unicode.Is(unicode.Variation_Selector, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		default:
			return ' '
		}
	}, norm.NFKD.String(text))
	return " " + strings.Join(strings.Fields(norm.NFC.String(plain)), " ") + " "
}

// mentions looks for whole words, or with a closing * for their beginning.
func mentions(words, phrase string) bool {
	wanted := fold(phrase)
	first, _ := utf8.DecodeRuneInString(wanted[1:])
	switch {
	case first == ' ':
		return false
	case unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Arabic):
		wanted = strings.TrimSpace(wanted) // these join their words to what stands beside them
	case strings.HasSuffix(strings.TrimSpace(phrase), "*"):
		wanted = strings.TrimSuffix(wanted, " ")
	}
	return strings.Contains(words, wanted)
}
