// Package card says what the user is asked, as data. The window, the terminal
// and an MCP client's elicitation only lay it out, so they cannot disagree.
//
// A card holds words from pages, applications and models. Show it as plain text.
package card

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// A Card is one [agent.Request] in words.
type Card struct {
	// Badge says what kind of card it is, if the Title does not.
	Badge string
	// Title is empty on the card of a single call, whose Step has the Headline.
	Title string
	// Steps are the calls that a yes covers, if it is about calls.
	Steps []Step
	// Facts are about the card as a whole, in order of importance.
	Facts []Fact
	// Yes and No name the two answers.
	Yes, No string
}

// A Fact is one thing that a card says.
type Fact struct {
	Kind Kind
	// Label introduces a Text that does not explain itself.
	Label string
	Text  string
	// Minor marks a fact that a layout may keep behind "Details".
	Minor bool
	// Stressed are the parts of Text that matter most, as pairs of byte offsets.
	Stressed [][2]int
}

// A Kind tells a layout how to present a [Fact].
type Kind int

// The kinds of fact.
const (
	Risk       Kind = iota + 1 // a few words on why the step is risky, as for a badge
	Headline                   // what the step does
	Element                    // what it acts on, where the Headline may be cut before that
	Context                    // the row, dialog or form that holds it; the Label runs into the Text
	Place                      // the application or the site
	Values                     // what a form holds, a line for each field
	Difference                 // the text that goes and the text that comes, in lines that begin with − and +
	Address                    // a whole URL
	Quote                      // other people's text, such as the agent's question
	Input                      // what would be typed or passed, where the Headline may not show it all
	Password                   // what would be typed into a password field; a layout hides it until asked
	Warning                    // an effect that the user might not expect
	Problem                    // something that went wrong
	Claim                      // the agent's own account, which nobody has checked
	Request                    // a request's method and path as the Label, and a line for each of its fields
	List                       // the agent's own steps, a line each
	Choices                    // a line for each thing that a yes covers, any of which the user may leave out
	Clause                     // a term of a consent, with its heading as the Label
	Body                       // a plain sentence
	Note                       // a plain sentence of less weight
)

// Of returns the card for a request.
func Of(request agent.Request) Card {
	switch request.Kind {
	case agent.AskCalls:
		return ofCalls(request)
	case agent.AskPlan:
		return ofPlan(*request.Plan)
	case agent.AskConsent:
		c := Card{Title: request.Terms.Title, Yes: "Allow for this run", No: "Cancel"}
		for _, clause := range request.Terms.Clauses {
			c.Facts = append(c.Facts, Fact{Kind: Clause, Label: clause.Heading, Text: clause.Detail})
		}
		return c
	case agent.AskQuestion:
		return Card{Title: "The agent has a question", Yes: "Send", No: "Skip", Facts: []Fact{
			{Kind: Quote, Text: request.Text},
			{Kind: Note, Text: "Your answer goes to the agent and into the record. Never give it a password."},
		}}
	case agent.AskTakeOver:
		return Card{Title: "The agent asks you to take over", Yes: "Take over", No: "Not now", Facts: []Fact{
			{Kind: Quote, Text: request.Text},
			{Kind: Note, Text: "It sees nothing until you hand back. Check the address before you sign in."},
		}}
	case agent.AskPassword:
		return Card{Title: "Enter the password", Yes: "Go on", No: "Skip", Facts: []Fact{
			{Kind: Body, Text: request.Text},
			{Kind: Note, Text: "No record keeps a password. This one is used for this run alone."},
		}}
	case agent.AskLimit:
		return Card{Title: "Keep going?", Yes: "Go on", No: "Stop here", Facts: []Fact{
			{Kind: Body, Text: Sentence(request.Text)},
			{Kind: Note, Text: "If you go on, the agent gets the same allowance once more."},
		}}
	default:
		return Card{Title: "The model did not answer", Yes: "Retry", No: "Give up", Facts: []Fact{
			{Kind: Problem, Text: request.Failure.Message},
			{Kind: Body, Text: request.Failure.Remedy},
			{Kind: Note, Text: "The run so far is kept."},
		}}
	}
}

func ofCalls(request agent.Request) Card {
	c := Card{Yes: "Approve", No: "Decline"}.with(stepsOf(request.Steps))
	if first := request.Steps[0]; first.Target.Write != nil {
		c = ofWrite(first)
	} else if first.Target.NeedsFile {
		c.Yes = ChooseFile
	}
	if request.Text != "" {
		c.Facts = append(c.Facts, Fact{Kind: Problem, Text: "Your correction was undone: " + request.Text})
	}
	// The first step is often a bare click into a field, which the agent does not explain.
	if i := slices.IndexFunc(request.Steps, func(step agent.Step) bool { return step.Intent != "" }); i >= 0 {
		c.Facts = append(c.Facts, Fact{Kind: Claim, Label: "The agent says", Text: request.Steps[i].Intent})
	}
	return c
}

// ChooseFile is the label of what lets the user pick the file for an upload.
const ChooseFile = "Choose a file…"

func ofPlan(plan tool.Plan) Card {
	var steps []string
	for i, step := range plan.Steps {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, step))
	}
	c := Card{Badge: "A plan", Title: plan.Goal, Yes: "Approve the plan", No: "Ask at each step"}
	c.Facts = []Fact{{Kind: List, Label: "The agent says", Text: strings.Join(steps, "\n")}}
	if len(plan.Places) == 0 {
		c.Facts = append(c.Facts, Fact{Kind: Note, Text: "It names no place to work in, so each step will still ask."})
		return c
	}
	c.Facts = append(c.Facts,
		Fact{Kind: Choices, Label: "It may click, drag, type and scroll without asking", Text: strings.Join(plan.Places, "\n")},
		Fact{Kind: Note, Text: "It still asks before it pays, sends, deletes or overwrites, and before it works anywhere else. This ends with the run."})
	return c
}

// Capital begins a text with a capital letter, unless its first word is a file or a setting.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); size == 0 || strings.ContainsAny(word, "./_") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Sentence writes an error or a reason as a sentence.
func Sentence(text string) string {
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return Capital(text)
}

var refMark = regexp.MustCompile(` \[ref_\d+\]`)

// WithoutRefs drops the refs from a result's line, since only a model has a use for them.
func WithoutRefs(line string) string { return refMark.ReplaceAllString(line, "") }

// KeyNotSaved tells what follows from the error of saving an API key.
func KeyNotSaved(err error) string {
	return "Chaperone uses this key until you close it. " + Sentence(err.Error())
}
