package winapp

import (
	"image"
	"unsafe"

	"github.com/lxn/win"
)

func fit(size image.Point) image.Point {
	const getWorkArea, unscaled = 0x30, 96
	var work win.RECT
	desktop := win.GetDC(0)
	defer win.ReleaseDC(0, desktop)
	dpi := int(win.GetDeviceCaps(desktop, win.LOGPIXELSY))
	if dpi == 0 || !win.SystemParametersInfo(getWorkArea, 0, unsafe.Pointer(&work), 0) {
		return size
	}
	// The rest is for the title bar, and for Fyne's rounding of the scale.
	available := image.Pt(int(work.Right-work.Left), int(work.Bottom-work.Top)).Mul(unscaled).Div(dpi).Mul(85).Div(100)
	return image.Pt(min(size.X, available.X), min(size.Y, available.Y))
}
