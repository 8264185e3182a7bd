package history

import (
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/internal/plain"
)

//go:embed report.html
var reportSource string

var report = template.Must(template.New("").Funcs(template.FuncMap{
	"plain": plain.Text, "unfenced": plain.WithoutFences,
	"when":  When,
	"risk":  func(f card.Fact) bool { return f.Kind == card.Risk },
	"line":  func(f card.Fact) string { return strings.TrimSpace(f.Line()) },
	"args":  func(call tool.Call) string { return string(call.Args) },
	"class": func(s string) string { return strings.ReplaceAll(s, " ", "-") },
	"jpeg": func(frame *tool.Frame) template.URL {
		if frame == nil {
			return "data:,"
		}
		return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(frame.JPEG))
	},
}).Parse(reportSource))

func (r *Run) writeReport(w io.Writer) error {
	var frames []*tool.Frame
	for _, step := range r.Steps {
		for _, view := range step.Views() {
			frames = append(frames, view.Frame)
		}
	}
	for _, sent := range r.Sent {
		frames = append(frames, sent.Frame)
	}
	slices.SortFunc(frames, func(a, b *tool.Frame) int { return strings.Compare(a.ID, b.ID) })
	frames = slices.CompactFunc(frames, func(a, b *tool.Frame) bool { return a.ID == b.ID })
	return report.Execute(w, struct {
		*Run
		Frames []*tool.Frame
	}{r, frames})
}
