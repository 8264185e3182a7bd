package uia

import (
	"image"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// The interfaces' first methods, in the order of UIAutomationClient.idl.
const (
	automationMethods = `CompareElements CompareRuntimeIds GetRootElement ElementFromHandle ElementFromPoint GetFocusedElement
		GetRootElementBuildCache ElementFromHandleBuildCache ElementFromPointBuildCache GetFocusedElementBuildCache CreateTreeWalker
		ControlViewWalker ContentViewWalker RawViewWalker RawViewCondition ControlViewCondition ContentViewCondition CreateCacheRequest`
	elementMethods = `SetFocus GetRuntimeId FindFirst FindAll FindFirstBuildCache FindAllBuildCache BuildUpdatedCache
		GetCurrentPropertyValue GetCurrentPropertyValueEx GetCachedPropertyValue GetCachedPropertyValueEx GetCurrentPatternAs`
	walkerMethods = `GetParentElement GetFirstChildElement GetLastChildElement GetNextSiblingElement GetPreviousSiblingElement
		NormalizeElement GetParentElementBuildCache GetFirstChildElementBuildCache GetLastChildElementBuildCache
		GetNextSiblingElementBuildCache GetPreviousSiblingElementBuildCache`
	textMethods  = `RangeFromPoint RangeFromChild GetSelection GetVisibleRanges DocumentRange`
	rangeMethods = `Clone Compare CompareEndpoints ExpandToEnclosingUnit FindAttribute FindText GetAttributeValue
		GetBoundingRectangles GetEnclosingElement GetText Move MoveEndpointByUnit MoveEndpointByRange`
	refused = 0x80070005
)

// A server stands in for UI Automation, of which Wine has only a part. A call of any method that it was not given crashes.
type server struct {
	// lent counts the objects that were handed out and not released.
	lent   int
	pinner runtime.Pinner
	// patterns gives an element's, and starts a text range's first character.
	patterns map[*ole.IUnknown]map[uintptr]*ole.IUnknown
	starts   map[*ole.IUnknown]int
	// asked is the last point that was asked about.
	asked image.Point
}

func (s *server) object(order string, methods map[string]uintptr) *ole.IUnknown {
	methods["Release"] = windows.NewCallback(func(uintptr) uintptr { s.lent--; return 0 })
	var table []uintptr
	for _, name := range strings.Fields("QueryInterface AddRef Release " + order) {
		table = append(table, methods[name])
	}
	object := &struct{ table *uintptr }{&table[0]}
	s.pinner.Pin(object)
	return (*ole.IUnknown)(unsafe.Pointer(object))
}

func (s *server) lend(object *ole.IUnknown, to **ole.IUnknown) uintptr {
	if *to = object; object != nil {
		s.lent++
	}
	return 0
}

func (s *server) getter(object *ole.IUnknown) uintptr {
	return windows.NewCallback(func(_ uintptr, to **ole.IUnknown) uintptr { return s.lend(object, to) })
}

func (s *server) array(objects ...*ole.IUnknown) *ole.IUnknown {
	return s.object("Length GetElement", map[string]uintptr{
		"Length":     windows.NewCallback(func(_ uintptr, to *int32) uintptr { *to = int32(len(objects)); return 0 }),
		"GetElement": windows.NewCallback(func(_, i uintptr, to **ole.IUnknown) uintptr { return s.lend(objects[i], to) }),
	})
}

// element refuses to give the value of a password field, as some applications do.
func (s *server) element(k kind, name string, children ...*ole.IUnknown) *ole.IUnknown {
	array := s.array(children...)
	return s.object(elementMethods, map[string]uintptr{
		"FindAllBuildCache": windows.NewCallback(func(_, _, _, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(array, to) }),
		"BuildUpdatedCache": windows.NewCallback(func(self *ole.IUnknown, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(self, to) }),
		"GetCurrentPatternAs": windows.NewCallback(func(self *ole.IUnknown, id, _ uintptr, to **ole.IUnknown) uintptr {
			return s.lend(s.patterns[self][id], to)
		}),
		"GetCachedPropertyValueEx": windows.NewCallback(func(self, id, _ uintptr, to *ole.VARIANT) uintptr {
			switch {
			case id == 30000:
				*to = vectorOf(ole.VT_I4, int32(self))
			case id == 30003:
				*to = ole.NewVariant(ole.VT_I4, int64(k))
			case id == 30005:
				*to = ole.NewVariant(ole.VT_BSTR, int64(uintptr(unsafe.Pointer(ole.SysAllocString(name)))))
			case id == 30019 && name == "Password", id == 30008 && name == "Note":
				*to = ole.NewVariant(ole.VT_BOOL, -1)
			case id == 30045 && name == "Password":
				return refused
			}
			return 0
		}),
	})
}

func (s *server) textRange(text string, start, end int) *ole.IUnknown {
	object := s.object(rangeMethods, map[string]uintptr{
		"GetText": windows.NewCallback(func(_, _ uintptr, to **int16) uintptr { *to = ole.SysAllocString(text[start:end]); return 0 }),
		"MoveEndpointByRange": windows.NewCallback(func(_, ours uintptr, other *ole.IUnknown, theirs uintptr) uintptr {
			if ours != 1 || theirs != 0 {
				return refused
			}
			end = s.starts[other]
			return 0
		}),
	})
	s.starts[object] = start
	return object
}

// orderForm has a password, a button with a caption, a note with a word selected, and a list.
func orderForm(t *testing.T) (*server, *controltree.Reader) {
	s := &server{starts: map[*ole.IUnknown]int{}}
	t.Cleanup(func() {
		if s.pinner.Unpin(); s.lent != 0 {
			t.Errorf("%d objects were not released", s.lent)
		}
	})
	const text = "leave at door"
	caption, password, note := s.element(kindText, "€5"), s.element(kindEdit, "Password"), s.element(kindEdit, "Note")
	pay, list, tea, jam := s.element(kindButton, "Pay", caption), s.element(50008, "Basket"), s.element(50007, "Tea"), s.element(50007, "Jam")
	root := s.element(kindPane, "Order", password, pay, note, list)
	s.patterns = map[*ole.IUnknown]map[uintptr]*ole.IUnknown{
		list: {10001: s.object("GetCurrentSelection", map[string]uintptr{"GetCurrentSelection": s.getter(s.array(jam))})},
		note: {10014: s.object(textMethods, map[string]uintptr{
			"DocumentRange":    windows.NewCallback(func(_ uintptr, to **ole.IUnknown) uintptr { return s.lend(s.textRange(text, 0, len(text)), to) }),
			"GetSelection":     s.getter(s.array(s.textRange(text, 6, 8))),
			"GetVisibleRanges": s.getter(s.array(s.textRange(text, 0, 5))),
		})},
	}
	step := func(way map[*ole.IUnknown]*ole.IUnknown) uintptr {
		return windows.NewCallback(func(_ uintptr, from *ole.IUnknown, _ uintptr, to **ole.IUnknown) uintptr {
			return s.lend(way[from], to)
		})
	}
	automation := s.object(automationMethods, map[string]uintptr{
		"GetRootElement":       s.getter(root),
		"ControlViewCondition": s.getter(s.object("", map[string]uintptr{})),
		"CreateCacheRequest": s.getter(s.object("AddProperty", map[string]uintptr{
			"AddProperty": windows.NewCallback(func(_, _ uintptr) uintptr { return 0 }),
		})),
		"ControlViewWalker": s.getter(s.object(walkerMethods, map[string]uintptr{
			"GetParentElementBuildCache":      step(map[*ole.IUnknown]*ole.IUnknown{caption: pay}),
			"GetFirstChildElementBuildCache":  step(map[*ole.IUnknown]*ole.IUnknown{list: tea}),
			"GetNextSiblingElementBuildCache": step(map[*ole.IUnknown]*ole.IUnknown{tea: jam}),
		})),
		"ElementFromHandleBuildCache": windows.NewCallback(func(_, _, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(root, to) }),
		"GetFocusedElementBuildCache": windows.NewCallback(func(_, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(password, to) }),
		"ElementFromPointBuildCache": windows.NewCallback(func(_ uintptr, p struct{ x, y int32 }, _ uintptr, to **ole.IUnknown) uintptr {
			s.asked = image.Pt(int(p.x), int(p.y))
			return s.lend(caption, to)
		}),
	})
	return s, controltree.NewReader(func(screen.Window) (controltree.Tree, error) {
		c, err := connectTo(func() (object *ole.IUnknown, _ error) { s.lend(automation, &object); return object, nil })
		return &tree{client: c, exposed: func(image.Point) bool { return true }, hasKeyboard: func() bool { return true }}, err
	})
}

var window = screen.Window{ID: 1, Area: image.Rect(0, 0, 100, 100)}

func TestElementsAreNamedThroughTheRightMethods(t *testing.T) {
	s, r := orderForm(t)
	p := image.Pt(-1900, 20)
	if e, err := r.ElementAt(t.Context(), window, p); e.Name != "Pay" || s.asked != p {
		t.Errorf("at %v there is %+v (%v)", s.asked, e, err)
	}
	if e, err := r.FocusIn(t.Context(), window); !e.Password {
		t.Errorf("the focus is on %+v (%v)", e, err)
	}
	items, err := r.Outline(t.Context(), window)
	var got []string
	for _, item := range items {
		got = append(got, item.Name+item.Value)
	}
	if want := []string{"Password", "Pay", "Noteleave at door", "Basket", "Tea", "Jam"}; !slices.Equal(got, want) {
		t.Errorf("the outline is %q (%v), want %q", got, err, want)
	}
}

func TestCaretAndSelectionsAreReadThroughTheirPatterns(t *testing.T) {
	_, r := orderForm(t)
	around, err := r.Around(t.Context(), window, screen.Element{})
	if len(around.Parts) != 3 || around.Parts[2].Caret != 6 || around.Parts[2].Selection != "at" {
		t.Errorf("the parts are %+v (%v)", around.Parts, err)
	}
	if len(around.Selected) != 1 || around.Selected[0].Name != "Jam" {
		t.Errorf("the selection is %+v", around.Selected)
	}
}
