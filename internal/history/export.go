package history

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"chaperone/internal/plain"
	"chaperone/internal/store"
)

// A Format is a kind of export, named by its files' extension.
type Format string

// The formats.
const (
	HTML Format = "html"
	GIF  Format = "gif"
	Text Format = "txt"
	JSON Format = "json"
)

// FormatOf takes a format's name or a file's extension.
func FormatOf(name string) (Format, bool) {
	format, ok := map[string]Format{
		"html": HTML, "htm": HTML, "gif": GIF, "txt": Text, "text": Text, "log": Text, "json": JSON,
	}[strings.ToLower(strings.Trim(name, ". "))]
	return format, ok
}

// Export writes the run. In every format, text from a page or a model stays text.
func (r *Run) Export(w io.Writer, format Format) error {
	switch format {
	case HTML:
		return r.writeReport(w)
	case GIF:
		return r.writeGIF(w)
	case JSON:
		return WriteJSON(w, r)
	}
	var b strings.Builder
	for _, step := range r.Steps {
		line := step.Line()
		if notice := step.Notice(); notice != "" {
			line += " (" + notice + ")"
		}
		b.WriteString(plain.Line(line) + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// ExportTo replaces a file, whole or not at all. Only the user can read it.
func (r *Run) ExportTo(path string, format Format) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // such as a pipe
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(r.Export(file, format), file.Close())
	}
	return store.Replace(path, func(w io.Writer) error { return r.Export(w, format) })
}

// WriteJSON escapes every character that could command a terminal or turn its text around.
func WriteJSON[T *Run | []Summary | Script](w io.Writer, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var b bytes.Buffer
	for _, r := range string(data) + "\n" {
		if r == '\n' || unicode.IsGraphic(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	_, err = b.WriteTo(w)
	return err
}

// When writes a time as the user's clock showed it.
func When(t time.Time) string {
	if t.IsZero() {
		return "unknown time"
	}
	return t.Local().Format("2006-01-02 15:04")
}

// Describe writes the run for a terminal.
func (r *Run) Describe(w io.Writer) error {
	var b strings.Builder
	line := func(lead, text string) {
		if text != "" {
			b.WriteString(lead + plain.Line(text) + "\n")
		}
	}
	line("Run     ", r.ID+", "+When(r.Began))
	line("Task    ", r.Task)
	line("Agent   ", r.Agent)
	line("Folder  ", r.Dir)
	for _, step := range r.Steps {
		b.WriteString("\n")
		for _, text := range step.Before {
			line("   -  ", text)
		}
		line(fmt.Sprintf("%4d  ", step.Number), step.Line())
		for _, text := range append([]string{step.Notice(), step.Ruling()}, step.Notes...) {
			line("      ", text)
		}
		for _, view := range step.Views() {
			line("      ", view.Title+": "+view.Frame.ID+".jpg, "+r.SentTo(view.Frame))
		}
	}
	b.WriteString("\n")
	for _, text := range r.After {
		line("   -  ", text)
	}
	for _, text := range r.Receipt.Lines() {
		line("        ", text)
	}
	line("Outcome ", joined(string(r.Outcome), r.Text))
	_, err := io.WriteString(w, b.String())
	return err
}
