package win32

import (
	"fmt"
	"image"
	"runtime"
	"sync"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

const keyboardHook, mouseHook = 13, 14

// hookRenewal is how often, in milliseconds, the hooks are set anew. Windows removes
// one that is once late, as on a busy computer, and gives no sign of it.
const hookRenewal = 1000

// An event is what a hook is told. Its time is in milliseconds since Windows started.
type event struct {
	message uint32
	key     key
	at      image.Point
	time    uint32
	ours    bool
}

func (e event) isKeyDown() bool { return e.message == win.WM_KEYDOWN || e.message == win.WM_SYSKEYDOWN }

// A listener receives all input on a thread of its own, and passes all of it on.
// That thread must never wait: the user's input would, and Windows would drop the hooks.
type listener struct {
	hooks []uintptr
	// onEvent, and begin, handle and finish if they are set, run on the thread.
	onEvent       func(event)
	handle        func(win.MSG)
	begin, finish func()

	// set has the handle of each kind of hook. It belongs to the thread.
	set map[uintptr]uintptr

	thread uint32
	queue  chan func()
	once   sync.Once
	ended  sync.WaitGroup
}

// listeners are by their thread, as a hook's callback is told nothing else.
var listeners = struct {
	sync.Mutex
	on map[uint32]*listener
}{on: map[uint32]*listener{}}

// The layouts of KBDLLHOOKSTRUCT and MSLLHOOKSTRUCT.
type (
	keyboardReport struct {
		key, _, _, time uint32
		extra           uintptr
	}
	mouseReport struct {
		x, y       int32
		_, _, time uint32
		extra      uintptr
	}
)

var hookCallbacks = map[uintptr]uintptr{
	keyboardHook: windows.NewCallback(func(code, message uintptr, r *keyboardReport) uintptr {
		if int32(code) >= 0 {
			current().onEvent(event{message: uint32(message), key: key(r.key), time: r.time, ours: r.extra == ours})
		}
		return call(callNextHook, 0, code, message, uintptr(unsafe.Pointer(r)))
	}),
	mouseHook: windows.NewCallback(func(code, message uintptr, r *mouseReport) uintptr {
		if int32(code) >= 0 {
			current().onEvent(event{message: uint32(message), at: image.Pt(int(r.x), int(r.y)), time: r.time, ours: r.extra == ours})
		}
		return call(callNextHook, 0, code, message, uintptr(unsafe.Pointer(r)))
	}),
}

func current() *listener {
	listeners.Lock()
	defer listeners.Unlock()
	return listeners.on[windows.GetCurrentThreadId()]
}

func (l *listener) start() error {
	if err := usePhysicalPixels(); err != nil {
		return err
	}
	l.queue = make(chan func(), 256)
	started := make(chan error, 1)
	l.ended.Go(func() { l.run(started) })
	l.ended.Go(func() {
		for work := range l.queue {
			work()
		}
	})
	return <-started
}

func (l *listener) run(started chan<- error) {
	runtime.LockOSThread() // The thread ends with the goroutine.
	defer close(l.queue)
	var message win.MSG
	win.PeekMessage(&message, 0, 0, 0, win.PM_NOREMOVE) // It makes the queue that stop posts to.
	l.thread = windows.GetCurrentThreadId()
	listeners.Lock()
	listeners.on[l.thread] = l
	listeners.Unlock()
	defer func() {
		listeners.Lock()
		defer listeners.Unlock()
		delete(listeners.on, l.thread)
	}()
	l.set = map[uintptr]uintptr{}
	defer l.removeHooks()
	if err := l.setHooks(); err != nil {
		started <- err
		return
	}
	timer := win.SetTimer(0, 0, hookRenewal, 0)
	defer win.KillTimer(0, timer)
	if l.begin != nil {
		l.begin()
		defer l.finish()
	}
	started <- nil
	for int32(call(getMessage, uintptr(unsafe.Pointer(&message)), 0, 0, 0)) > 0 {
		if message.Message == win.WM_TIMER && message.WParam == timer {
			_ = l.setHooks() // The old ones stay.
		} else if l.handle != nil {
			l.handle(message)
		}
	}
}

// setHooks sets each hook before it removes the old one, so that no event falls between.
func (l *listener) setHooks() error {
	for _, kind := range l.hooks {
		hook, _, err := setHook.Call(kind, hookCallbacks[kind], uintptr(win.GetModuleHandle(nil)), 0)
		if hook == 0 {
			return fmt.Errorf("the keyboard and the mouse cannot be heard: %w", err)
		}
		if old := l.set[kind]; old != 0 {
			call(unhook, old)
		}
		l.set[kind] = hook
	}
	return nil
}

func (l *listener) removeHooks() {
	for _, hook := range l.set {
		call(unhook, hook)
	}
}

// later has work done in order, off the thread. It drops what does not fit.
func (l *listener) later(work func()) {
	select {
	case l.queue <- work:
	default:
	}
}

func (l *listener) stop() {
	l.once.Do(func() { call(postThreadMessage, uintptr(l.thread), win.WM_QUIT, 0, 0) })
	l.ended.Wait()
}
