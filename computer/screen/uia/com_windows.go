package uia

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen/controltree"
)

var (
	automationClass     = ole.NewGUID("ff48dba4-60ef-4201-aa87-54103eef594e")
	automationInterface = ole.NewGUID("30cbe57d-d9d0-452a-ab13-7ac5ac4825ee")

	selectionPattern = pattern{10001, ole.NewGUID("5ed5202e-b2ac-47a6-b638-4b0bf140d78e")}
	textPattern      = pattern{10014, ole.NewGUID("32eba289-3583-42c9-9c59-3b6d9a1e9b6a")}
)

// A pattern is one of an element's further interfaces.
type pattern struct {
	id   uintptr
	guid *ole.GUID
}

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
	getParentElementBuildCache          method = 9
	getFirstChildElementBuildCache      method = 10
	getNextSiblingElementBuildCache     method = 12
	getPreviousSiblingElementBuildCache method = 13
	// IUIAutomationElement
	findAllBuildCache        method = 8
	buildUpdatedCache        method = 9
	getCachedPropertyValueEx method = 13
	getCurrentPatternAs      method = 14
	// IUIAutomationSelectionPattern
	getCurrentSelection method = 3
	// IUIAutomationTextPattern
	getTextSelection method = 5
	getVisibleRanges method = 6
	getDocumentRange method = 7
	// IUIAutomationTextRange
	getText             method = 12
	moveEndpointByRange method = 15
	// IUIAutomationElementArray and IUIAutomationTextRangeArray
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

// A client is a connection to UI Automation. It owns the objects that it has been given, until it is closed.
type client struct {
	automation *ole.IUnknown
	// request has each element come with its properties, in one trip to the application.
	request, condition *ole.IUnknown
	owned              []*ole.IUnknown
}

func connect() (*client, error) {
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

func connectTo(create func() (*ole.IUnknown, error)) (*client, error) {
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
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *client) prepare(automation *ole.IUnknown) (err error) {
	c.automation, c.owned = automation, []*ole.IUnknown{automation}
	if _, err := c.fetch(automation, getRootElement); err != nil { // The library sets itself up for the first element.
		return err
	}
	for m, object := range map[method]**ole.IUnknown{createCacheRequest: &c.request, getControlViewCondition: &c.condition} {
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

// Close implements controltree.Tree.
func (c *client) Close() {
	for _, object := range c.owned {
		object.Release()
	}
	windows.CoUninitialize()
	runtime.UnlockOSThread()
}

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
		return nil, controltree.ErrNone
	}
	c.owned = append(c.owned, *result)
	return *result, nil
}

func (c *client) pattern(element *ole.IUnknown, p pattern) (*ole.IUnknown, error) {
	// The GUID is a package's variable, which stays where it is.
	return c.fetch(element, getCurrentPatternAs, p.id, uintptr(unsafe.Pointer(p.guid)))
}

// fetchAll is fetch for an array. It returns at most limit of its objects, and the number of all.
func (c *client) fetchAll(limit int, from *ole.IUnknown, m method, args ...uintptr) ([]*ole.IUnknown, int, error) {
	array, err := c.fetch(from, m, args...)
	if errors.Is(err, controltree.ErrNone) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	var length int32
	if err := invoke(array, getLength, uintptr(unsafe.Pointer(&length))); err != nil {
		return nil, 0, err
	}
	objects := make([]*ole.IUnknown, max(0, min(int(length), limit)))
	for i := range objects {
		if objects[i], err = c.fetch(array, getElement, uintptr(i)); err != nil {
			return nil, 0, err
		}
	}
	return objects, int(length), nil
}
