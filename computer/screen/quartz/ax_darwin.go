package quartz

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"chaperone/computer/screen"
)

const (
	answerTimeout = 0.3 // An application may take this many seconds over one answer.
	axNoAnswer    = -25204
	axDisabled    = -25211
)

// An axCalls is the [axService] of this Mac. It owns the objects that it has been given, until it is closed.
type axCalls struct {
	owned []ref
	// seen has the different elements of each hash.
	seen map[uint64][]ref
}

func (c *axCalls) own(object ref) ref {
	c.owned = append(c.owned, object)
	return object
}

func (c *axCalls) close() {
	for _, object := range c.owned {
		release(object)
	}
	*c = axCalls{}
}

func (c *axCalls) application(pid int) ref {
	return c.own(api.AXUIElementCreateApplication(int32(pid)))
}

// limited returns an element that gives up on a silent application.
func limited(element ref) ref {
	api.AXUIElementSetMessagingTimeout(element, answerTimeout)
	return element
}

func axError(code int32) error {
	switch code {
	case axNoAnswer:
		return screen.ErrStalled
	case axDisabled:
		return errors.New("the Accessibility permission is off")
	}
	return nil
}

func (c *axCalls) values(element ref, names ...string) (map[string]axValue, error) {
	keys := make([]ref, len(names))
	for i, name := range names {
		keys[i] = constant(name)
	}
	asked := api.CFArrayCreate(0, &keys[0], len(keys), arrayCallbacks)
	defer release(asked)
	var answers ref
	code := api.AXUIElementCopyMultipleAttributeValues(limited(element), asked, 0, &answers)
	values := map[string]axValue{}
	for i, answer := range itemsOf(c.own(answers)) {
		if i < len(names) {
			values[names[i]] = valueOf(answer)
		}
	}
	return values, axError(code)
}

// valueOf gives the zero axValue for the null or the error that stands for a missing attribute.
func valueOf(object ref) (v axValue) {
	const pointKind, sizeKind, rangeKind = 1, 2, 4
	if object == 0 {
		return v
	}
	switch api.CFGetTypeID(object) {
	case api.CFStringGetTypeID():
		return axValue{known: true, text: stringOf(object), cut: api.CFStringGetLength(object) > longestString}
	case api.CFNumberGetTypeID():
		return axValue{known: true, number: numberOf(object)}
	case api.CFBooleanGetTypeID():
		if v.known = true; object == cfTrue {
			v.number = 1
		}
	case api.AXUIElementGetTypeID():
		return axValue{known: true, element: object}
	case api.AXValueGetTypeID():
		var span [2]int
		v.known = api.AXValueGetValue(object, pointKind, unsafe.Pointer(&v.point)) || api.AXValueGetValue(object, sizeKind, unsafe.Pointer(&v.size)) ||
			api.AXValueGetValue(object, rangeKind, unsafe.Pointer(&span))
		v.start, v.length = span[0], span[1]
	}
	return v
}

func (c *axCalls) items(element ref, name string, limit int) (first []ref, total int, _ error) {
	if code := api.AXUIElementGetAttributeValueCount(limited(element), constant(name), &total); code != 0 {
		return nil, 0, axError(code)
	} else if min(total, limit) <= 0 {
		return nil, total, nil
	}
	var array ref
	code := api.AXUIElementCopyAttributeValues(element, constant(name), 0, min(total, limit), &array)
	for _, item := range itemsOf(c.own(array)) {
		if element := valueOf(item).element; element != 0 {
			first = append(first, element)
		}
	}
	return first, total, axError(code)
}

func (c *axCalls) elementAt(application ref, p point) (found ref, _ error) {
	code := api.AXUIElementCopyElementAtPosition(limited(application), float32(p.X), float32(p.Y), &found)
	return c.own(found), axError(code)
}

// identity goes by the hash, which lasts from one question to the next, and keeps two elements with one hash apart.
func (c *axCalls) identity(element ref) string {
	var pid int32
	api.AXUIElementGetPid(element, &pid)
	hash := api.CFHash(element)
	i := slices.IndexFunc(c.seen[hash], func(other ref) bool { return api.CFEqual(element, other) })
	if i < 0 {
		if c.seen == nil {
			c.seen = map[uint64][]ref{}
		}
		i, c.seen[hash] = len(c.seen[hash]), append(c.seen[hash], element)
	}
	return fmt.Sprintf("%d:%x:%d", pid, hash, i)
}

func (*axCalls) windowID(window ref) uint64 {
	var id uint32
	if api.AXUIElementGetWindow != nil {
		api.AXUIElementGetWindow(limited(window), &id)
	}
	return uint64(id)
}

// value is for a caller that takes silence for no value.
func (c *axCalls) value(element ref, name string) axValue {
	var answer ref
	api.AXUIElementCopyAttributeValue(limited(element), constant(name), &answer)
	return valueOf(c.own(answer))
}

func setAttribute(element ref, name string, value ref) {
	api.AXUIElementSetAttributeValue(limited(element), constant(name), value)
}
