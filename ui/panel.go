package ui

import (
	"context"
	"image"
	"log/slog"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/computer/screen/native"
	"chaperone/ui/internal/kit"
)

const panelWidth, panelHeight = 380, 700

// A panel is the narrow window that stands in for the main one while the agent
// works on the user's screen. It is a window of its own because Fyne cannot
// take always-on-top back. Its methods do nothing on a nil panel.
type panel struct {
	window fyne.Window
	// requests go to the window system in order, off the main goroutine.
	requests chan func(native.Panel)
	hasFocus bool
}

// usesPanel is false under Wayland, which keeps no window on top or in one place.
func (j *job) usesPanel() bool { return j.onHost() && !native.IsWayland() }

// AwaitPlace implements app.Front.
func (j *job) AwaitPlace(ctx context.Context) {
	if j.usesPanel() {
		select {
		case <-j.docked:
		case <-ctx.Done():
		}
	}
}

func (j *job) openPanel() {
	s := j.shell
	p := &panel{window: s.newWindow(), requests: make(chan func(native.Panel), 64)}
	j.panel = p
	if w, ok := p.window.(desktop.Window); ok {
		w.RequestAlwaysOnTop()
	}
	var monitor image.Rectangle
	height := kit.U(panelHeight)
	if display := j.talk.session.Settings.Computer.Display; display <= len(j.talk.session.Monitors) {
		const decorations = 64
		monitor = j.talk.session.Monitors[display-1]
		height = min(height, float32(monitor.Dy())/s.main.Canvas().Scale()-decorations)
	}
	j.showIn(p.window)
	p.window.Resize(fyne.NewSize(kit.U(panelWidth), height))
	s.hideMain()
	p.window.Show()

	id := nativeID(p.window)
	go func() {
		native, err := native.NewPanel(id)
		if err != nil {
			j.markDocked()
			// The driver still puts the focus back before any key is sent.
			slog.Warn("the panel will take the focus when clicked", "error", err)
			return
		}
		defer native.Close()
		native.Dock(monitor)
		j.markDocked()
		for request := range p.requests {
			request(native)
		}
	}()
}

func (j *job) closePanel() {
	if p := j.panel; p != nil {
		j.panel = nil
		close(p.requests)
		if !j.dismissed {
			j.shell.showMain()
		}
		p.window.Close()
	}
}

func (p *panel) setFocus(take bool, request func(native.Panel)) {
	if p == nil || !take && !p.hasFocus {
		return
	}
	p.hasFocus = take
	select {
	case p.requests <- request:
	default:
	}
}

func (p *panel) takeFocus()   { p.setFocus(true, native.Panel.TakeFocus) }
func (p *panel) returnFocus() { p.setFocus(false, native.Panel.ReturnFocus) }

// ToggleFocus implements app.Front.
func (j *job) ToggleFocus() {
	j.do(func() {
		if p := j.panel; p != nil && p.hasFocus {
			p.returnFocus()
		} else {
			p.takeFocus()
		}
	})
}

// window returns the window that shows the job.
func (j *job) window() fyne.Window {
	if j.panel != nil {
		return j.panel.window
	}
	return j.shell.main
}

func nativeID(w fyne.Window) (id uintptr) {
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
