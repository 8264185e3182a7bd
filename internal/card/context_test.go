package card

import (
	"strings"
	"testing"

	"chaperone/agent/tool"
)

func linesOf(t tool.Target) (text string) {
	for _, fact := range ContextOf(t) {
		text += strings.TrimSpace(fact.Line()) + "\n"
	}
	return text
}

func TestOneChangedFigureInALongTextIsShownAsTheDifference(t *testing.T) {
	prose := strings.Repeat("Nothing changes in this line.\n", 40)
	fact := ContextOf(tool.Target{Replaces: prose + "The rent is 1,250.00 a month. " + prose, Text: prose + "The rent is 1,520.00 a month. " + prose})[0]
	const want = "− …s in this line.⏎The rent is 1,250.00 a month. Nothing changes in…\n+ …s in this line.⏎The rent is 1,520.00 a month. Nothing changes in…"
	if fact.Text != want || len(fact.Stressed) != 2 || fact.Text[fact.Stressed[1][0]:fact.Stressed[1][1]] != "1,520.00" {
		t.Errorf("the difference is\n%s\nwith %v stressed", fact.Text, fact.Stressed)
	}
}

func TestFormShowsWhatItWouldSendAndItsSumHoweverLongItIs(t *testing.T) {
	got := linesOf(tool.Target{Effect: tool.SubmitForm, Context: tool.Context{
		Kind: tool.InForm, Words: []string{"Total", "$12", strings.Repeat("Small print. ", 60)},
		Fields: []tool.Field{
			{Name: "order", Value: "1041", Hidden: true},
			{Name: "To", Value: "ada\nBcc: eve"},
			{Name: "Note"},
			{Name: "PIN", Masked: true},
			{Name: "token", Masked: true, Hidden: true},
			{Name: "Gift", Ticked: true},
		},
	}})
	if !strings.HasPrefix(got, "In the form: Total · $12 · Small print.") ||
		!strings.HasSuffix(got, "It would send:\nTo: ada Bcc: eve\nPIN: ••••••••\nGift: ticked\norder (not shown on the page): 1041\n") {
		t.Errorf("the card says:\n%s", got)
	}
}

func TestDragNamesBothEnds(t *testing.T) {
	row := func(word string) tool.Context { return tool.Context{Kind: tool.InRow, Words: []string{word}} }
	if got := linesOf(tool.Target{Context: row("a.txt"), Drop: row("Archive")}); got != "In the row: a.txt\nDropped in the row: Archive\n" {
		t.Errorf("the card says:\n%s", got)
	}
}

func TestFieldThatIsTypedIntoIsNotSaidToSendItsOldValue(t *testing.T) {
	got := linesOf(tool.Target{Gesture: tool.Type, Submit: "Save", Context: tool.Context{Fields: []tool.Field{{Name: "Name", Value: "old.csv", Own: true}, {Name: "Type", Value: "CSV"}}}})
	if got != "It would send: Type: CSV\n" {
		t.Errorf("the card says:\n%s", got)
	}
}
