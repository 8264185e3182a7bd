package quartz

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/ebitengine/purego/objc"
)

// hasKit is false before macOS 15, where the older call is supported.
var hasKit = sync.OnceValue(func() bool {
	return macOSVersion() >= 15 && loadFramework("ScreenCaptureKit") == nil && objc.GetClass("SCScreenshotManager") != 0
})

// drawWithKit draws each display through ScreenCaptureKit. A filter that includes
// windows would lack the Dock and the desktop, so this one excludes all but the visible.
func (b bitmap) drawWithKit(ctx context.Context, visible []uint64) (leftOut func(uint64) bool, _ error) {
	if !hasKit() {
		return nil, errors.ErrUnsupported
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer api.AutoreleasePoolPop(api.AutoreleasePoolPush())
	content, err := awaitObject(ctx, func(done objc.Block) {
		class("SCShareableContent").Send(selector("getShareableContentExcludingDesktopWindows:onScreenWindowsOnly:completionHandler:"), false, true, done)
	})
	if err != nil {
		return nil, err
	}
	defer release(ref(content))

	var excludedIDs []uint64
	excluded := shared("NSMutableArray", "array")
	for _, window := range itemsOf(ref(content.Send(selector("windows")))) {
		if id := uint64(objc.Send[uint32](objc.ID(window), selector("windowID"))); !slices.Contains(visible, id) {
			excludedIDs = append(excludedIDs, id)
			excluded.Send(selector("addObject:"), window)
		}
	}
	drawn := false
	for _, display := range itemsOf(ref(content.Send(selector("displays")))) {
		id := objc.Send[uint32](objc.ID(display), selector("displayID"))
		area := currentDensity().pixels(api.CGDisplayBounds(id))
		if !area.Overlaps(b.Rect) {
			continue
		}
		filter := shared("SCContentFilter", "alloc").Send(selector("initWithDisplay:excludingWindows:"), display, excluded).Send(selector("autorelease"))
		settings := shared("SCStreamConfiguration", "new").Send(selector("autorelease"))
		own := densityOf(id).pixels(api.CGDisplayBounds(id)) // It may have fewer pixels than the desktop's grid, and the kit would not scale up.
		settings.Send(selector("setWidth:"), own.Dx())
		settings.Send(selector("setHeight:"), own.Dy())
		settings.Send(selector("setShowsCursor:"), false)
		shot, err := awaitObject(ctx, func(done objc.Block) {
			class("SCScreenshotManager").Send(selector("captureImageWithFilter:configuration:completionHandler:"), filter, settings, done)
		})
		if err != nil {
			return nil, err
		}
		api.CGContextDrawImage(b.context, inBitmap(area, b.Rect), ref(shot))
		release(ref(shot))
		drawn = true
	}
	if !drawn {
		return nil, errNoPicture
	}
	return func(id uint64) bool { return slices.Contains(excludedIDs, id) }, nil
}

// awaitObject returns what a method gives its completion handler. The caller releases it.
func awaitObject(ctx context.Context, call func(done objc.Block)) (objc.ID, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	given := make(chan objc.ID)
	done := objc.NewBlock(func(_ objc.Block, object, _ objc.ID) {
		if object != 0 {
			api.CFRetain(ref(object))
		}
		go func() { // The handler may be called before its method returns.
			select {
			case given <- object:
			case <-ctx.Done():
				release(ref(object))
			}
		}()
	})
	defer done.Release()
	call(done)
	select {
	case object := <-given:
		if object != 0 {
			return object, nil
		}
	case <-ctx.Done():
	}
	return 0, errNoPicture
}
