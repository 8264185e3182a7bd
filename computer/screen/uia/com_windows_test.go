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
)

// The interfaces' first methods, in the order of UIAutomationClient.idl.
const (
	automationMethods = `CompareElements CompareRuntimeIds GetRootElement ElementFromHandle ElementFromPoint GetFocusedElement
		GetRootElementBuildCache ElementFromHandleBuildCache ElementFromPointBuildCache GetFocusedElementBuildCache CreateTreeWalker
		ControlViewWalker ContentViewWalker RawViewWalker RawViewCondition ControlViewCondition ContentViewCondition CreateCacheRequest`
	elementMethods = `SetFocus GetRuntimeId FindFirst FindAll FindFirstBuildCache FindAllBuildCache BuildUpdatedCache
		GetCurrentPropertyValue GetCurrentPropertyValueEx GetCachedPropertyValue`
	walkerMethods = `GetParentElement GetFirstChildElement GetLastChildElement GetNextSiblingElement GetPreviousSiblingElement
		NormalizeElement GetParentElementBuildCache`
	refused = 0x80070005
)

// A server stands in for UI Automation, which Wine lacks. A call of any method that it was not given crashes.
type server struct {
	// lent counts the objects that were handed out and not released.
	lent   int
	pinner runtime.Pinner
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
	s.lent++
	*to = object
	return 0
}

func (s *server) getter(object *ole.IUnknown) uintptr {
	return windows.NewCallback(func(_ uintptr, to **ole.IUnknown) uintptr { return s.lend(object, to) })
}

// element refuses to give the value of a password field, as some applications do.
func (s *server) element(k kind, name string, children ...*ole.IUnknown) *ole.IUnknown {
	array := s.object("Length GetElement", map[string]uintptr{
		"Length":     windows.NewCallback(func(_ uintptr, to *int32) uintptr { *to = int32(len(children)); return 0 }),
		"GetElement": windows.NewCallback(func(_, i uintptr, to **ole.IUnknown) uintptr { return s.lend(children[i], to) }),
	})
	return s.object(elementMethods, map[string]uintptr{
		"FindAllBuildCache": windows.NewCallback(func(_, _, _, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(array, to) }),
		"GetCachedPropertyValue": windows.NewCallback(func(_, id uintptr, to *ole.VARIANT) uintptr {
			switch {
			case id == 30003:
				*to = ole.NewVariant(ole.VT_I4, int64(k))
			case id == 30005:
				*to = ole.NewVariant(ole.VT_BSTR, int64(uintptr(unsafe.Pointer(ole.SysAllocString(name)))))
			case id == 30019 && name == "Password":
				*to = ole.NewVariant(ole.VT_BOOL, -1)
			case id == 30045 && name == "Password":
				return refused
			}
			return 0
		}),
	})
}

func TestClientCallsTheRightMethodsAndReleasesAllThatItIsGiven(t *testing.T) {
	s := &server{}
	defer s.pinner.Unpin()
	caption, password := s.element(kindText, "€5"), s.element(kindEdit, "Password")
	pay := s.element(kindButton, "Pay", caption)
	root := s.element(kindPane, "Order", password, pay)
	var asked image.Point
	automation := s.object(automationMethods, map[string]uintptr{
		"GetRootElement":       s.getter(root),
		"ControlViewCondition": s.getter(s.object("", map[string]uintptr{})),
		"CreateCacheRequest": s.getter(s.object("AddProperty", map[string]uintptr{
			"AddProperty": windows.NewCallback(func(_, _ uintptr) uintptr { return 0 }),
		})),
		"ControlViewWalker": s.getter(s.object(walkerMethods, map[string]uintptr{
			"GetParentElementBuildCache": windows.NewCallback(func(_, _, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(pay, to) }),
		})),
		"ElementFromHandleBuildCache": windows.NewCallback(func(_, _, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(root, to) }),
		"GetFocusedElementBuildCache": windows.NewCallback(func(_, _ uintptr, to **ole.IUnknown) uintptr { return s.lend(password, to) }),
		"ElementFromPointBuildCache": windows.NewCallback(func(_ uintptr, p struct{ x, y int32 }, _ uintptr, to **ole.IUnknown) uintptr {
			asked = image.Pt(int(p.x), int(p.y))
			return s.lend(caption, to)
		}),
	})
	r := (&form{}).reader(true)
	r.connect = func() (tree, error) {
		return connectTo(func() (object *ole.IUnknown, _ error) { s.lend(automation, &object); return object, nil })
	}

	p := image.Pt(-1900, 20)
	if e, err := r.ElementAt(t.Context(), window, p); e.Name != "Pay" || asked != p {
		t.Errorf("at %v there is %+v (%v)", asked, e, err)
	}
	if e, err := r.FocusIn(t.Context(), window); !e.Password {
		t.Errorf("the focus is on %+v (%v)", e, err)
	}
	want := []screen.Text{{Name: "Password", Masked: true}, {Name: "Pay"}, {Name: "€5"}}
	if got, err := r.TextsIn(t.Context(), window); !slices.EqualFunc(got, want, func(a, b screen.Text) bool { return a.Name == b.Name && a.Masked == b.Masked }) {
		t.Errorf("the texts are %+v (%v)", got, err)
	}
	if s.lent != 0 {
		t.Errorf("%d objects were not released", s.lent)
	}
}
