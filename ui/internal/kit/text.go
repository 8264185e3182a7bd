package kit

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"chaperone/internal/plain"
)

// A Font says how a Text looks. The zero Font is body text.
type Font struct {
	Size       float32
	Bold, Mono bool
	Color      Color
}

// The fonts of the window.
var (
	Title   = Font{Size: 20, Bold: true}
	Strong  = Font{Bold: true}
	Body    = Font{}
	Quiet   = Font{Color: Muted}
	Small   = Font{Size: 12}
	Caption = Font{Size: 12, Color: Muted}
	Code    = Font{Size: 12, Mono: true}
)

func (f Font) size() float32         { return U(cmp.Or(f.Size, 14)) }
func (f Font) style() fyne.TextStyle { return fyne.TextStyle{Bold: f.Bold, Monospace: f.Mono} }
func (f Font) lineHeight() float32   { return f.size() * 1.4 }

func (f Font) width(s string) float32 { return fyne.MeasureText(s, f.size(), f.style()).Width }

func (f Font) line(s string, at fyne.Position, width float32, align fyne.TextAlign) *canvas.Text {
	line := &canvas.Text{Text: s, Color: paint(cmp.Or(f.Color, Ink)), TextSize: f.size(), TextStyle: f.style(), Alignment: align}
	return Place(line, at, fyne.NewSize(width, f.lineHeight()))
}

// A Text shows a string and nothing else: no markup is read, and characters
// that would be invisible or change the direction are shown as codes.
type Text struct {
	widget.BaseWidget
	font     Font
	text     string
	wraps    bool
	maxLines int
	spans    []Span

	lines      []string
	linesWidth float32 // In units of the font's size, so that zooming outdates it.
}

// Label returns a Text on one line, as wide as it needs.
func Label(s string, font Font) *Text {
	t := &Text{font: font, text: plain.Line(s)}
	t.ExtendBaseWidget(t)
	return t
}

// Wrapped returns a Text that takes as many lines as it needs.
func Wrapped(s string, font Font) *Text { return Clipped(s, font, 0) }

// Clipped returns a wrapping Text that ends in … after maxLines.
func Clipped(s string, font Font, maxLines int) *Text {
	t := &Text{font: font, text: plain.Text(s), wraps: true, maxLines: maxLines}
	t.ExtendBaseWidget(t)
	return t
}

// A Span is a part of a Text that has a look of its own.
type Span struct {
	Text string
	Font Font
	Fill Color
}

// Spans returns a wrapping Text of parts whose fonts have one size.
func Spans(spans ...Span) *Text {
	t := Wrapped("", Font{Size: spans[0].Font.Size})
	for _, span := range spans {
		span.Text = plain.Text(span.Text)
		t.text, t.spans, t.font.Bold = t.text+span.Text, append(t.spans, span), t.font.Bold || span.Font.Bold
	}
	return t
}

// drawSpans draws the part of the text between two byte offsets as one line.
func (t *Text) drawSpans(from, to int, at fyne.Position) (objects []fyne.CanvasObject) {
	for _, span := range t.spans {
		if part := span.Text[min(max(from, 0), len(span.Text)):min(max(to, 0), len(span.Text))]; part != "" {
			width := span.Font.width(part)
			ground := Style{Fill: span.Fill, Radius: 3}.rectangle(fyne.NewSize(width, span.Font.lineHeight()))
			ground.Move(at)
			objects, at.X = append(objects, ground, span.Font.line(part, at, width, fyne.TextAlignLeading)), at.X+width
		}
		from, to = from-len(span.Text), to-len(span.Text)
	}
	return objects
}

// Set changes the string. The caller lays the tree out again.
func (t *Text) Set(s string) {
	if t.wraps {
		s = plain.Text(s)
	} else {
		s = plain.Line(s)
	}
	if s != t.text {
		t.text, t.lines = s, nil
		t.Refresh()
	}
}

// HeightFor implements [Fitter].
func (t *Text) HeightFor(width float32) float32 {
	return float32(len(t.linesFor(width))) * t.font.lineHeight()
}

func (t *Text) linesFor(width float32) []string {
	if !t.wraps || width <= 0 {
		return []string{plain.Clip(t.text, 300)}
	}
	if key := width / t.font.size(); t.lines == nil || t.linesWidth != key {
		t.lines, t.linesWidth = wrap(t.text, t.maxLines, func(s string) bool { return t.font.width(s) <= width }), key
	}
	return t.lines
}

// wrap breaks text at spaces where it can, and anywhere where it cannot.
func wrap(text string, maxLines int, fits func(string) bool) []string {
	const longestLine = 300
	longest := func(runes []rune, end string) int {
		n := min(len(runes), longestLine)
		if fits(string(runes[:n]) + end) {
			return n
		}
		return min(n, max(1, sort.Search(n, func(i int) bool { return !fits(string(runes[:i+1]) + end) })))
	}
	var lines []string
	paragraphs := strings.Split(text, "\n")
	for i, paragraph := range paragraphs {
		for rest := []rune(paragraph); ; {
			n := longest(rest, "")
			if more := n < len(rest) || i < len(paragraphs)-1; more && len(lines) == maxLines-1 {
				return append(lines, string(rest[:longest(rest, "…")])+"…")
			}
			if n == len(rest) {
				lines = append(lines, string(rest))
				break
			}
			next := n
			for j, r := range slices.Backward(rest[:n+1]) {
				if r == ' ' && j > 0 {
					n, next = j, j+1
					break
				}
			}
			lines, rest = append(lines, string(rest[:n])), rest[next:]
		}
	}
	return lines
}

// CreateRenderer implements [fyne.Widget].
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	minSize := func() fyne.Size {
		if t.wraps {
			return fyne.NewSize(0, t.font.lineHeight())
		}
		return fyne.NewSize(t.font.width(t.linesFor(0)[0]), t.font.lineHeight())
	}
	return Draw(t, minSize, func(size fyne.Size) (objects []fyne.CanvasObject) {
		offset := 0
		for i, line := range t.linesFor(size.Width) {
			at := fyne.NewPos(0, float32(i)*t.font.lineHeight())
			if t.spans == nil {
				objects = append(objects, t.font.line(line, at, size.Width, fyne.TextAlignLeading))
				continue
			}
			offset += max(0, strings.Index(t.text[offset:], line)) // A break takes the place of a space.
			objects, offset = append(objects, t.drawSpans(offset, offset+len(line), at)...), offset+len(line)
		}
		return objects
	})
}

// AccessibilityLabel implements [fyne.Accessible].
func (t *Text) AccessibilityLabel() string { return t.text }

// AccessibilityRole implements [fyne.Accessible].
func (t *Text) AccessibilityRole() fyne.AccessibleRole { return fyne.AccessibleRoleText }
