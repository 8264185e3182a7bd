package computer_test

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/xtest"
)

// approve restores and acts, as the agent does, and counts the announcements.
func (s step) approve() (restores int) {
	s.rig.t.Helper()
	must(s.rig.t, s.rig.set.Restore(s.rig.t.Context(), s.Target, func(string) error {
		restores++
		return nil
	}))
	s.act()
	return restores
}

// closeMenus clicks beside the application, as a user does who aims at Approve.
func (r *rig) closeMenus() {
	r.t.Helper()
	user, corner := r.User(), r.Conn.Area(r.Conn.Root).Max.Sub(image.Pt(3, 3))
	xtest.Eventually(r.t, "the menus to close", func() bool {
		user.Click(corner)
		r.eyes().Drain(r.t.Context())
		return len(r.stack().Menus()) == 0
	})
}

// eyes stand in for the model's.
func (r *rig) eyes() screen.Driver {
	r.t.Helper()
	if r.driver == nil {
		var err error
		r.driver, err = native.Open(screen.Options{Display: r.Display})
		must(r.t, err)
		r.t.Cleanup(func() { must(r.t, r.driver.Close()) })
	}
	return r.driver
}

func (r *rig) stack() screen.Stack {
	r.t.Helper()
	stack, err := r.eyes().Windows()
	must(r.t, err)
	return stack
}

// menuItem inspects a click on the topmost control whose name begins so.
func (r *rig) menuItem(name string) step {
	r.t.Helper()
	var found screen.Element
	xtest.Eventually(r.t, "a control named "+name, func() bool {
		for _, w := range r.stack() {
			controls, _ := r.eyes().ControlsIn(r.t.Context(), w)
			for _, found = range controls {
				if strings.TrimRight(found.Name, ".…") == name {
					return true
				}
			}
		}
		return false
	})
	return r.named("left_click", at(xtest.Window{Area: found.Box}.Centre()), found.Name)
}

func editorRig(t *testing.T, named bool) (r *rig, dir string) {
	d := xtest.Start(t, 1000, 700)
	if named {
		d.Accessibility()
	}
	dir = t.TempDir()
	d.Place(d.Mousepad(filepath.Join(dir, "notes.txt")), image.Rect(10, 30, 610, 430))
	return openHost(t, d, computer.Options{}), dir
}

func TestSaveAsFinishesWhetherOrNotApprovingClosesTheMenu(t *testing.T) {
	t.Parallel()
	r, dir := editorRig(t, true)
	r.do("type", text("figures"))
	for _, c := range []struct {
		name         string
		keys, closes bool
	}{{"clicks", false, false}, {"clicks-closed", false, true}, {"keys", true, false}, {"keys-closed", true, true}} {
		approve := func(s step) {
			t.Helper()
			want := 0
			if c.closes && r.MenuOpen() {
				want = 1
				r.closeMenus()
			}
			equal(t, c.name+": restores for "+s.Action, s.approve(), want)
		}
		if c.keys {
			approve(r.inspect("key", text("alt+f")))
			equal(t, "the underlined letter", strings.TrimRight(r.inspect("key", text("a")).Submit, ".…"), "Save As")
			for i := 0; !strings.HasPrefix(r.inspect("key", text("Return")).Name, "Save As"); i++ {
				if approve(r.inspect("key", text("Down"))); i > 20 {
					t.Fatal("the highlight never reached Save As")
				}
			}
			approve(r.inspect("key", text("Return")))
		} else {
			approve(r.menuItem("File"))
			item := r.menuItem("Save As")
			equal(t, "sentence", item.Action+" "+item.Place(), "Click menu item '"+item.Name+"' in Mousepad")
			approve(item)
		}
		r.Activate(r.Await("Save As"))
		path := filepath.Join(dir, c.name)
		r.named("key", text("ctrl+a"), "Name").act()
		r.do("type", text(c.name))
		enter := r.named("key", text("Return"), "Name")
		equal(t, "what Enter presses", enter.Submit, "Save")
		enter.act()
		xtest.Eventually(t, "the file "+c.name, func() bool {
			saved, _ := os.ReadFile(path)
			return string(saved) == "figures"
		})
		r.Activate(r.Await(c.name + " - Mousepad"))
	}
}

func TestNestedMenuIsOpenedAgain(t *testing.T) {
	t.Parallel()
	r, dir := editorRig(t, true)
	r.do("type", text("abc"))
	r.do("key", text("ctrl+a"))
	r.menuItem("Edit").approve()
	convert := r.menuItem("Convert")
	r.closeMenus()
	equal(t, "restores of the menu", convert.approve(), 1)
	upper := r.menuItem("To Uppercase")
	r.closeMenus()
	equal(t, "restores of the submenu", upper.approve(), 1)
	r.save(filepath.Join(dir, "notes.txt"), "ABC")
}

func TestKeysInAMenuWithNoNamesAreBoundToItsHighlight(t *testing.T) {
	t.Parallel()
	r, _ := editorRig(t, false)
	r.do("key", text("alt+f Down"))
	enter := r.inspect("key", text("Return"))
	equal(t, "name", enter.Name, "")
	r.User().Move(r.stack().Menus()[0].Area.Min.Add(image.Pt(40, 14)))
	enter.refused("what is drawn there is different")
	equal(t, "restores", enter.approve(), 1)
	xtest.Eventually(t, "the second item's new window", func() bool { return len(r.Windows()) == 2 })
}

func TestDropDownIsOpenedAgainOnlyAfterTheAnnouncement(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	r.do("left_click", at(form.At("Size")))
	large := r.menuItem("Large")
	r.closeMenus()
	presses, unwritten := form.Presses(), errors.New("the record is full")
	equal(t, "error", r.set.Restore(t.Context(), large.Target, func(string) error { return unwritten }), unwritten)
	large.refused("the menu has closed")
	equal(t, "presses", form.Presses(), presses)

	equal(t, "restores", large.approve(), 1)
	xtest.Eventually(t, "the choice", func() bool { return form.Value("Size") == "Large" })
}

func TestNothingButTheAgentsOwnMenuIsOpenedAgain(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	restore := func(s step) error {
		return r.set.Restore(t.Context(), s.Target, func(string) error { return nil })
	}
	r.do("left_click", at(form.At("Pay")))
	r.User().Click(form.At("Size"))
	usersItem := r.menuItem("Large")
	r.closeMenus()
	presses := form.Presses()
	must(t, restore(usersItem))
	usersItem.refused("the menu has closed")
	equal(t, "presses after the user's menu", form.Presses(), presses)

	size := form.At("Size")
	r.do("left_click", at(size))
	item := r.menuItem("Large")
	r.closeMenus()
	cover := r.Probe(xtest.ProbeOptions{Area: form.Box("Size")})
	errorSays(t, restore(item), "another window is under the pointer")
	untouched(t, cover)
	equal(t, "buttons and choice", strings.Join(form.Clicked(), ",")+" "+form.Value("Size"), "Pay Small")
}

func TestALetterInAMenuThatWasOpenedByAClickIsNamedForWhatItWorks(t *testing.T) {
	t.Parallel()
	r, _ := editorRig(t, true)
	r.menuItem("File").act()
	letter := r.inspect("key", text("s"))
	equal(t, "what the letter works", letter.Submit, "Search") // and not Save, as no item is highlighted
	letter.act()
	r.menuItem("Find Next")
}
