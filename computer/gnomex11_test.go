//go:build gnome

package computer_test

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/computer/screen/x11"
	"chaperone/internal/testkit/xtest"
)

var (
	gnomeScreen = image.Rect(0, 0, 800, 600)
	gnomeClock  = image.Pt(400, 15)
	gnomeApp    = image.Rect(60, 200, 520, 500)
)

// A gnomeRig is a rig under GNOME Shell, with a green application.
type gnomeRig struct {
	*rig
	shell *xtest.Shell
	app   *xtest.Probe
}

func TestGNOMEOnX11(t *testing.T) {
	shell := xtest.StartGNOME(t, gnomeScreen.Dx(), gnomeScreen.Dy())
	for _, c := range []struct {
		name string
		run  func(gnomeRig)
	}{
		{"TopBarTakesAClick", gnomeRig.topBarTakesAClick},
		{"OverviewIsUsable", gnomeRig.overviewIsUsable},
		{"OverviewHidesAPrivateWindowOfAnotherWorkspace", gnomeRig.overviewHidesPrivate},
		{"OverviewHidesChaperonesWindows", gnomeRig.overviewHidesChaperone},
		{"AltTabHidesAPrivateWindow", gnomeRig.altTabHidesPrivate},
		{"BannerIsBlackBesideAPrivateWindow", gnomeRig.bannerIsBlack},
		{"PanelAndMarksAreLeftOut", gnomeRig.panelAndMarksAreLeftOut},
		{"ApplicationsWorkBesideAPrivateWindow", gnomeRig.applicationsWork},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := shell.For(t)
			s.Clear()
			app := s.Probe(xtest.ProbeOptions{Title: "Notes", Area: gnomeApp, Colour: green})
			s.AwaitStill()
			r := gnomeRig{openHost(t, s.Desktop, computer.Options{}), s, app}
			r.set.Protect(computer.Private{Apps: []string{"Vault"}})
			c.run(r)
		})
	}
}

func (r gnomeRig) vault() *xtest.Probe {
	defer r.shell.AwaitStill()
	return r.Probe(xtest.ProbeOptions{Title: "Bank PIN", Class: "Vault", Area: image.Rect(530, 250, 790, 590), Colour: red})
}

func (r gnomeRig) realPanel() *xtest.Probe {
	r.t.Setenv("DISPLAY", r.Display)
	window := r.panel()
	panel, err := x11.NewPanel(uintptr(window.ID))
	must(r.t, err)
	r.t.Cleanup(panel.Close)
	r.shell.AwaitStill()
	return window
}

func (r gnomeRig) agentSees() image.Image { return decode(r.t, r.do("screenshot", `{}`).Frame) }

func pixelsLike(picture image.Image, area image.Rectangle, want color.Color) (n int) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if alike(picture.At(x, y), want) {
				n++
			}
		}
	}
	return n
}

func isBlack(picture image.Image, area image.Rectangle) bool {
	return pixelsLike(picture, area, black) == area.Dx()*area.Dy()
}

func (r gnomeRig) awaitOverview() {
	r.shell.Until("the overview", "Main.overview.visible && !Main.overview.animationInProgress")
}

func (r gnomeRig) userSees(want color.Color) {
	xtest.Eventually(r.t, fmt.Sprint("the user to see ", want), func() bool { return pixelsLike(r.Screenshot(), gnomeScreen, want) > 10 })
}

// wantShutOut checks that the agent sees, reads and works nothing.
func (r gnomeRig) wantShutOut() {
	r.t.Helper()
	equal(r.t, "the frame is black", isBlack(r.agentSees(), gnomeScreen), true)
	for name, args := range map[string]string{"left_click": at(r.app.Centre()), "type": text("a"), "key": text("Return")} {
		if _, err := r.tryInspect(name, args); !errors.Is(err, screen.ErrPrivate) {
			r.t.Errorf("%s gave %v", name, err)
		}
	}
	if listed := r.do("list_windows", `{}`).Text; strings.Contains(listed, "Bank") || strings.Contains(listed, "GNOME") {
		r.t.Errorf("the agent is told of %s", listed)
	}
}

func (r gnomeRig) topBarTakesAClick() {
	click := r.inspect("left_click", at(gnomeClock))
	if told := click.act().Text; !strings.Contains(told, "in GNOME Shell") {
		r.t.Errorf("the result is %q", told)
	}
	r.shell.Until("the calendar", "Main.panel.statusArea.dateMenu.menu.isOpen")
	r.do("key", text("Escape"))
	r.shell.Until("the calendar to close", "Main.modalCount == 0")
	untouched(r.t, r.app)
	r.do("type", text("back"))
	equal(r.t, "typed", r.app.Text(), "back")
}

func (r gnomeRig) overviewIsUsable() {
	r.realPanel()
	r.do("left_click", at(image.Pt(30, 15)))
	r.awaitOverview()
	seen := r.agentSees()
	equal(r.t, "the application is shown", pixelsLike(seen, gnomeScreen, green) > 1000, true)
	equal(r.t, "pixels of the panel", pixelsLike(seen, panelArea, red), 0)
	if told := r.do("type", text("qzx")).Text; !strings.Contains(told, "in GNOME Shell") {
		r.t.Errorf("the result is %q", told)
	}
	r.shell.Until("the search", "Main.overview.searchEntry.text == 'qzx'")
	r.do("key", text("Escape"))
	r.userSees(green)
	r.do("left_click", at(image.Pt(330, 380)))
	r.shell.Until("the overview to close", "!Main.overview.visible")
	untouched(r.t, r.app)
}

func (r gnomeRig) overviewHidesPrivate() {
	vault := r.vault()
	r.shell.Eval("global.display.focus_window.change_workspace_by_index(1, true)")
	r.Activate(r.app.Window)
	xtest.Eventually(r.t, "the window's place to show the wallpaper", func() bool {
		return !alike(r.agentSees().At(vault.Centre().X, vault.Centre().Y), black)
	})
	approved := r.inspect("type", text("a"))
	r.User().Press("super")
	r.awaitOverview()
	r.userSees(red)
	r.wantShutOut()
	if _, err := approved.try(r.t.Context()); err == nil {
		r.t.Error("typing that was approved for the application went ahead")
	}
	equal(r.t, "the search", r.shell.Eval("Main.overview.searchEntry.text"), `""`)

	late := gnomeRig{openHost(r.t, r.Desktop, computer.Options{}), r.shell, r.app}
	late.set.Protect(computer.Private{Apps: []string{"Vault"}})
	late.wantShutOut()

	r.User().Press("Escape")
	for _, each := range []gnomeRig{r, late} {
		xtest.Eventually(r.t, "the application", func() bool {
			seen := each.agentSees()
			equal(r.t, "private pixels while the overview closes", pixelsLike(seen, gnomeScreen, red), 0)
			return alike(seen.At(r.app.Centre().X, r.app.Centre().Y), green)
		})
	}
}

func (r gnomeRig) overviewHidesChaperone() {
	for _, pid := range []int{os.Getpid(), os.Getppid()} {
		window := r.chaperone(pid)
		r.User().Press("super")
		r.awaitOverview()
		r.userSees(red)
		r.wantShutOut()
		r.shell.Clear()
		window.Close()
	}
}

func (r gnomeRig) altTabHidesPrivate() {
	r.vault()
	user := r.User()
	defer user.Hold("alt")()
	user.Press("Tab")
	r.shell.Until("the switcher", "Main.modalCount == 1")
	r.wantShutOut()
}

func (r gnomeRig) bannerIsBlack() {
	banner := image.Rect(200, 45, 600, 95)
	r.shell.Eval("Main.notify('Your code', '4711')")
	r.shell.Until("the banner", "Main.messageTray._notificationState == 2")
	r.shell.Eval("Main.messageTray._notification.urgency = 3") // A critical one stays.
	xtest.Eventually(r.t, "the banner's words", func() bool { return pixelsLike(r.agentSees(), banner, color.White) > 0 })
	r.vault()
	seen := r.agentSees()
	equal(r.t, "the banner is black", isBlack(seen, banner), true)
	equal(r.t, "the application is shown", alike(seen.At(r.app.Centre().X, r.app.Centre().Y), green), true)
	if _, err := r.tryInspect("left_click", at(image.Pt(400, 70))); !errors.Is(err, screen.ErrPrivate) {
		r.t.Errorf("a click on the banner gave %v", err)
	}
}

func (r gnomeRig) panelAndMarksAreLeftOut() {
	panel := r.realPanel()
	r.Place(panel.Window, image.Rect(300, 70, 500, 300))
	driver, err := x11.Open(screen.Options{Display: r.Display})
	must(r.t, err)
	defer driver.Close()
	yellow := color.RGBA{R: 0xff, G: 0xff, A: 0xff}
	mark := image.NewRGBA(image.Rect(200, 0, 240, 400))
	draw.Draw(mark, mark.Rect, image.NewUniform(yellow), image.Point{}, draw.Src)
	driver.SetMarks([]*image.RGBA{mark})
	r.userSees(yellow)
	r.userSees(red)

	seen := r.agentSees()
	equal(r.t, "pixels of the panel", pixelsLike(seen, image.Rect(0, 32, 800, 600), red), 0)
	equal(r.t, "pixels of the mark", pixelsLike(seen, mark.Rect, yellow), 0)
	equal(r.t, "beneath both is the application", alike(seen.At(220, 250), green) && alike(seen.At(450, 250), green), true)
	equal(r.t, "the clock is shown", pixelsLike(seen, image.Rect(340, 5, 460, 27), color.White) > 0, true)

	r.User().Click(image.Pt(450, 250))
	xtest.Eventually(r.t, "the click on the panel", func() bool { return len(panel.Presses()) == 1 })
	xtest.Eventually(r.t, "the focus on the application", func() bool { return r.Focused().ID == r.app.ID })
	r.do("left_click", at(image.Pt(450, 250)))
	r.do("type", text("on"))
	equal(r.t, "the application's buttons", buttons(r.app), "down 1 (450,250); up 1 (450,250)")
	equal(r.t, "typed", r.app.Text(), "on")
}

func (r gnomeRig) applicationsWork() {
	r.vault()
	r.Activate(r.app.Window)
	r.shell.AwaitStill() // While it is busy with the new window, it would hear of the press only after the release.
	r.do("left_click_drag", `{"start_x":150,"start_y":182,"x":150,"y":282}`)
	xtest.Eventually(r.t, "the window to move", func() bool { return r.Conn.Area(r.app.ID).Min.Y > gnomeApp.Min.Y+50 })

	path := filepath.Join(r.t.TempDir(), "note.txt")
	editor := r.Place(r.Mousepad(path), image.Rect(40, 100, 560, 500))
	r.shell.AwaitStill()
	r.do("type", text("Grüße"))
	r.do("key", text("alt+f"))
	xtest.Eventually(r.t, "the menu", r.MenuOpen)
	equal(r.t, "the editor is black under its menu", isBlack(r.agentSees(), editor.Area), false)
	r.do("key", text("s"))
	xtest.Eventually(r.t, "the saved text", func() bool {
		saved, _ := os.ReadFile(path)
		return string(saved) == "Grüße"
	})
}
