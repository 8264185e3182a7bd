// Package ui opens Chaperone's window, and leads from one screen to another. The
// screens show a run's events and call the run's handle, and decide nothing themselves.
//
// Each exported function must be called on the main goroutine.
package ui

import (
	"cmp"
	"context"
	"os"

	"fyne.io/fyne/v2"

	"chaperone/assets"
	"chaperone/computer/screen/native"
	"chaperone/internal/app"
	"chaperone/ui/internal/fynefix"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/run"
)

// Open shows the start screen, and returns when the window is closed.
func Open(ctx context.Context, a *app.App) {
	w := newMainWindow(ctx, a)
	w.start.Show(nil)
	w.run.ShowMain()
	w.loop(func() {})
}

// Run shows one task, and returns its answer. The window closes when the task
// ends, but stays open after a demo.
func Run(ctx context.Context, a *app.App, session *app.Session, task string) (string, error) {
	w := newMainWindow(ctx, a)
	w.run.CloseAtEnd = !session.Options.Demo
	w.run.Adopt(session)
	w.run.Err = run.ErrWindowClosed // It stands if the task never starts.
	w.selfTest.Back = func(problem error) {
		w.run.Err = cmp.Or(problem, w.run.Err)
		w.quit()
	}
	w.offerSelfTest(session.Options, func() { w.run.StartRun(task) })
	w.run.ShowMain()
	w.loop(func() {})
	return w.run.Answer, w.run.Err
}

// Serve shows the runs that a server starts, and returns when the server does.
// The window stays hidden until the first.
func Serve(ctx context.Context, a *app.App, session *app.Session, serve func(context.Context, app.Starter) error) error {
	w := newMainWindow(ctx, a)
	w.run.Adopt(session)
	served := make(chan error, 1)
	w.loop(func() {
		go func() {
			served <- serve(w.Context, w.run.StartServed)
			w.Do(w.quit)
		}()
	})
	return <-served
}

func newFyneApp() fyne.App {
	if os.Getenv("FYNE_PLATFORM") == "" && native.PrefersXwayland() {
		_ = os.Setenv("FYNE_PLATFORM", "x11")
	}
	a := fynefix.NewApp(fyne.AppMetadata{
		ID: assets.ID, Name: assets.Name, Version: assets.Version,
		Icon:       fyne.NewStaticResource("icon.png", assets.Icon),
		Migrations: map[string]bool{"fyneDo": true},
	})
	a.Settings().SetTheme(kit.Theme{Zoom: 1})
	return a
}
