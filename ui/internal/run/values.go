package run

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// valueLines lays out a form's values, each after its field's name.
func (l *cardLayout) valueLines(fact card.Fact) fyne.CanvasObject {
	var lines []fyne.CanvasObject
	for line := range strings.SplitSeq(fact.Text, "\n") {
		name, value, _ := strings.Cut(line, ": ")
		lines = append(lines, kit.Spans(kit.Span{Text: name + ": ", Font: kit.Font{Size: 13, Color: kit.Muted}}, kit.Span{Text: value, Font: kit.Font{Size: 13}}))
	}
	return l.firstOf(6, lines)
}

// differenceLines lays out a change with what goes in red and what comes in green. The signs say the same.
func (l *cardLayout) differenceLines(fact card.Fact) fyne.CanvasObject {
	var lines []fyne.CanvasObject
	done, stressed, plain := 0, fact.Stressed, kit.Font{Size: 13}
	for line := range strings.SplitSeq(fact.Text, "\n") {
		sign, _, _ := strings.Cut(line, " ")
		font, fill := kit.Font{Size: 13, Bold: true, Color: kit.Red}, kit.RedFill
		if sign == "+" {
			font.Color, fill = kit.Green, kit.GreenFill
		}
		spans, end := []kit.Span{{Text: sign, Font: font}}, done+len(line)
		for done += len(sign); len(stressed) > 0 && stressed[0][1] <= end; done, stressed = stressed[0][1], stressed[1:] {
			spans = append(spans, kit.Span{Text: fact.Text[done:stressed[0][0]], Font: plain}, kit.Span{Text: fact.Text[stressed[0][0]:stressed[0][1]], Font: font, Fill: fill})
		}
		lines, done = append(lines, kit.Spans(append(spans, kit.Span{Text: fact.Text[done:end], Font: plain})...)), end+1
	}
	return l.firstOf(8, lines)
}

// firstOf shows some lines, and the others on request.
func (l *cardLayout) firstOf(count int, lines []fyne.CanvasObject) fyne.CanvasObject {
	if len(lines) <= count+1 {
		return kit.Column(2, lines...)
	}
	return l.folded(kit.Column(2, lines[:count]...), fmt.Sprintf("Show %d more lines", len(lines)-count), func() fyne.CanvasObject { return kit.Column(2, lines...) })
}
