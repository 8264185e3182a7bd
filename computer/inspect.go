package computer

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

const (
	// maxName bounds the names and titles that applications choose for themselves.
	maxName = 200
	// quotedLength is how much of a text a sentence quotes.
	quotedLength = 60
)

// Inspect measures what a call would touch. It sends no input.
func (s *Set) Inspect(ctx context.Context, call tool.Call) (tool.Target, error) {
	r, lookOnly, err := s.read(call)
	if err != nil {
		return tool.Target{}, err
	}
	if r.name == "wait" {
		return inspectLook(r, nil)
	}
	release, layout, err := s.beginCall(ctx)
	if err != nil {
		return tool.Target{}, err
	}
	defer release()
	if s.inspected = ctx; lookOnly {
		return inspectLook(r, layout)
	}
	switch s.settle(ctx, layout.Area); r.name {
	case "focus_window":
		return s.inspectFocus(ctx, r, layout)
	case "launch":
		return s.inspectLaunch(ctx, r, layout)
	}
	return s.inspectInput(ctx, r, layout)
}

func (s *Set) inspectInput(ctx context.Context, r request, layout *tool.Frame) (tool.Target, error) {
	p, err := s.plan(ctx, r, layout)
	if err != nil {
		return tool.Target{}, err
	}
	// Windows are measured first. One that arrives before the picture is taken
	// then fails the check, where it would otherwise pass without being shown.
	seen, err := s.measure(ctx, p, layout)
	if err != nil {
		return tool.Target{}, err
	}
	if w := seen.spots[0].window; !p.usesPointer() && w.ID != 0 && !w.Area.Overlaps(layout.Area) {
		return tool.Target{}, errors.New("the focused window is not in the screenshot; click where the keys should go first")
	}
	picture, shown, err := s.captureBlanked(ctx, layout.Area)
	if err != nil {
		return tool.Target{}, err
	}
	e := &evidence{set: s, request: r, plan: p, layout: layout, scene: seen, picture: picture}
	e.patches = e.choosePatches()
	if seen.inMenu() && s.menuPath.leadsTo(seen.stack.Menus()) {
		e.menuPath = s.menuPath
	}

	target, _ := e.describe()
	target.Evidence = e
	if at := seen.spots[0]; at.restart && !slices.Contains(s.restarts, at.window.PID) {
		s.restarts = append(s.restarts, at.window.PID)
		target.Warnings = append(target.Warnings, cmp.Or(target.App, "This application")+" will name its controls once you have closed it and started it again during this run.")
	}
	if target.Frame, err = tool.NewFrame(shown, layout.Area); err != nil {
		return tool.Target{}, err
	}
	if detail := toolarg.Detail(target); !detail.Empty() {
		target.Detail, err = tool.NewDetail(shown.SubImage(detail), detail, s.driver.Scale())
	}
	return target, err
}

// describe returns the Target without its pictures, and the sentence for its result.
func (e *evidence) describe() (t tool.Target, did string) {
	s, at := e.set, e.spots[0]
	t = e.plan.target
	t.App, t.Role = s.appOf(e.stack, at.window), at.element.Role
	if own := s.shorten(at.window.App); own != t.App {
		t.Program = own
	}
	if !e.isPrivate(s.titlePlace(at.window)) {
		t.Window = s.shorten(at.window.Title)
	}
	t.Password, t.Shell = e.password(), e.shell()
	element := elementTarget(at.element)
	t.DeletesText, t.Identity, t.State, t.Traits = e.deletesText, element.Identity, element.State, element.Traits
	t.Pastes, t.Clipboard = e.pastes, plain.Clip(s.secrets.scrub(e.clip.Text), maxClipboard)
	if at.element.InSheet && !e.keyEffects.beyond {
		t.Warnings = nil // Enter and Tab only go on to the next cell
	}
	t.Warnings = slices.Concat(t.Warnings, pasteWarnings(e.plan, e.scene), e.warnings())
	t.Labels, t.Replaces, t.Discards = slices.Clone(e.keyEffects.maybe), at.around.replaces, e.closesWindow()
	if t.Distant = e.keyEffects.distant; e.keyEffects.beyond || at.element.ID == "" {
		t.MayPress = e.keyEffects.mayPress
	}
	if t.Context = e.contextOf(0); len(e.spots) > 1 {
		t.Drop = e.contextOf(1)
	}

	named, box := at.element, at.element.Box
	if !e.plan.usesPointer() && box.Empty() {
		if box = e.menu.Area; box.Empty() {
			box = at.window.Area
		}
	}
	t.Box = inFrame(e.layout, box)
	if e.keyEffects.beyond {
		// A harmless name or role must not vouch for keys that work something else.
		named, t.Role = screen.Element{}, ""
	}
	t.Name = e.nameOf(named)
	words, label := e.plan.wordsFor(t.Password), e.label(named)
	if t.Action, did = words.about(label); e.plan.ref != "" {
		_, did = words.about(cmp.Or(label, named.Role, "what is at") + " [" + e.plan.ref + "]")
	}
	for i, touched := range e.spots {
		t.Labels = append(t.Labels, touched.element.Labels...)
		if name := touched.element.Name; (i > 0 || name != t.Name) && !touched.element.TakesText() {
			t.Labels = append(t.Labels, name)
		}
		if label := e.label(touched.element); i > 0 && label != "" && touched.element.ID != at.element.ID {
			if t.Action, t.DropOn = t.Action+" to "+label, e.nameOf(touched.element); e.plan.ref != "" {
				did += " to " + label
			}
		}
	}
	if t.Submit = e.nameOf(e.keyEffects.presses); t.Submit != "" {
		t.Action += ", which works " + e.label(e.keyEffects.presses)
	}
	return t, did + e.place()
}

// contextOf returns a spot's context, with its Box on the frame.
func (e *evidence) contextOf(index int) tool.Context {
	at := e.spots[index]
	c := at.around.Context
	for _, p := range e.patches {
		if p.isContext && (len(e.spots) == 1 || p.point == e.plan.ends()[index]) && c.Kind == "" {
			c.Box = p.area
		}
	}
	if len(e.spots) > 1 && at.element.Name == "" { // an icon has its name below it
		scale := e.set.scale()
		c.Box = image.Rect(-50*scale, -32*scale, 50*scale, 64*scale).Add(e.plan.ends()[index])
	} else if index > 0 || !c.Box.Empty() {
		c.Box = c.Box.Union(at.element.Box)
	}
	c.Box = inFrame(e.layout, c.Box)
	return c
}

func (e *evidence) warnings() []string {
	switch w := e.spots[0].window; {
	case e.closesWindow():
		return []string{"This is where a window's close button usually is."}
	case w.Invisible:
		return []string{"An invisible window would get this, and not what the picture shows."}
	case w.ID == 0 && !e.plan.usesPointer():
		return []string{"No window has the keyboard focus."}
	case w.Unplaced && w.PID == 0 && !e.plan.usesPointer():
		return []string{"This desktop does not say which window has the keyboard focus."}
	}
	return nil
}

func (e *evidence) place() string {
	switch w := e.spots[0].window; {
	case w.App != "":
		return " in " + e.set.quoteBare(e.set.appOf(e.stack, w))
	case w.ID == 0 && e.plan.usesPointer():
		return " on the desktop"
	}
	return ""
}

func (s *Set) shorten(name string) string { return plain.Clip(s.secrets.scrub(name), maxName) }

func (s *Set) quote(text string) string { return "'" + s.quoteBare(text) + "'" }

func (s *Set) quoteBare(text string) string {
	return fence.Blunt(plain.Line(plain.Clip(s.secrets.scrub(text), quotedLength)))
}

// nameOf withholds the name of an element that a private area may cover.
func (e *evidence) nameOf(element screen.Element) string {
	if e.isPrivate(element.Box) {
		return ""
	}
	return e.set.shorten(element.Name)
}

// label words an element, as in "button 'Save'". It is "" for one with no name.
func (e *evidence) label(element screen.Element) string {
	if e.nameOf(element) == "" {
		return ""
	}
	return element.Role + " " + e.set.quote(element.Name)
}

// inFrame returns the pixels of a frame that show a box of the surface.
func inFrame(layout *tool.Frame, box image.Rectangle) image.Rectangle {
	if box = box.Intersect(layout.Area); box.Empty() {
		return image.Rectangle{}
	}
	one := image.Pt(1, 1)
	return image.Rectangle{Min: layout.FromSurface(box.Min), Max: layout.FromSurface(box.Max.Sub(one)).Add(one)}
}

func centre(box image.Rectangle) image.Point { return box.Min.Add(box.Size().Div(2)) }
