package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/toolarg"
)

// A plan is the input that an acting call stands for. Making one changes nothing.
type plan struct {
	// target has the gesture; Inspect adds what it measures.
	target tool.Target
	words  wording

	// stroke is set for the pointer. With heldBack it is not sent yet.
	stroke   screen.Stroke
	heldBack bool
	// continues is set if the call is part of the gesture that is held back.
	continues bool

	// Otherwise there is the target's Text to type, or chords to press.
	chords []tool.Chord
	// sent are the same chords, with the keypad's keys kept apart.
	sent []tool.Chord
	hold time.Duration
	// entry, if set, is clicked before the typing.
	entry *image.Point
	// ref is the call's, if it has one.
	ref string
}

// path returns the points that the pointer goes to.
func (p plan) path() []image.Point {
	if p.entry != nil {
		return []image.Point{*p.entry}
	}
	return p.stroke.Path
}

func (p plan) usesPointer() bool { return len(p.stroke.Path) > 0 }

// clicks reports whether the plan is a click of this button, once or more.
func (p plan) clicks(button screen.Button) bool {
	return p.stroke.Button == button && p.stroke.Clicks > 0
}

// A wording is a plan's sentence, with a gap for the element.
type wording struct {
	// action and did begin it, in the present and in the past.
	action, did string
	// link leads to the element, if that has a name.
	link string
	// where gives the coordinates, in the past only.
	where string
	tail  string
}

func (w wording) about(label string) (action, did string) {
	if label != "" {
		label = w.link + label
	}
	return w.action + label + w.tail, w.did + label + w.where + w.tail
}

// wordsFor leaves out the characters that go into a password field.
func (p plan) wordsFor(password bool) wording {
	switch {
	case password && p.target.Gesture == tool.Type:
		return wording{action: "Type a password", did: "Typed a password", link: " into "}
	case password && slices.ContainsFunc(p.chords, func(chord tool.Chord) bool { return chord.Character() != "" }):
		keys := toolarg.Count(len(p.chords), "key", "keys")
		return wording{action: "Press " + keys, did: "Pressed " + keys, link: " on "}
	}
	return p.words
}

var clicks = map[string]struct {
	action string
	button screen.Button
	count  int
}{
	"left_click":   {"Click", screen.Left, 1},
	"right_click":  {"Right-click", screen.Right, 1},
	"middle_click": {"Middle-click", screen.Middle, 1},
	"double_click": {"Double-click", screen.Left, 2},
	"triple_click": {"Triple-click", screen.Left, 3},
}

var wheelButtons = map[string]screen.Button{
	"up": screen.WheelUp, "down": screen.WheelDown, "left": screen.WheelLeft, "right": screen.WheelRight,
}

func (s *Set) plan(ctx context.Context, r request, layout *tool.Frame) (p plan, err error) {
	a, err := s.aimsOf(ctx, r, layout)
	switch {
	case err != nil:
	case r.name == "type":
		p, err = s.planText(ctx, r, a.end)
	case r.name == "key" || r.name == "hold_key":
		p, err = planKeys(r)
	default:
		p, err = s.planStroke(r, a, layout)
	}
	if first := cmp.Or(a.start, a.end); first != nil && (a.start != nil || r.name != "left_click_drag") {
		p.ref, p.words.where = first.ref, ""
	}
	return p, err
}

func (s *Set) planStroke(r request, a aims, layout *tool.Frame) (plan, error) {
	path, err := s.path(r, a, layout)
	if err != nil {
		return plan{}, err
	}
	modifiers, err := toolarg.Modifiers(r.Modifiers)
	if err != nil {
		return plan{}, err
	}
	p := plan{stroke: screen.Stroke{Path: path, Modifiers: modifiers, Hold: r.Length()}}
	p.continues = s.held != nil && (r.name == "mouse_move" || r.name == "left_mouse_up")
	for _, point := range path {
		p.target.Path = append(p.target.Path, layout.FromSurface(point))
	}
	p.choose(r)
	if modifiers != nil {
		p.target.Keys = []tool.Chord{modifiers}
		p.words.tail = " with " + modifiers.String() + " held"
	}
	if p.target.Gesture == tool.Click {
		p.words.tail = r.HeldFor() + p.words.tail
	}
	return p, nil
}

// path returns the points of the surface that a pointer call touches.
func (s *Set) path(r request, a aims, layout *tool.Frame) ([]image.Point, error) {
	var path []image.Point
	if (r.name == "left_click_drag" || r.name == "mouse_move") && a.end == nil && r.X == nil && r.Y == nil {
		return nil, errors.New("say where the pointer goes, with a ref or with x and y")
	}
	switch r.name {
	case "left_click_drag":
		start, err := surfacePoint(layout, r.StartX, r.StartY)
		if a.start != nil {
			start = a.start.at
		} else if r.StartX == nil || r.StartY == nil {
			return nil, errors.New("say where the drag starts, with start_ref or with start_x and start_y")
		} else if err != nil {
			return nil, err
		}
		path = append(path, start)
	case "left_mouse_up":
		if s.held == nil {
			return nil, errors.New("the left button is not down; begin with " + prefix + "left_mouse_down")
		}
		fallthrough
	case "mouse_move":
		if slices.ContainsFunc(s.held, func(p image.Point) bool { return !p.In(layout.Area) }) {
			return nil, errors.New("the monitor has changed since the button went down; begin again with " + prefix + "left_mouse_down")
		}
		path = slices.Clone(s.held)
	}
	end := s.position(layout)
	if a.end != nil {
		end = a.end.at
	} else if r.X != nil || r.Y != nil {
		var err error
		if end, err = surfacePoint(layout, r.X, r.Y); err != nil {
			return nil, err
		}
	}
	return slices.Compact(append(path, end)), nil
}

// position returns where the agent left the pointer, at first the monitor's centre.
func (s *Set) position(layout *tool.Frame) image.Point {
	if s.pointer != nil && s.pointer.In(layout.Area) {
		return *s.pointer
	}
	return layout.ToSurface(layout.Size.Div(2))
}

// choose fills in the button and the words of a pointer call.
func (p *plan) choose(r request) {
	start, end := toolarg.Spell(p.target.Path[0]), toolarg.Spell(p.target.Path[len(p.target.Path)-1])
	say := func(gesture tool.Gesture, action, did, link, where string) {
		p.target.Gesture, p.words = gesture, wording{action: action, did: did, link: link, where: where}
	}
	click, isClick := clicks[r.name]
	switch {
	case isClick:
		p.stroke.Button, p.stroke.Clicks = click.button, click.count
		say(tool.Click, click.action, click.action+"ed", " ", " at "+end)
	case r.name == "scroll":
		p.stroke.Button, p.stroke.Clicks = wheelButtons[r.Direction], r.Notches()
		p.target.Direction = r.Direction
		far := r.Direction + " " + toolarg.Count(p.stroke.Clicks, "notch", "notches")
		say(tool.Scroll, "Scroll "+far, "Scrolled "+far, " over ", " at "+end)
	case r.name == "left_mouse_down":
		p.heldBack = true
		say(tool.Click, "Begin a drag", "Began a drag", " on ", " at "+end)
	case r.name == "mouse_move" && p.continues:
		p.heldBack = true
		say(tool.Drag, "Continue the drag", "Continued the drag", " of ", " to "+end)
	case r.name == "mouse_move":
		say(tool.Move, "Move the pointer", "Moved the pointer", " over ", " to "+end)
	case len(p.stroke.Path) == 1:
		p.stroke.Button, p.stroke.Clicks = screen.Left, 1
		say(tool.Click, "Click", "Clicked", " ", " at "+end)
	default:
		p.stroke.Button = screen.Left
		say(tool.Drag, "Drag", "Dragged", " ", " from "+start+" to "+end)
	}
}

func (s *Set) planText(ctx context.Context, r request, into *aim) (plan, error) {
	text, err := toolarg.Typeable(r.Text)
	if err != nil {
		return plan{}, err
	}
	quoted := s.quote(text)
	p := plan{
		target: tool.Target{Gesture: tool.Type, Text: text},
		words:  wording{action: "Type " + quoted, did: "Typed " + quoted, link: " into "},
	}
	if into != nil && !into.item.TakesText() && !into.item.InSheet && into.item.Role != screen.RoleTerminal {
		return plan{}, fmt.Errorf("%s takes no text; give the ref of a field or a cell", into.ref)
	} else if into != nil && !s.hasFocus(ctx, into.window, into.item.ID) {
		p.entry = &into.at
	}
	if strings.Contains(text, "\n") {
		p.target.Keys = append(p.target.Keys, tool.Chord{"enter"})
		p.target.Warnings = append(p.target.Warnings, "A newline presses Enter, which may send or submit.")
	}
	if strings.Contains(text, "\t") {
		p.target.Keys = append(p.target.Keys, tool.Chord{"tab"})
		p.target.Warnings = append(p.target.Warnings, "A tab presses Tab, which may move on to another field.")
	}
	return p, nil
}

// hasFocus reports whether keys would go to an element.
func (s *Set) hasFocus(ctx context.Context, w screen.Window, id string) bool {
	focus, _ := s.driver.Focus() // In doubt it has not.
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	element, err := s.driver.FocusIn(ctx, w)
	return err == nil && focus.ID == w.ID && element.ID == id
}

func planKeys(r request) (plan, error) {
	chords, err := tool.ParseChords(r.Text)
	if err != nil {
		return plan{}, err
	}
	names := make([]string, len(chords))
	for i, chord := range chords {
		names[i] = chord.String()
	}
	words := strings.Join(names, ", then ")
	p := plan{target: tool.Target{Gesture: tool.Press, Keys: chords}, chords: slices.Repeat(chords, max(1, r.Repeat))}
	sent, _ := tool.OnKeypad(r.Text) // The text has just been read.
	if p.sent = slices.Repeat(sent, max(1, r.Repeat)); r.name == "hold_key" {
		if len(chords) > 1 {
			return plan{}, fmt.Errorf("only one key or chord can be held, not %d; join keys with + to hold them together", len(chords))
		}
		p.hold = r.Length()
		words += " for " + toolarg.Count(r.Duration, "second", "seconds")
		p.words = wording{action: "Hold " + words, did: "Held " + words, link: " on "}
		return p, nil
	}
	if r.Repeat > 1 {
		words += fmt.Sprintf(" %d times", r.Repeat)
	}
	p.words = wording{action: "Press " + words, did: "Pressed " + words, link: " on "}
	return p, nil
}
