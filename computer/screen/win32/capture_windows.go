package win32

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"runtime"
	"slices"
	"sync"

	"github.com/kbinani/screenshot"
	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
)

// capturing keeps one picture from putting our windows back during another.
var capturing sync.Mutex

// Capture implements [screen.Driver].
func (d *Driver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	if area.Empty() {
		return image.NewRGBA(area), ctx.Err()
	}
	capturing.Lock()
	defer capturing.Unlock()
	runtime.LockOSThread() // A device context belongs to its thread.
	defer runtime.UnlockOSThread()

	before, err := d.desktopState(ctx)
	if err != nil {
		return nil, err
	}
	leftOut := leaveOut(before.stack, area)
	picture, err := screenshot.CaptureRect(area)
	putBack(leftOut)
	if err != nil {
		return nil, fmt.Errorf("the screen could not be captured: %w", err)
	}
	picture.Rect = area
	// A window can come or move just before the picture, as it can go just after.
	after, err := d.desktopState(ctx)
	if err != nil {
		return nil, err
	}
	for _, box := range slices.Concat(before.blackAreas(leftOut), after.blackAreas(leftOut)) {
		draw.Draw(picture, box, image.Black, image.Point{}, draw.Src)
	}
	return picture, nil
}

// leaveOut takes our windows out of every program's pictures, and returns those
// for which that worked. It lasts for one picture, or screen sharing would lack them.
func leaveOut(stack screen.Stack, area image.Rectangle) (leftOut []uint64) {
	for _, w := range stack {
		if w.Owner == screen.Own && w.Area.Overlaps(area) && excludeFromCapture(win.HWND(w.ID)) {
			leftOut = append(leftOut, w.ID)
		}
	}
	if leftOut != nil && !awaitFreshFrame() {
		putBack(leftOut)
		return nil
	}
	return leftOut
}

// excludeFromCapture reports whether it could. An older Windows would make the window black instead.
func excludeFromCapture(window win.HWND) bool {
	const exclude, firstBuild = 0x11, 19041
	return windows.RtlGetVersion().BuildNumber >= firstBuild && succeeds(setDisplayAffinity, uintptr(window), exclude)
}

// awaitFreshFrame waits for two frames, as the first may have been begun earlier.
func awaitFreshFrame() bool {
	for range 2 {
		if int32(call(awaitCompositor)) < 0 {
			return false
		}
	}
	return true
}

func putBack(leftOut []uint64) {
	for _, window := range leftOut {
		call(setDisplayAffinity, uintptr(window), 0)
	}
}
