package uia

import (
	"image"
	"testing"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
)

// vectorOf has the system lay the array out, as it does for UI Automation.
func vectorOf[Item int32 | float64](of ole.VT, values ...Item) ole.VARIANT {
	library := windows.NewLazySystemDLL("oleaut32.dll")
	array, _, _ := library.NewProc("SafeArrayCreateVector").Call(uintptr(of), 0, uintptr(len(values)))
	for i := range int32(len(values)) {
		_, _, _ = library.NewProc("SafeArrayPutElement").Call(array, uintptr(unsafe.Pointer(&i)), uintptr(unsafe.Pointer(&values[i])))
	}
	return ole.NewVariant(ole.VT_ARRAY|of, int64(array))
}

func TestPropertiesAreReadFromTheSystemsVariants(t *testing.T) {
	values := map[uintptr]ole.VARIANT{
		30000: vectorOf[int32](ole.VT_I4, 42, 7),
		30001: vectorOf[float64](ole.VT_R8, -1900, 20, 200, 30),
		30003: ole.NewVariant(ole.VT_I4, int64(kindEdit)),
		30005: ole.NewVariant(ole.VT_BSTR, int64(uintptr(unsafe.Pointer(ole.SysAllocString("Kennwort 日本"))))),
		30019: ole.NewVariant(ole.VT_BOOL, 0xffff),
		30022: ole.NewVariant(ole.VT_BOOL, 0x7fff0000), // only 16 bits count
	}
	var got description
	for id, read := range properties {
		value := values[id]
		read(&got, &value)
		if err := value.Clear(); err != nil {
			t.Error(err)
		}
	}
	if want := (description{id: "[42 7]", box: image.Rect(-1900, 20, -1700, 50), kind: kindEdit, name: "Kennwort 日本", password: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
