// Package ui is Chaperone's window. It shows a run's events and calls the
// run's handle, and decides nothing itself.
//
// Its state belongs to Fyne's main goroutine. Whatever can block runs on
// another, and comes back through shell.do.
package ui

import (
	"context"
	"image"
	"log"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"chaperone/agent"
	"chaperone/assets"
	"chaperone/internal/app"
	"chaperone/internal/winapp"
	"chaperone/ui/internal/kit"
)

// Open shows the start screen, and returns when the window is closed. It must
// be called on the main goroutine.
func Open(ctx context.Context, a *app.App) {
	s := newShell(ctx, newFyneApp(), a)
	s.showStart(nil)
	s.showMain()
	s.loop(func() {})
}

// Run shows one task, and returns its answer. The window closes when the task
// ends, but stays open after a demo. It must be called on the main goroutine.
func Run(ctx context.Context, a *app.App, session *app.Session, task string) (string, error) {
	s := newShell(ctx, newFyneApp(), a)
	s.closeAtEnd = !session.Options.Demo
	s.adopt(session, task)
	s.showMain()
	s.loop(func() {})
	return s.answer, s.err
}

func newFyneApp() fyne.App {
	if runtime.GOOS == "linux" && os.Getenv("WAYLAND_DISPLAY") == "" && os.Getenv("FYNE_PLATFORM") == "" {
		// Fyne would otherwise try a Wayland socket that it finds by itself,
		// and open the window on another desktop than DISPLAY's.
		_ = os.Setenv("FYNE_PLATFORM", "x11")
	}
	if dir, err := os.UserCacheDir(); err == nil {
		_ = os.MkdirAll(dir, 0o700) // Fyne makes only its own folder in it
	}
	startNoBus()
	log.SetOutput(&quietLog{out: log.Writer()})
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: assets.ID, Name: assets.Name, Version: assets.Version,
		Icon:       icon,
		Migrations: map[string]bool{"fyneDo": true},
	})
	a := fyneapp.NewWithID(assets.ID)
	dropStopEvent(a)
	keepStill(a)
	a.Settings().SetTheme(kit.Theme{Zoom: 1})
	return a
}

var icon = fyne.NewStaticResource("icon.png", assets.Icon)

// A shell is the window and what it is showing.
type shell struct {
	ctx    context.Context
	cancel context.CancelCauseFunc
	app    *app.App
	fyne   fyne.App
	main   fyne.Window
	zoom   float32

	presence presence
	dozer    dozer
	// closeAtEnd closes the window when its task ends.
	closeAtEnd bool
	// inFront says that one of the windows has the focus.
	inFront bool

	draft draft
	talk  *talk
	// page is what Page Up and Page Down scroll.
	page func() *kit.Scroll

	// do runs a function on the main goroutine, unless the window has closed.
	do      func(func())
	closed  atomic.Bool
	chores  chan struct{} // closed when the last chore is done
	working sync.WaitGroup
	// examined says that the checks of the first start screen have begun.
	examined bool
	// sandboxChecked says that the check for noSandbox has begun.
	sandboxChecked bool
	noSandbox      error
	start          *startView

	// The last run's result belongs to the chores.
	answer string
	err    error
}

func newShell(ctx context.Context, fyneApp fyne.App, a *app.App) *shell {
	s := &shell{app: a, fyne: fyneApp, zoom: 1, chores: make(chan struct{})}
	close(s.chores)
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	post := batched(fyne.Do)
	s.do = func(f func()) {
		post(func() {
			if !s.closed.Load() {
				f()
			}
		})
		s.dozer.rouse()
	}
	s.main = s.newWindow()
	size := winapp.Fit(image.Pt(1200, 740))
	s.main.Resize(fyne.NewSize(float32(size.X), float32(size.Y)))
	s.main.CenterOnScreen()
	return s
}

// newWindow makes a window with Chaperone's title. The title becomes its
// class, by which the desktop tools know to keep the agent away from it.
func (s *shell) newWindow() fyne.Window {
	w := s.fyne.NewWindow(assets.Name)
	w.SetPadded(false)
	w.SetCloseIntercept(s.close)
	s.addShortcuts(w)
	return w
}

// loop runs Fyne until the shell quits. It calls started once Fyne takes calls.
func (s *shell) loop(started func()) {
	stop := context.AfterFunc(s.ctx, func() { s.do(s.quit) })
	defer stop()
	s.addTray()
	s.endIfDisplayIsLost()
	runStill(s.fyne, func() {
		go s.dozer.doze(s.ctx, s.atRest)
		started()
	})
	s.finish()
}

func (s *shell) quit() {
	s.cancel(errWindowClosed)
	s.closed.Store(true)
	s.fyne.Quit()
}

var errWindowClosed = &agent.StopError{Cause: agent.Aborted, By: agent.ByUser, Reason: "the window was closed"}

// finish stops the run and waits until all that it started has ended.
func (s *shell) finish() {
	s.closed.Store(true)
	s.cancel(errWindowClosed)
	s.endTalk()
	<-s.chores
	s.working.Wait()
}

// later runs a chore in the background, after all earlier ones. Every use of a
// session is a chore, so no two overlap.
func (s *shell) later(chore func()) {
	before, done := s.chores, make(chan struct{})
	s.chores = done
	go func() {
		defer close(done)
		<-before
		chore()
	}()
}

// background runs work that must have ended before the program does, as it starts other programs.
func (s *shell) background(work func()) { s.working.Go(work) }

// show replaces what the main window shows.
func (s *shell) show(content fyne.CanvasObject, page func() *kit.Scroll) {
	s.page = page
	s.main.Canvas().Unfocus()
	s.main.SetContent(content)
}
