package uia

import (
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/go-ole/go-ole"
)

// properties gives, by its id, what each property says of a node.
var properties = map[uintptr]func(*node, *ole.VARIANT){
	30000: func(n *node, v *ole.VARIANT) { n.id = fmt.Sprint(items[int32](v, ole.VT_I4)) }, // RuntimeId
	30001: func(n *node, v *ole.VARIANT) { n.box = box(items[float64](v, ole.VT_R8)) },     // BoundingRectangle
	30003: func(n *node, v *ole.VARIANT) { n.kind = kind(number(v)) },                      // ControlType
	30005: func(n *node, v *ole.VARIANT) { n.name = v.ToString() },                         // Name
	30007: func(n *node, v *ole.VARIANT) { n.accessKey = v.ToString() },                    // AccessKey
	30008: func(n *node, v *ole.VARIANT) { n.focused = is(v, true) },                       // HasKeyboardFocus
	30009: func(n *node, v *ole.VARIANT) { n.focusable = is(v, true) },                     // IsKeyboardFocusable
	30012: func(n *node, v *ole.VARIANT) { n.class = v.ToString() },                        // ClassName
	30019: func(n *node, v *ole.VARIANT) { n.password = is(v, true) },                      // IsPassword
	30022: func(n *node, v *ole.VARIANT) { n.offscreen = is(v, true) },                     // IsOffscreen
	30028: func(n *node, v *ole.VARIANT) { n.opens = is(v, true) },                         // IsExpandCollapsePatternAvailable
	30041: func(n *node, v *ole.VARIANT) { n.toggles = is(v, true) },                       // IsTogglePatternAvailable
	30043: func(n *node, v *ole.VARIANT) { n.hasValue = is(v, true) },                      // IsValuePatternAvailable
	30045: func(n *node, v *ole.VARIANT) { n.value = v.ToString() },                        // ValueValue
	30046: func(n *node, v *ole.VARIANT) { n.writable = is(v, false) },                     // ValueIsReadOnly
	30086: func(n *node, v *ole.VARIANT) { n.checked = number(v) == toggledOn },            // ToggleToggleState
	30096: func(n *node, v *ole.VARIANT) { n.isDefault = number(v)&stateDefault != 0 },     // LegacyIAccessibleState
}

const passwordProperty, valueProperty = 30019, 30045

const toggledOn, stateDefault = 1, 0x100

// is holds for neither answer if the element lacks the property.
func is(v *ole.VARIANT, want bool) bool { return v.VT == ole.VT_BOOL && (int16(v.Val) != 0) == want }

func number(v *ole.VARIANT) int32 {
	if v.VT != ole.VT_I4 && v.VT != ole.VT_UI4 {
		return 0
	}
	return int32(v.Val)
}

// A vector is a SAFEARRAY of one dimension. That of go-ole has a 32-bit layout.
type vector struct {
	dimensions, _ uint16
	_, _          uint32
	data          unsafe.Pointer
	length        uint32
}

// items is valid until the variant is cleared.
func items[Item int32 | float64](v *ole.VARIANT, of ole.VT) []Item {
	if v.VT != ole.VT_ARRAY|of {
		return nil
	}
	array := *(**vector)(unsafe.Pointer(&v.Val))
	if array == nil || array.dimensions != 1 || array.data == nil {
		return nil
	}
	return unsafe.Slice((*Item)(array.data), array.length)
}

// box takes the left, the top, the width and the height.
func box(sides []float64) image.Rectangle {
	if len(sides) != 4 || math.IsInf(sides[2], 0) || sides[2] <= 0 || sides[3] <= 0 {
		return image.Rectangle{}
	}
	return image.Rect(int(sides[0]), int(sides[1]), int(sides[0]+sides[2]), int(sides[1]+sides[3]))
}
