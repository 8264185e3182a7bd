package uia

import (
	"errors"
	"image"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// NewReader returns a Reader. exposed reports whether no other window lies over a point of a window.
func NewReader(exposed func(screen.Window, image.Point) bool) *controltree.Reader {
	return controltree.NewReader(func(w screen.Window) (controltree.Tree, error) {
		c, err := connect()
		if err != nil {
			return nil, err
		}
		return &tree{
			client: c, window: uintptr(w.ID),
			exposed:     func(p image.Point) bool { return exposed(w, p) },
			hasKeyboard: func() bool { return uint64(windows.GetForegroundWindow()) == w.ID },
		}, nil
	})
}

// A tree is a [controltree.Tree] and a [controltree.Stepper].
type tree struct {
	*client
	window      uintptr
	exposed     func(image.Point) bool
	hasKeyboard func() bool
	// walker is nil until it is needed.
	walker *ole.IUnknown
	// elements are by their nodes' handles.
	elements []element
}

type element struct {
	object *ole.IUnknown
	description
}

// node describes an element that came with its properties.
func (t *tree) node(object *ole.IUnknown, err error) (controltree.Node, error) {
	if err != nil {
		return controltree.Node{}, err
	}
	e, withheld := element{object: object}, false
	for id, read := range properties {
		var value ole.VARIANT
		switch err := invoke(object, getCachedPropertyValueEx, id, 0, uintptr(unsafe.Pointer(&value))); {
		case err == nil:
			read(&e.description, &value)
			_ = value.Clear() // At worst it leaks.
		case id == valueProperty: // A password field refuses it.
			withheld = true
		case id == passwordProperty:
			return controltree.Node{}, err
		}
	}
	e.hasValue = e.hasValue && !withheld
	t.elements = append(t.elements, e)
	return e.node(len(t.elements) - 1), nil
}

func (t *tree) Window() (controltree.Node, error) {
	return t.node(t.fetch(t.automation, elementFromHandleBuildCache, t.window, address(t.request)))
}

// At passes its POINT by value, which on a 64-bit system is one word.
func (t *tree) At(p image.Point) (controltree.Node, error) {
	if !t.exposed(p) {
		return controltree.Node{}, screen.ErrCovered
	}
	return t.node(t.fetch(t.automation, elementFromPointBuildCache, uintptr(uint64(uint32(p.Y))<<32|uint64(uint32(p.X))), address(t.request)))
}

func (t *tree) Focused() (controltree.Node, error) {
	n, err := t.node(t.fetch(t.automation, getFocusedElementBuildCache, address(t.request)))
	if err == nil && !t.hasKeyboard() {
		return controltree.Node{}, errors.New("it lacks the focus")
	}
	return n, err
}

func (t *tree) Parent(n controltree.Node) (controltree.Node, error) {
	return t.walk(n, getParentElementBuildCache)
}

var steps = map[controltree.Direction]method{
	controltree.FirstChild: getFirstChildElementBuildCache,
	controltree.Next:       getNextSiblingElementBuildCache,
	controltree.Previous:   getPreviousSiblingElementBuildCache,
}

func (t *tree) Step(from controltree.Node, to controltree.Direction) (controltree.Node, error) {
	return t.walk(from, steps[to])
}

func (t *tree) walk(from controltree.Node, m method) (_ controltree.Node, err error) {
	if t.walker == nil {
		if t.walker, err = t.fetch(t.automation, getControlViewWalker); err != nil {
			return controltree.Node{}, err
		}
	}
	return t.node(t.fetch(t.walker, m, address(t.elements[from.Handle].object), address(t.request)))
}

func (t *tree) Children(parent controltree.Node, limit int) ([]controltree.Node, bool, error) {
	const childrenOnly = 2
	objects, total, err := t.fetchAll(limit, t.elements[parent.Handle].object, findAllBuildCache, childrenOnly, address(t.condition), address(t.request))
	children := make([]controltree.Node, len(objects))
	for i := 0; i < len(objects) && err == nil; i++ {
		children[i], err = t.node(objects[i], nil)
	}
	return children, total > limit, err
}

func (t *tree) Selection(list controltree.Node, limit int) ([]controltree.Node, int, error) {
	selection, err := t.pattern(t.elements[list.Handle].object, selectionPattern)
	if err != nil {
		return nil, 0, err
	}
	objects, total, err := t.fetchAll(limit, selection, getCurrentSelection)
	rows := make([]controltree.Node, len(objects))
	for i := 0; i < len(objects) && err == nil; i++ {
		rows[i], err = t.node(t.fetch(objects[i], buildUpdatedCache, address(t.request)))
	}
	return rows, total, err
}
