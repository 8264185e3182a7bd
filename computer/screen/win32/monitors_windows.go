package win32

import (
	"errors"
	"image"
	"unsafe"

	"github.com/lxn/win"

	"chaperone/computer/screen"
)

func monitorInfo(monitor uintptr) win.MONITORINFO {
	info := win.MONITORINFO{CbSize: uint32(unsafe.Sizeof(win.MONITORINFO{}))}
	win.GetMonitorInfo(win.HMONITOR(monitor), &info)
	return info
}

func monitorOf(area image.Rectangle) uintptr {
	r := win.RECT{Left: int32(area.Min.X), Top: int32(area.Min.Y), Right: int32(area.Max.X), Bottom: int32(area.Max.Y)}
	return call(monitorFromRect, uintptr(unsafe.Pointer(&r)), win.MONITOR_DEFAULTTOPRIMARY)
}

// primaryMonitor is the one with the origin.
func primaryMonitor() uintptr { return monitorOf(image.Rect(0, 0, 1, 1)) }

// wholeDesktop bounds all the monitors.
func wholeDesktop() image.Rectangle {
	metric := func(index int32) int { return int(win.GetSystemMetrics(index)) }
	corner := image.Pt(metric(win.SM_XVIRTUALSCREEN), metric(win.SM_YVIRTUALSCREEN))
	return image.Rect(0, 0, metric(win.SM_CXVIRTUALSCREEN), metric(win.SM_CYVIRTUALSCREEN)).Add(corner)
}

// Monitors lists the monitors, in physical pixels.
func Monitors() ([]image.Rectangle, error) {
	if err := usePhysicalPixels(); err != nil {
		return nil, err
	}
	monitors, _ := enumerate(func() bool { return succeeds(enumMonitors, 0, 0, collectMonitor, 0) })
	var areas []image.Rectangle
	for _, monitor := range monitors {
		if area := rectangle(monitorInfo(monitor).RcMonitor); !area.Empty() {
			areas = append(areas, area)
		}
	}
	if len(areas) == 0 {
		return nil, errors.New("no monitor is on")
	}
	return screen.SortMonitors(areas, rectangle(monitorInfo(primaryMonitor()).RcMonitor)), nil
}

// Monitors implements [screen.Driver].
func (*Driver) Monitors() ([]image.Rectangle, error) { return Monitors() }

// Scale implements [screen.Driver], for the primary monitor.
func (*Driver) Scale() float64 {
	const effective, unscaled = 0, 96
	var x, y uint32
	call(getMonitorDPI, primaryMonitor(), effective, uintptr(unsafe.Pointer(&x)), uintptr(unsafe.Pointer(&y)))
	return float64(max(x, unscaled)) / unscaled
}
