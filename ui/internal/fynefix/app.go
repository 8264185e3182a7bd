// Package fynefix holds what works around Fyne, so that each piece can go when Fyne no longer needs it.
package fynefix

import (
	"bytes"
	"io"
	"log"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/theme"
)

// NewApp returns a Fyne app that starts no session bus, logs no false alarms and shows no animations.
func NewApp(metadata fyne.AppMetadata) fyne.App {
	if runtime.GOOS == "linux" && os.Getenv("WAYLAND_DISPLAY") == "" && os.Getenv("FYNE_PLATFORM") == "" {
		// Fyne would otherwise try a Wayland socket that it finds by itself,
		// and open the window on another desktop than DISPLAY's.
		_ = os.Setenv("FYNE_PLATFORM", "x11")
	}
	if dir, err := os.UserCacheDir(); err == nil {
		_ = os.MkdirAll(dir, 0o700) // Fyne makes only its own folder in it.
	}
	if !HasTray() { // Fyne would start a session bus, and leave it running.
		_ = os.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	}
	keepWorkingFolder()
	dropSymbolFont()
	log.SetOutput(&quietLog{out: log.Writer()})
	fyneapp.SetMetadata(metadata)
	a := fyneapp.NewWithID(metadata.ID)
	dropStopEvent(a)
	disableAnimations(a)
	return a
}

// Run runs an app from [NewApp], and calls started once it takes calls.
func Run(a fyne.App, started func()) {
	fyne.SetCurrentApp(a) // Only the real app follows a change from light to dark.
	a.Lifecycle().SetOnStarted(func() {
		disableAnimations(a)
		started()
	})
	a.Run()
}

// dropSymbolFont leaves arrows to the system's fonts. Fyne's own font for them has
// no space, so the one in "← Back" would be drawn as a missing character.
func dropSymbolFont() {
	if symbols, ok := theme.DefaultSymbolFont().(*fyne.StaticResource); ok {
		symbols.StaticContent = theme.DefaultTextFont().Content()
	}
}

// dropStopEvent keeps Run from hanging at the end. Fyne 2.8 posts an event to
// the main goroutine's queue while it closes that queue, and then waits for it.
// The event only saves Fyne's preferences, which Chaperone does not use.
func dropStopEvent(a fyne.App) {
	if life, ok := a.Lifecycle().(interface{ SetOnStoppedHookExecuted(func()) }); ok {
		life.SetOnStoppedHookExecuted(nil)
	}
}

// disableAnimations is needed because the fading caret paints the whole window
// a dozen times a second, for as long as a field has the focus.
func disableAnimations(a fyne.App) {
	if runtime.GOOS != "darwin" { // There Fyne needs the settings to be of its own type.
		fyne.SetCurrentApp(unanimatedApp{a, unanimatedSettings{a.Settings()}})
	}
}

type unanimatedApp struct {
	fyne.App
	// settings is made once, as Fyne asks for it with each size and colour that it looks up.
	settings fyne.Settings
}

func (a unanimatedApp) Settings() fyne.Settings { return a.settings }

type unanimatedSettings struct{ fyne.Settings }

func (unanimatedSettings) ShowAnimations() bool { return false }

// NativeID returns the window system's own number for a window.
func NativeID(w fyne.Window) (id uintptr) {
	if native, ok := w.(driver.NativeWindow); ok {
		native.RunNative(func(context any) {
			switch c := context.(type) {
			case driver.X11WindowContext:
				id = c.WindowHandle
			case driver.WindowsWindowContext:
				id = c.HWND
			case driver.MacWindowContext:
				id = c.NSWindow
			}
		})
	}
	return id
}

// A quietLog drops what Fyne logs though nothing is wrong: that the desktop has
// no tray or no session bus, and that it read its own preferences while it was writing them.
// The log package writes one line at a time, under its lock.
type quietLog struct {
	out  io.Writer
	skip int
}

func (l *quietLog) Write(line []byte) (int, error) {
	switch {
	case bytes.Contains(line, []byte("systray error: failed to register")):
	case bytes.Contains(line, []byte("Preferences load error")), bytes.Contains(line, []byte("failed to watch theme settings")):
		l.skip = 2 // The next lines give its cause and its place.
	case l.skip > 0:
		l.skip--
	default:
		return l.out.Write(line)
	}
	return len(line), nil
}
