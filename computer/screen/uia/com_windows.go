package uia

import (
	"errors"
	"fmt"
	"image"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
)

var (
	automationClass     = ole.NewGUID("ff48dba4-60ef-4201-aa87-54103eef594e")
	automationInterface = ole.NewGUID("30cbe57d-d9d0-452a-ab13-7ac5ac4825ee")
)

// A method is a place in an interface's table, in the order of UIAutomationClient.idl.
type method int

const (
	// IUIAutomation
	getRootElement              method = 5
	elementFromHandleBuildCache method = 10
	elementFromPointBuildCache  method = 11
	getFocusedElementBuildCache method = 12
	getControlViewWalker        method = 14
	getControlViewCondition     method = 18
	createCacheRequest          method = 20
	// IUIAutomationCacheRequest
	addProperty method = 3
	// IUIAutomationTreeWalker
	getParentElementBuildCache method = 9
	// IUIAutomationElement
	findAllBuildCache      method = 8
	getCachedPropertyValue method = 12
	// IUIAutomationElementArray
	getLength  method = 3
	getElement method = 4
)

//go:uintptrescapes
func invoke(object *ole.IUnknown, m method, args ...uintptr) error {
	table := unsafe.Slice((*uintptr)(unsafe.Pointer(object.RawVTable)), m+1)
	result, _, _ := syscall.SyscallN(table[m], append([]uintptr{address(object)}, args...)...)
	if int32(result) < 0 {
		return fmt.Errorf("UI Automation answered %#x", uint32(result))
	}
	return nil
}

// address is for an object of COM's, which Go neither moves nor frees.
func address(object *ole.IUnknown) uintptr { return uintptr(unsafe.Pointer(object)) }

// NewReader returns a Reader. exposed reports whether no other window lies over a point of a window.
func NewReader(exposed func(screen.Window, image.Point) bool) *Reader {
	return &Reader{
		connect: connect, exposed: exposed,
		hasKeyboard: func(w screen.Window) bool { return uint64(windows.GetForegroundWindow()) == w.ID },
	}
}

// A client is a tree. It owns the objects that it has been given, until it is closed.
type client struct {
	automation *ole.IUnknown
	// request has each element come with its properties, in one trip to the application.
	request, walker, condition *ole.IUnknown
	owned                      []*ole.IUnknown
}

func connect() (tree, error) {
	return connectTo(func() (*ole.IUnknown, error) { return ole.CreateInstance(automationClass, automationInterface) })
}

// keepApartment holds COM's multithreaded apartment open. It would otherwise
// end after each question, and unload UI Automation.
var keepApartment = sync.OnceFunc(func() {
	var cookie uintptr
	_, _, _ = windows.NewLazySystemDLL("ole32.dll").NewProc("CoIncrementMTAUsage").Call(uintptr(unsafe.Pointer(&cookie)))
})

// connecting has clients set up one at a time, as UI Automation fails a thread while it sets itself up for another.
var connecting sync.Mutex

func connectTo(create func() (*ole.IUnknown, error)) (tree, error) {
	connecting.Lock()
	defer connecting.Unlock()
	keepApartment()
	runtime.LockOSThread()
	// S_FALSE says that the thread was ready.
	if err := windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED); err != nil && !errors.Is(err, syscall.Errno(windows.S_FALSE)) {
		runtime.UnlockOSThread()
		return nil, err
	}
	c := &client{}
	automation, err := create()
	if err == nil {
		err = c.prepare(automation)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *client) prepare(automation *ole.IUnknown) (err error) {
	c.automation, c.owned = automation, []*ole.IUnknown{automation}
	if _, err := c.fetch(automation, getRootElement); err != nil { // The library sets itself up for the first element.
		return err
	}
	for m, object := range map[method]**ole.IUnknown{createCacheRequest: &c.request, getControlViewWalker: &c.walker, getControlViewCondition: &c.condition} {
		if *object, err = c.fetch(automation, m); err != nil {
			return err
		}
	}
	for id := range properties {
		if err := invoke(c.request, addProperty, id); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) close() {
	for _, object := range c.owned {
		object.Release()
	}
	windows.CoUninitialize()
	runtime.UnlockOSThread()
}

var errNothing = errors.New("there is no such element")

// fetch calls a method whose last argument receives an object.
func (c *client) fetch(from *ole.IUnknown, m method, args ...uintptr) (*ole.IUnknown, error) {
	result := new(*ole.IUnknown)
	var pinner runtime.Pinner
	pinner.Pin(result)
	defer pinner.Unpin()
	if err := invoke(from, m, append(args, uintptr(unsafe.Pointer(result)))...); err != nil {
		return nil, err
	}
	if *result == nil {
		return nil, errNothing
	}
	c.owned = append(c.owned, *result)
	return *result, nil
}

// node is fetch for an element.
func (c *client) node(from *ole.IUnknown, m method, args ...uintptr) (node, error) {
	element, err := c.fetch(from, m, args...)
	if err != nil {
		return node{}, err
	}
	n, withheld := node{handle: len(c.owned) - 1}, false
	for id, read := range properties {
		var value ole.VARIANT
		switch err := invoke(element, getCachedPropertyValue, id, uintptr(unsafe.Pointer(&value))); {
		case err == nil:
			read(&n, &value)
			_ = value.Clear() // At worst it leaks.
		case id == valueProperty: // A password field refuses it.
			withheld = true
		case id == passwordProperty:
			return node{}, err
		}
	}
	n.hasValue = n.hasValue && !withheld
	return n, nil
}

func (c *client) window(id uint64) (node, error) {
	return c.node(c.automation, elementFromHandleBuildCache, uintptr(id), address(c.request))
}

// at passes its POINT by value, which on a 64-bit system is one word.
func (c *client) at(p image.Point) (node, error) {
	return c.node(c.automation, elementFromPointBuildCache, uintptr(uint64(uint32(p.Y))<<32|uint64(uint32(p.X))), address(c.request))
}

func (c *client) focused() (node, error) {
	return c.node(c.automation, getFocusedElementBuildCache, address(c.request))
}

func (c *client) parent(n node) (node, error) {
	return c.node(c.walker, getParentElementBuildCache, address(c.owned[n.handle]), address(c.request))
}

func (c *client) children(n node) ([]node, error) {
	const childrenOnly = 2
	array, err := c.fetch(c.owned[n.handle], findAllBuildCache, childrenOnly, address(c.condition), address(c.request))
	if errors.Is(err, errNothing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var length int32
	if err := invoke(array, getLength, uintptr(unsafe.Pointer(&length))); err != nil {
		return nil, err
	}
	if length < 0 || length > maxElements {
		return nil, errTooMany
	}
	children := make([]node, length)
	for i := range children {
		if children[i], err = c.node(array, getElement, uintptr(i)); err != nil {
			return nil, err
		}
	}
	return children, nil
}
