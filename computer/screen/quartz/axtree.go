package quartz

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"unicode/utf16"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// A ref is any Core Foundation object.
type ref = uintptr

// An axValue is an attribute, in whichever field suits it.
type axValue struct {
	known bool
	text  string
	// cut says that there is more text.
	cut bool
	// number is 1 for true.
	number  float64
	element ref
	point   point
	size    size
	// start and length are a range of UTF-16 units.
	start, length int
}

// An axService is the system's accessibility calls. Its elements last until it is closed.
// A method fails with [screen.ErrStalled] if the application is silent. What an element lacks is no error.
type axService interface {
	values(element ref, names ...string) (map[string]axValue, error)
	// items returns the first elements of an attribute that lists them, and the number of all.
	items(element ref, name string, limit int) (first []ref, total int, err error)
	elementAt(application ref, p point) (ref, error)
	// identity is the same for two refs to one element.
	identity(element ref) string
	// windowID is the window server's number for a window, or 0.
	windowID(window ref) uint64
	close()
}

// maxAncestors bounds a tree that leads in a circle.
const maxAncestors = 100

var errNoElement = errors.New("the application names no element there")

// An axTree is a [controltree.Tree] of one window.
type axTree struct {
	ax          axService
	application ref
	window      screen.Window
	density     density

	// read has every element so far, by its Handle, and handles those by identity.
	read    []axElement
	handles map[string]int
	root    axElement
	// defaultButton is its identity.
	defaultButton string
}

// openTree closes the service if it fails.
func openTree(ax axService, application ref, w screen.Window, d density) (controltree.Tree, error) {
	t := &axTree{ax: ax, application: application, window: w, density: d, handles: map[string]int{}}
	root, err := t.findRoot()
	if err == nil {
		t.root, err = t.element(root)
	}
	if err != nil {
		ax.close()
		return nil, err
	}
	if button, _ := t.attribute(root, "AXDefaultButton"); button.element != 0 { // The next question reports a stall.
		t.defaultButton = ax.identity(button.element)
	}
	return t, nil
}

func (t *axTree) Close() { t.ax.close() }

func (t *axTree) attribute(element ref, name string) (axValue, error) {
	values, err := t.ax.values(element, name)
	return values[name], err
}

// element reads all that a Node needs in one message, and only once.
func (t *axTree) element(object ref) (axElement, error) {
	if object == 0 {
		return axElement{}, errNoElement
	}
	id := t.ax.identity(object)
	if handle, ok := t.handles[id]; ok {
		return t.read[handle], nil
	}
	values, err := t.ax.values(object, nodeAttributes...)
	if err != nil {
		return axElement{}, err
	}
	e := axElement{ref: object, id: id, handle: len(t.read), values: values}
	t.handles[id], t.read = e.handle, append(t.read, e)
	return e, nil
}

// axWindow returns an application's element for one of its windows, or 0.
func axWindow(ax axService, application ref, id uint64) (ref, error) {
	const most = 200
	windows, _, err := ax.items(application, "AXWindows", most)
	if i := slices.IndexFunc(windows, func(w ref) bool { return ax.windowID(w) == id }); i >= 0 {
		return windows[i], nil
	}
	return 0, err
}

// findRoot goes by place for what an application does not list as a window: a menu, a sheet, the Dock, the desktop.
func (t *axTree) findRoot() (ref, error) {
	if isMenuBar(t.window) {
		bar, err := t.attribute(t.application, "AXMenuBar")
		return bar.element, err
	}
	if window, err := axWindow(t.ax, t.application, t.window.ID); window != 0 || err != nil {
		return window, err
	}
	area := append(slices.Clip(t.window.Input), t.window.Area)[0]
	lineage, err := t.lineageAt(area.Min.Add(area.Max).Div(2))
	slack := int(4 * t.density)
	for _, e := range slices.Backward(lineage) {
		if box := t.density.pixels(e.box()); e.role() != "AXApplication" && !box.Empty() && box.In(t.window.Area.Inset(-slack)) {
			if e.role() == "AXWindow" && t.ax.windowID(e.ref) != 0 {
				break // It is another window of the application, which lies over this one.
			}
			return e.ref, nil
		}
	}
	return 0, err
}

func (t *axTree) lineageAt(p image.Point) ([]axElement, error) {
	hit, err := t.ax.elementAt(t.application, t.density.centreOf(p))
	if err != nil {
		return nil, err
	}
	return t.lineage(hit)
}

// lineage returns an element and its ancestors, inner ones first.
func (t *axTree) lineage(object ref) (all []axElement, _ error) {
	for len(all) == 0 || object != 0 && len(all) < maxAncestors {
		e, err := t.element(object)
		if err != nil {
			return nil, err
		}
		all, object = append(all, e), e.values["AXParent"].element
	}
	return all, nil
}

// innermost returns the first of a lineage, or outside if that is not in this window.
func (t *axTree) innermost(lineage []axElement, outside error) (controltree.Node, error) {
	if !slices.ContainsFunc(lineage, func(e axElement) bool { return e.id == t.root.id }) {
		return controltree.Node{}, outside
	}
	return t.node(lineage[0].ref)
}

func (t *axTree) Window() (controltree.Node, error) { return t.node(t.root.ref) }

// At asks the application, which knows nothing of other applications' windows above its own.
func (t *axTree) At(p image.Point) (controltree.Node, error) {
	lineage, err := t.lineageAt(p)
	if err != nil {
		return controltree.Node{}, err
	}
	return t.innermost(lineage, screen.ErrCovered)
}

func (t *axTree) Focused() (controltree.Node, error) {
	focused, err := t.attribute(t.application, "AXFocusedUIElement")
	var lineage []axElement
	if err == nil {
		lineage, err = t.lineage(focused.element)
	}
	if err != nil {
		return controltree.Node{}, err
	}
	return t.innermost(lineage, errors.New("another window has the keyboard"))
}

func (t *axTree) Parent(n controltree.Node) (controltree.Node, error) {
	if n.ID == t.root.id {
		return controltree.Node{}, controltree.ErrNone
	}
	return t.node(t.read[n.Handle].values["AXParent"].element)
}

func (t *axTree) Children(parent controltree.Node, limit int) ([]controltree.Node, bool, error) {
	e, sources := t.read[parent.Handle], []string{"AXChildren"}
	switch parent.Role {
	case controltree.RoleTable:
		sources = []string{"AXVisibleRows", "AXChildren"}
	case controltree.RoleList:
		sources = []string{"AXVisibleChildren", "AXChildren"}
	}
	for _, source := range sources {
		children, total, err := t.ax.items(e.ref, source, limit)
		if err != nil {
			return nil, false, err
		} else if total == 0 {
			continue
		}
		more := total > len(children)
		if source == "AXVisibleRows" {
			if header, _ := t.attribute(e.ref, "AXHeader"); header.element != 0 { // The rows report a stall.
				children = slices.Insert(children, 0, header.element)
			}
		}
		nodes, err := t.nodes(children)
		// A column repeats the rows' cells, and a menu is closed or is a window of its own.
		return slices.DeleteFunc(nodes, func(n controltree.Node) bool { return t.read[n.Handle].is("AXColumn", "AXMenu") }), more, err
	}
	return nil, false, nil
}

func (t *axTree) Selection(list controltree.Node, limit int) ([]controltree.Node, int, error) {
	source := "AXSelectedChildren"
	if list.Role == controltree.RoleTable {
		source = "AXSelectedRows"
	}
	rows, total, err := t.ax.items(t.read[list.Handle].ref, source, limit)
	if err != nil || total == 0 {
		return nil, 0, cmp.Or(err, errors.ErrUnsupported) // The rows may still say that they are selected.
	}
	nodes, err := t.nodes(rows)
	return nodes, total, err
}

func (t *axTree) Text(field controltree.Node, limit int) (controltree.Text, error) {
	e := t.read[field.Handle]
	ranges, err := t.ax.values(e.ref, "AXSelectedTextRange", "AXVisibleCharacterRange")
	if err != nil {
		return controltree.Text{}, err
	}
	units := utf16.Encode([]rune(e.values["AXValue"].text))
	part := func(start, length int) []rune {
		start = min(max(start, 0), len(units))
		runes := utf16.Decode(units[start : start+min(max(length, 0), len(units)-start)])
		return runes[:min(len(runes), limit)]
	}
	selected, visible := ranges["AXSelectedTextRange"], ranges["AXVisibleCharacterRange"]
	return controltree.Text{
		Value: string(part(0, len(units))), Shown: string(part(visible.start, visible.length)),
		Caret: len(part(0, selected.start)), Selection: string(part(selected.start, selected.length)),
	}, nil
}

func (t *axTree) nodes(objects []ref) (nodes []controltree.Node, _ error) {
	for _, object := range objects {
		n, err := t.node(object)
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, n)
	}
	return nodes, nil
}

// node adds to an element what only other elements tell.
func (t *axTree) node(object ref) (n controltree.Node, err error) {
	e, err := t.element(object)
	if err != nil {
		return n, err
	}
	related := func(name string) (other axElement) {
		if object := e.values[name].element; object != 0 && err == nil {
			other, err = t.element(object)
		}
		return other
	}
	count := func(name string) (total int) {
		if err == nil {
			_, total, err = t.ax.items(object, name, 0)
		}
		return total
	}
	n = e.node(related("AXParent"), related("AXTitleUIElement"))
	n.Box, n.Default = t.density.pixels(e.box()), e.id == t.defaultButton
	switch {
	case n.Role == controltree.RoleTable:
		n.Rows = count("AXRows")
	case n.Role == screen.RoleMenuItem:
		n.Opens = count("AXChildren") > 0
	case n.TakesText() && n.Multiline && t.window.Shell:
		n.Role = screen.RoleTerminal
	}
	return n, err
}
