package quartz

import (
	"context"
	"fmt"
	"image"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/ebitengine/purego/objc"

	"chaperone/computer/screen"
)

var selector = objc.RegisterName

func class(name string) objc.ID { return objc.ID(objc.GetClass(name)) }

func shared(className, name string) objc.ID { return class(className).Send(selector(name)) }

func mainHeight() float64 { return api.CGDisplayBounds(api.CGMainDisplayID()).Size.H }

// ownWindows must be called on the main thread.
func ownWindows() []ref {
	return itemsOf(ref(shared("NSApplication", "sharedApplication").Send(selector("windows"))))
}

// passThrough lets clicks through this process's windows, or takes them again.
func passThrough(on bool) error {
	return onMain(func() {
		for _, window := range ownWindows() {
			if w := objc.ID(window); objc.Send[int](w, selector("level")) != markLayer {
				w.Send(selector("setIgnoresMouseEvents:"), on)
			}
		}
	})
}

// receiverAt returns the window that a click would go to. It is 0 in a process
// with no windows, which has no AppKit to ask.
func receiverAt(p point) (uint64, error) {
	if *application == 0 {
		return 0, nil
	}
	number := make(chan int, 1)
	if err := onMain(func() {
		number <- objc.Send[int](class("NSWindow"), selector("windowNumberAtPoint:belowWindowWithWindowNumber:"),
			p.flipped(mainHeight()), 0)
	}); err != nil {
		return 0, err
	}
	return uint64(<-number), nil
}

// Clip implements [screen.Driver].
func (*Driver) Clip(ctx context.Context, which screen.Selection) screen.Clip {
	if which != screen.Clipboard {
		return screen.Clip{}
	}
	read := make(chan screen.Clip, 1)
	go func() { read <- readClip() }()
	select {
	case clip := <-read:
		return clip
	case <-ctx.Done():
		return screen.Clip{Opaque: true}
	}
}

// pasteboard keeps a read that has timed out from overlapping the next one.
var pasteboard sync.Mutex

// readClip waits for the clipboard's owner, which may be another device.
// Password managers mark what they copy as concealed.
func readClip() screen.Clip {
	pasteboard.Lock()
	defer pasteboard.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer api.AutoreleasePoolPop(api.AutoreleasePoolPush())
	board := shared("NSPasteboard", "generalPasteboard")
	clip := screen.Clip{Mark: fmt.Sprint(objc.Send[int](board, selector("changeCount")))}
	kinds := itemsOf(ref(board.Send(selector("types"))))
	clip.Private = slices.ContainsFunc(kinds, func(kind ref) bool { return stringOf(kind) == "org.nspasteboard.ConcealedType" })
	if !clip.Private {
		clip.Text = stringOf(ref(board.Send(selector("stringForType:"), constant("public.utf8-plain-text"))))
		clip.Opaque = clip.Text == "" && len(kinds) > 0
	}
	return clip
}

// A Panel is a native.Panel. A click on it does take the focus, which the driver puts back.
type Panel struct{ window uintptr }

// with works on an NSWindow on the main thread, unless it has been closed.
func with(window uintptr, work func(objc.ID)) error {
	if err := load(); err != nil {
		return err
	}
	return onMain(func() {
		if slices.Contains(ownWindows(), window) {
			work(objc.ID(window))
		}
	})
}

// The activation policies. An accessory has no icon in the Dock.
const regularApplication, accessoryApplication = 0, 1

// NewPanel takes an NSWindow. macOS keeps a regular application's windows off
// another's full screen whatever their behaviour, so this one is an accessory until Close.
func NewPanel(window uintptr) (Panel, error) {
	p := Panel{window}
	err := with(window, func(w objc.ID) {
		objc.ID(*application).Send(selector("setActivationPolicy:"), accessoryApplication)
		w.Send(selector("setCollectionBehavior:"), onEverySpace(macOSVersion()))
		w.Send(selector("orderFrontRegardless"))
	})
	if err == nil {
		p.ReturnFocus()
	}
	return p, err
}

// Dock implements native.Panel.
func (p Panel) Dock(monitor image.Rectangle, left bool) {
	_ = with(p.window, func(w objc.ID) { // At worst it stays where it is.
		width := objc.Send[rect](w, selector("frame")).Size.W
		display := currentDensity().points(monitor)
		if left {
			display.Size.W = width
		}
		w.Send(selector("setFrameTopLeftPoint:"), dockedAt(display, width, mainHeight()))
	})
}

// TakeFocus implements native.Panel.
func (p Panel) TakeFocus() {
	_ = with(p.window, func(w objc.ID) { // A click gives it the focus too.
		shared("NSApplication", "sharedApplication").Send(selector("activateIgnoringOtherApps:"), true)
		w.Send(selector("makeKeyAndOrderFront:"), objc.ID(0))
	})
}

// ReturnFocus implements native.Panel.
func (Panel) ReturnFocus() {
	stack, _ := ownerRules{self: os.Getpid()}.snapshot() // If the windows cannot be listed, the focus stays.
	if w, direct := focusIn(stack, focusedProcess(stack)); w.ID != 0 && !direct {
		raise(w)
	}
}

// Close implements native.Panel.
func (Panel) Close() {
	_ = onMain(func() { objc.ID(*application).Send(selector("setActivationPolicy:"), regularApplication) }) // The program may be ending.
}

// Visible reports whether an NSWindow is on the user's screen.
func Visible(window uintptr) bool {
	shown := make(chan bool, 1)
	err := with(window, func(w objc.ID) {
		shown <- objc.Send[bool](w, selector("isVisible")) && objc.Send[bool](w, selector("isOnActiveSpace"))
	})
	return err == nil && len(shown) > 0 && <-shown
}
