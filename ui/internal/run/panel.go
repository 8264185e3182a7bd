package run

import (
	"context"
	"image"
	"log/slog"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/computer/screen/native"
	"chaperone/ui/internal/fynefix"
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
	monitor  image.Rectangle
	// mouse is nil if the window system cannot hold the mouse.
	mouse native.MouseHolder
}

// usesPanel is false on a Wayland desktop that has no helper, or no Xwayland to keep a window on top.
func (ctl *controller) usesPanel() bool {
	return ctl.onHost() && ctl.session.Helper == native.HelperReady && !ctl.session.Monitors[0].Empty()
}

// agree follows the consent. A window of ours could lie over a Wayland desktop's own question, so there is none until that is answered.
func (ctl *controller) agree() {
	ctl.agreed = true
	if ctl.hasScreen = !native.IsWayland(); ctl.hasScreen || !ctl.usesPanel() {
		return
	}
	ctl.screen.hideMain()
	run := ctl.run
	go func() {
		run.AwaitScreen()
		ctl.do(func() {
			ctl.hasScreen = true
			if ctl.update(); ctl.panel == nil && !ctl.dismissed {
				ctl.screen.ShowMain()
			}
		})
	}()
}

// AwaitPlace implements [app.Front].
func (ctl *controller) AwaitPlace(ctx context.Context) {
	if ctl.usesPanel() {
		select {
		case <-ctl.docked:
		case <-ctx.Done():
		}
	}
}

func (ctl *controller) openPanel() {
	s := ctl.screen
	p := &panel{window: s.NewWindow(), requests: make(chan func(native.Panel), 64)}
	ctl.panel = p
	if w, ok := p.window.(desktop.Window); ok {
		w.RequestAlwaysOnTop()
	}
	var monitor image.Rectangle
	height := kit.U(panelHeight)
	if display := ctl.session.Settings().Computer.Display; display <= len(ctl.session.Monitors) {
		const decorations = 64
		monitor = ctl.session.Monitors[display-1]
		height = min(height, float32(monitor.Dy())/s.Main.Canvas().Scale()-decorations)
	}
	p.monitor = monitor
	ctl.showIn(p.window)
	p.window.Resize(fyne.NewSize(kit.U(panelWidth), height))
	s.hideMain()
	p.window.Show()

	id := fynefix.NativeID(p.window)
	go func() {
		made, err := native.NewPanel(id)
		if err != nil {
			ctl.markDocked()
			// The driver still puts the focus back before any key is sent.
			slog.Warn("the panel will take the focus when clicked", "error", err)
			return
		}
		defer made.Close()
		if mouse, ok := made.(native.MouseHolder); ok {
			ctl.do(func() { p.mouse = mouse })
		}
		made.Dock(monitor, false)
		ctl.markDocked()
		for request := range p.requests {
			request(made)
		}
	}()
}

// Uncover implements [app.Front].
func (ctl *controller) Uncover(right bool) {
	ctl.do(func() {
		if p := ctl.panel; p != nil {
			p.ask(func(panel native.Panel) { panel.Dock(p.monitor, right) })
		}
	})
}

func (ctl *controller) closePanel() {
	if p := ctl.panel; p != nil {
		ctl.panel = nil
		close(p.requests)
		if !ctl.dismissed {
			ctl.screen.ShowMain()
		}
		p.window.Close()
	}
}

func (p *panel) setFocus(take bool, request func(native.Panel)) {
	if p == nil || !take && !p.hasFocus {
		return
	}
	p.hasFocus = take
	p.ask(request)
}

func (p *panel) ask(request func(native.Panel)) {
	select {
	case p.requests <- request:
	default:
	}
}

func (p *panel) takeFocus()   { p.setFocus(true, native.Panel.TakeFocus) }
func (p *panel) returnFocus() { p.setFocus(false, native.Panel.ReturnFocus) }

// ToggleFocus implements [app.Front].
func (ctl *controller) ToggleFocus() {
	ctl.do(func() {
		if p := ctl.panel; p != nil && p.hasFocus {
			p.returnFocus()
		} else {
			p.takeFocus()
		}
	})
}

// window returns the window that shows the run.
func (ctl *controller) window() fyne.Window {
	if ctl.panel != nil {
		return ctl.panel.window
	}
	return ctl.screen.Main
}
