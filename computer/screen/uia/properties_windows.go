package uia

import (
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/go-ole/go-ole"
)

// properties gives, by its id, what each property says of an element.
var properties = map[uintptr]func(*description, *ole.VARIANT){
	30000: func(d *description, v *ole.VARIANT) { d.id = fmt.Sprint(items[int32](v, ole.VT_I4)) }, // RuntimeId
	30001: func(d *description, v *ole.VARIANT) { d.box = box(items[float64](v, ole.VT_R8)) },     // BoundingRectangle
	30003: func(d *description, v *ole.VARIANT) { d.kind = kind(number(v)) },                      // ControlType
	30005: func(d *description, v *ole.VARIANT) { d.name = v.ToString() },                         // Name
	30007: func(d *description, v *ole.VARIANT) { d.accessKey = v.ToString() },                    // AccessKey
	30008: func(d *description, v *ole.VARIANT) { d.focused = is(v, true) },                       // HasKeyboardFocus
	30009: func(d *description, v *ole.VARIANT) { d.focusable = is(v, true) },                     // IsKeyboardFocusable
	30010: func(d *description, v *ole.VARIANT) { d.disabled = is(v, false) },                     // IsEnabled
	30012: func(d *description, v *ole.VARIANT) { d.class = v.ToString() },                        // ClassName
	30019: func(d *description, v *ole.VARIANT) { d.password = is(v, true) },                      // IsPassword
	30020: func(d *description, v *ole.VARIANT) { d.window = uintptr(number(v)) },                 // NativeWindowHandle
	30022: func(d *description, v *ole.VARIANT) { d.offscreen = is(v, true) },                     // IsOffscreen
	30028: func(d *description, v *ole.VARIANT) { d.opens = is(v, true) },                         // IsExpandCollapsePatternAvailable
	30041: func(d *description, v *ole.VARIANT) { d.toggles = is(v, true) },                       // IsTogglePatternAvailable
	30043: func(d *description, v *ole.VARIANT) { d.hasValue = is(v, true) },                      // IsValuePatternAvailable
	30045: func(d *description, v *ole.VARIANT) { d.value = v.ToString() },                        // ValueValue
	30046: func(d *description, v *ole.VARIANT) { d.writable = is(v, false) },                     // ValueIsReadOnly
	30062: func(d *description, v *ole.VARIANT) { d.rows = int(number(v)) },                       // GridRowCount
	30070: func(d *description, v *ole.VARIANT) {
		d.expanded = number(v) == expanded || number(v) == partlyExpanded
	}, // ExpandCollapseExpandCollapseState
	30079: func(d *description, v *ole.VARIANT) { d.selected = is(v, true) },                  // SelectionItemIsSelected
	30086: func(d *description, v *ole.VARIANT) { d.checked = number(v) == toggledOn },        // ToggleToggleState
	30096: func(d *description, v *ole.VARIANT) { d.isDefault = number(v)&stateDefault != 0 }, // LegacyIAccessibleState
	30132: func(d *description, v *ole.VARIANT) { d.inSheet = is(v, true) },                   // IsSpreadsheetItemPatternAvailable
}

const passwordProperty, valueProperty = 30019, 30045

const toggledOn, expanded, partlyExpanded, stateDefault = 1, 1, 2, 0x100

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
