package settings

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/internal/config"
	"chaperone/internal/textfile"
	"chaperone/ui/internal/kit"
)

// A form is the settings that can be edited. It holds them as text, which is
// read and checked as the file's is.
type form struct {
	inputs []*input
	submit func()
	pages  []*settingsPage
}

// An input is one setting.
type input struct {
	label string
	// change returns the value as it now stands, and saved is what it was.
	change func() config.Change
	saved  config.Change
	focus  fyne.Focusable
	page   int
}

func (f *form) add(label string, focus fyne.Focusable, change func() config.Change) {
	f.inputs = append(f.inputs, &input{label: label, change: change, saved: change(), focus: focus, page: len(f.pages)})
}

func (in *input) altered() bool {
	now := in.change()
	return now.Path != nil && (now.Value != in.saved.Value || !slices.Equal(now.List, in.saved.List) || !slices.Equal(now.Path, in.saved.Path))
}

// changes returns only what the user has altered, so the rest of the file stays as it is.
func (f *form) changes() (changes []config.Change) {
	for _, in := range f.inputs {
		if in.altered() {
			changes = append(changes, in.change())
		}
	}
	return changes
}

// explain puts the fields' labels in place of their keys, and returns the first that it names.
func (f *form) explain(err error) (text string, at *input) {
	text = err.Error()
	mistake, ok := errors.AsType[*textfile.Error](err)
	for _, in := range f.inputs {
		if key := strings.Join(in.change().Path, "."); ok && slices.Contains(mistake.Keys, key) {
			if text = strings.ReplaceAll(text, key, "“"+in.label+"”"); at == nil {
				at = in
			}
		}
	}
	return text, at
}

func labelled(label, help string, control fyne.CanvasObject) *fyne.Container {
	column := kit.Column(3, kit.Label(label, kit.Font{Size: 13, Bold: true}), control)
	if help != "" {
		column.Add(kit.Wrapped(help, kit.Caption))
	}
	return column
}

func (f *form) newField(value string) *kit.Field {
	field := kit.NewField("")
	field.Text, field.OnSubmitted = value, func(string) { f.submit() }
	return field
}

// field returns the control for a key, given with dots.
func (f *form) field(key, label, value string) *kit.Field {
	field := f.newField(value)
	f.add(label, field, func() config.Change {
		return config.Change{Path: strings.Split(key, "."), Value: strings.TrimSpace(field.Text)}
	})
	return field
}

func (f *form) line(key, label, help, value string) fyne.CanvasObject {
	return labelled(label, help, f.field(key, label, value))
}

func (f *form) text(key, label, help, value string) fyne.CanvasObject {
	area := kit.NewArea("", value)
	f.add(label, area, func() config.Change { return config.Change{Path: strings.Split(key, "."), Value: area.Text} })
	return labelled(label, help, area)
}

// list takes an item a line.
func (f *form) list(key, label, help string, items []string) fyne.CanvasObject {
	area := kit.NewArea("", strings.Join(items, "\n"))
	f.addList(key, label, area)
	return labelled(label, help, area)
}

func (f *form) addList(key, label string, area *kit.Field) {
	f.add(label, area, func() config.Change {
		change := config.Change{Path: strings.Split(key, "."), List: []string{}}
		for item := range strings.Lines(area.Text) {
			if item = strings.TrimSpace(item); item != "" {
				change.List = append(change.List, item)
			}
		}
		return change
	})
}

// An option is a value of a setting, and the words for it.
type option struct{ value, words string }

func (f *form) menu(key, label, value string, options ...option) *widget.Select {
	menu := widget.NewSelect(nil, nil)
	for _, o := range options {
		if menu.Options = append(menu.Options, o.words); o.value == value {
			menu.Selected = o.words
		}
	}
	f.add(label, menu, func() config.Change {
		return config.Change{Path: strings.Split(key, "."), Value: options[max(0, menu.SelectedIndex())].value}
	})
	return menu
}

// sideBySide puts controls side by side, at equal widths.
func sideBySide(controls ...fyne.CanvasObject) fyne.CanvasObject {
	row := kit.TallRow(14)
	for _, control := range controls {
		row.Add(kit.Grow(1, control))
	}
	return row
}
