package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/elements"
	"chaperone/internal/plain"
)

// A handle is what a ref stands for.
type handle struct {
	window uint64
	// menu says that it is in a menu, whose window may be another each time that it opens.
	menu bool
	key  string
}

// Gone implements [elements.Element]. Whether it is gone shows only when its window is read.
func (handle) Gone() bool { return false }

type line = elements.Line[handle]

// An outline is what a window has in view, as the agent may know it.
type outline struct {
	window screen.Window
	items  []screen.Item
}

var errBlanked = errors.New("it has shown a secret and does not say where, so it is not read")

// outline reads a window, and leaves out all that is not in the agent's frames for privacy.
func (s *Set) outline(ctx context.Context, stack screen.Stack, w screen.Window, layout *tool.Frame) (outline, error) {
	reader, ok := s.driver.(screen.Outliner)
	if !ok {
		return outline{}, screen.ErrUnreadable
	} else if s.secrets.fills(w) {
		return outline{}, errBlanked
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	items, err := reader.Outline(ctx, w)
	if err != nil {
		return outline{}, err
	}
	// The window may have moved meanwhile, and what is private with it.
	now, err := s.driver.Windows()
	private := slices.Concat(s.private.between(stack, now), s.private.of(w))
	o := outline{window: w}
	for _, item := range items {
		extent := item.Extent
		if extent.Empty() {
			extent = w.Area
		}
		switch hidden := slices.ContainsFunc(private, extent.Overlaps); {
		case !extent.Overlaps(layout.Area) || hidden && !item.Group:
			continue
		case hidden:
			item.Name = ""
		case item.Password || item.Value != "" && s.secrets.wasIn(w, item.ID):
			item.Password, item.Selection, item.Shown = true, "", ""
		}
		o.items = append(o.items, item)
	}
	o.tellTwinsApart()
	return o.withCells(), err
}

// withCells makes items of the later cells of each row. They are found by their column, and not listed.
func (o outline) withCells() outline {
	var items, headers []screen.Item
	for _, item := range o.items {
		if items = append(items, item); item.Role == screen.RoleColumnHeader && item.Name != "" {
			headers = append(headers, item)
		}
		for i, cell := range item.Cells {
			for _, header := range slices.Backward(headers) {
				if x := centre(cell.Box).X; header.Depth == item.Depth && x >= header.Box.Min.X && x < header.Box.Max.X {
					items = append(items, screen.Item{
						Part: screen.Part{Element: cell}, Key: fmt.Sprint(item.Key, "\x00", i), Depth: item.Depth + 1,
						Column: header.Name, Row: append([]string{item.Name}, item.Row...), Extent: item.Extent,
					})
					break
				}
			}
		}
	}
	o.items = items
	return o
}

// tellTwinsApart makes the words beside a control part of what it is, if another row has
// one of its name. A list may keep its controls, and write other records into its rows.
func (o outline) tellTwinsApart() {
	items := slices.Clone(o.items)
	for i, item := range items {
		isTwin := func(other screen.Item) bool {
			return other.Role == item.Role && other.Name == item.Name && other.Key != "" && !screen.InLine(other.Box, item.Box)
		}
		if item.Key == "" || item.Group || item.InBar || item.Role == screen.RoleCell || item.TakesText() || !slices.ContainsFunc(items, isTwin) {
			continue
		}
		var row []string
		for _, other := range items {
			if (other.Key == "" || other.Role == "link") && other.Name != item.Name && screen.InLine(other.Box, item.Box) {
				row = append(row, other.Name)
			}
		}
		if o.items[i].Key += "\x00" + strings.Join(row, "\x00"); item.Row == nil {
			o.items[i].Row = row
		}
	}
}

// whyUnread words the failure to read a window.
func whyUnread(err error) error {
	if errors.Is(err, screen.ErrUnreadable) {
		return fmt.Errorf("%w; take a screenshot, and work by its pixels", err)
	}
	return err
}

func (o outline) handleOf(item screen.Item) handle {
	switch {
	case item.Key == "":
		return handle{}
	case o.window.Menu:
		return handle{menu: true, key: item.Key}
	}
	return handle{window: o.window.ID, key: item.Key}
}

// lineOf describes an item, with a value of at most so many characters.
func (s *Set) lineOf(o outline, item screen.Item, longest int) line {
	l := line{
		Element: o.handleOf(item), Depth: item.Depth, Role: strings.ReplaceAll(item.Role, " ", ""), Name: s.secrets.scrub(item.Name),
		InView: !item.InBar, Control: item.Key != "" && !item.Group,
	}
	var states []string
	quoted := func(name, text string) {
		if text != "" {
			states = append(states, name+"="+strconv.Quote(plain.Clip(s.secrets.scrub(text), longest)))
		}
	}
	switch {
	case item.Password:
		states = append(states, strings.TrimSpace("password "+map[bool]string{true: "filled"}[item.Value != ""]))
	case item.Role == screen.RoleTerminal: // Its end is the news.
		text := []rune(s.secrets.scrub(item.Value))
		quoted("value", string(text[max(0, len(text)-longest):]))
	case item.Shown != "" && len(item.Value) > longest:
		longest *= 4 // A screenful is more than a field's value.
		quoted("value", item.Shown)
	case item.Value != item.Name || item.TakesText():
		quoted("value", item.Value)
	}
	quoted("column", item.Column)
	quoted("row", strings.TrimRight(strings.Join(item.Row, " | "), " |"))
	for i, on := range []bool{item.Checked, item.Selected, item.Expanded, item.Disabled, item.Focused && item.TakesText()} {
		if on {
			states = append(states, []string{"checked", "selected", "expanded", "disabled", "focused"}[i])
		}
	}
	if item.Note != "" {
		states = append(states, "("+item.Note+")")
	}
	l.States = strings.Join(states, " ")
	return l
}

// lines lists an outline. A sheet has a line for each row that holds anything, and its cells have refs only when they are found.
func (s *Set) lines(o outline, longest int) (lines []line) {
	var row image.Rectangle
	for _, item := range o.items {
		if item.Column != "" {
			continue
		} else if !item.InSheet {
			lines, row = append(lines, s.lineOf(o, item, longest)), image.Rectangle{}
			continue
		} else if item.Value == "" {
			continue
		}
		cell := item.Name + " " + plain.Clip(s.secrets.scrub(item.Value), longest)
		if item.Password {
			cell = item.Name + " ••••"
		}
		if !row.Empty() && row.Min.Y == item.Box.Min.Y {
			lines[len(lines)-1].Name += " | " + cell
		} else {
			lines, row = append(lines, line{Depth: item.Depth, Role: "row", Name: cell, InView: true}), item.Box
		}
	}
	return lines
}

// searchable has a line for every item, with the words that stand beside it. A row's later
// cells have one only if the query is their text or names their column.
func (s *Set) searchable(o outline, query string) (lines []line) {
	for _, item := range o.items {
		if item.Column != "" && item.Name != query && !strings.Contains(strings.ToLower(query), strings.ToLower(item.Column)) {
			continue
		}
		l := s.lineOf(o, item, maxName)
		l.Depth, l.Near = 0, s.secrets.scrub(strings.Join(o.beside(item), tool.WordSeparator))
		lines = append(lines, l)
	}
	return lines
}

// beside returns the text in an item's row.
func (o outline) beside(item screen.Item) []string {
	switch {
	case item.Password:
		return nil
	case item.InSheet:
		return []string{item.Value}
	case item.Column != "":
		return append([]string{item.Column}, item.Row...)
	case item.Role == screen.RoleCell || item.Group || item.Key == "":
		return item.Row
	}
	words := slices.Clone(item.Row)
	if item.Multiline {
		return append(words, cmp.Or(item.Shown, item.Value))
	}
	for _, other := range o.items {
		if other.Key == "" && screen.InLine(other.Box, item.Box) && !slices.Contains(words, other.Name) {
			words = append(words, strings.TrimRight(other.Name, ":： "))
		}
	}
	return words
}

// within keeps an item, and what it holds.
func (o outline) within(index int) outline {
	end := index + 1
	for end < len(o.items) && o.items[end].Depth > o.items[index].Depth {
		end++
	}
	o.items = o.items[index:end]
	return o
}
