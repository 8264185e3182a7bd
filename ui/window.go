package ui

import (
	"context"
	"fmt"
	"image"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/agent/tool"
	"chaperone/assets"
	"chaperone/internal/app"
	"chaperone/internal/winapp"
	"chaperone/ui/internal/fynefix"
	"chaperone/ui/internal/history"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/run"
	"chaperone/ui/internal/selftest"
	"chaperone/ui/internal/settings"
	"chaperone/ui/internal/start"
	"chaperone/ui/internal/tasks"
)

// A mainWindow is the window with its screens.
type mainWindow struct {
	kit.Window
	fyne   fyne.App
	cancel context.CancelCauseFunc
	sleep  fynefix.IdleSleep
	zoom   float32

	start    start.Screen
	run      run.Screen
	selfTest selftest.Screen
}

func newMainWindow(ctx context.Context, a *app.App) *mainWindow {
	w := &mainWindow{fyne: newFyneApp(), zoom: 1}
	w.Context, w.cancel = context.WithCancelCause(ctx)
	post := fynefix.Batched(fyne.Do)
	w.Do = func(f func()) {
		post(func() {
			if !w.Closed.Load() {
				f()
			}
		})
		w.sleep.Wake()
	}
	w.Main = w.newWindow()
	size := winapp.Fit(image.Pt(1200, 740))
	w.Main.Resize(fyne.NewSize(float32(size.X), float32(size.Y)))
	w.Main.CenterOnScreen()

	settingsScreen := &settings.Screen{Window: &w.Window, App: a, Back: w.start.Show, Saved: w.start.ShowSaved, ShowSelfTest: w.selfTest.Show}
	historyScreen := &history.Screen{Window: &w.Window, App: a, Back: w.start.Show, StartTask: w.startTask, EndTask: w.run.End}
	w.selfTest = selftest.Screen{Window: &w.Window, App: a, NewWindow: w.newWindow, Back: w.start.Show}
	w.start = start.Screen{
		Window: &w.Window, App: a, StartTask: w.startTask, ShowHistory: historyScreen.Show, ShowSelfTest: w.selfTest.Show,
		ShowTasks:    (&tasks.Screen{Window: &w.Window, Back: w.start.Show, StartTask: w.startTask}).Show,
		ShowSettings: func() { settingsScreen.Show(settings.ModelPage) },
		ShowCheckUp:  func() { settingsScreen.Show(settings.CheckPage) },
	}
	w.run = run.Screen{
		Window: &w.Window, App: a, NewWindow: w.newWindow, Quit: w.quit,
		Back: w.start.Show, NewTask: w.start.ShowNewTask, Review: historyScreen.Review, SaveAsTask: historyScreen.SaveAsTask,
		ShowSettings: func(back func(problem string)) {
			left := func(err error) {
				if err != nil {
					back(err.Error())
				} else {
					back("")
				}
			}
			(&settings.Screen{Window: &w.Window, App: a, Back: left, Saved: back}).Show(settings.ApprovalsPage)
		},
	}
	return w
}

// newWindow makes a window with Chaperone's title. The title becomes its
// class, by which the desktop tools know to keep the agent away from it.
func (w *mainWindow) newWindow() fyne.Window {
	window := w.fyne.NewWindow(assets.Name)
	window.SetPadded(false)
	window.SetCloseIntercept(w.run.WindowClosed)
	w.addShortcuts(window.Canvas())
	return window
}

// loop runs Fyne until the window quits. It calls started once Fyne takes calls.
func (w *mainWindow) loop(started func()) {
	defer context.AfterFunc(w.Context, func() { w.Do(w.quit) })()
	w.fyne.Lifecycle().SetOnEnteredForeground(func() { w.run.InFront = true })
	w.fyne.Lifecycle().SetOnExitedForeground(func() { w.run.InFront = false })
	if tray, ok := w.fyne.(desktop.App); ok && fynefix.HasTray() {
		tray.SetSystemTrayMenu(fyne.NewMenu(assets.Name, fyne.NewMenuItem("Stop the agent", w.run.Stop), fyne.NewMenuItem("Show Chaperone", w.run.Raise)))
	}
	fynefix.OnDisplayLost(func() {
		w.finish(tool.ErrLost)
		fmt.Fprintln(os.Stderr, "chaperone:", tool.ErrLost)
		os.Exit(1)
	})
	fynefix.Run(w.fyne, func() {
		go w.sleep.Run(w.Context, w.run.Idle)
		started()
	})
	w.finish(run.ErrWindowClosed)
}

func (w *mainWindow) quit() {
	w.cancel(run.ErrWindowClosed)
	w.Closed.Store(true)
	w.fyne.Quit()
}

// finish stops the run and waits until all that it started has ended.
func (w *mainWindow) finish(cause error) {
	w.Closed.Store(true)
	w.cancel(cause)
	w.run.End()
	w.Serial.Wait()
	w.Work.Wait()
}

const zoomStep, minZoom, maxZoom = 0.125, 0.75, 2.5

// addShortcuts gives a window the keys that zoom and scroll.
func (w *mainWindow) addShortcuts(canvas fyne.Canvas) {
	zoom := func(to func() float32, keys ...fyne.KeyName) {
		for _, key := range keys {
			for _, shift := range []fyne.KeyModifier{0, fyne.KeyModifierShift} { // On many layouts + needs Shift.
				canvas.AddShortcut(&desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault | shift},
					func(fyne.Shortcut) { w.setZoom(to()) })
			}
		}
	}
	zoom(func() float32 { return w.zoom + zoomStep }, fyne.KeyPlus, fyne.KeyEqual)
	zoom(func() float32 { return w.zoom - zoomStep }, fyne.KeyMinus)
	zoom(func() float32 { return 1 }, fyne.Key0)

	canvas.SetOnTypedKey(func(e *fyne.KeyEvent) {
		pages := map[fyne.KeyName]float32{fyne.KeyPageUp: -1, fyne.KeyPageDown: 1}[e.Name]
		if pages != 0 && w.Page != nil {
			w.Page().Page(pages)
		}
	})
}

func (w *mainWindow) setZoom(zoom float32) {
	w.zoom = min(max(zoom, minZoom), maxZoom)
	w.fyne.Settings().SetTheme(kit.Theme{Zoom: w.zoom})
}
