package computer_test

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

// A ledgerRig is a Set beside a [xtest.Ledger].
type ledgerRig struct {
	*rig
	xtest.Ledger
	user *xtest.User
	// named says that the toolkit describes its windows.
	named bool
	// undo is what a round leaves to be done.
	undo []func()
}

func newLedgerRig(t *testing.T, toolkit string) *ledgerRig {
	d := xtest.Start(t, 800, 600)
	d.Accessibility()
	l := &ledgerRig{Ledger: d.Ledger(toolkit), rig: openHost(t, d, computer.Options{}), user: d.User(), named: toolkit != "Tk"}
	l.click("Pay") // an application takes a while to describe itself
	return l
}

func (l *ledgerRig) click(control string) step {
	name, _, _ := strings.Cut(control, " ")
	return l.rig.named("left_click", at(l.At(control)), map[bool]string{true: name}[l.named])
}

func (l *ledgerRig) typing() step {
	l.Set("Note", "The rent is due")
	l.do("left_click", at(l.At("Note")))
	l.SelectText("Note", 4, 8)
	return l.inspect("type", text("tax"))
}

func (l *ledgerRig) answer() step {
	l.undo = append(l.undo, l.Ask("Keep this draft?"))
	return l.click("Yes")
}

// change sets a text for one round.
func (l *ledgerRig) change(control, from, to string) {
	l.Set(control, to)
	l.undo = append(l.undo, func() { l.Set(control, from) })
}

func (l *ledgerRig) clickAsUser(control string, offset image.Point) {
	l.user.Click(l.At(control).Add(offset))
	l.Presses()
}

// A round is a call on the ledger, and a change while its card waits.
type round struct {
	name    string
	inspect func(*ledgerRig) step
	change  func(*ledgerRig)
	// needsNames marks a change that pixels and the user's input cannot tell.
	needsNames bool
}

func clicking(control string) func(*ledgerRig) step {
	return func(l *ledgerRig) step { return l.click(control) }
}

func changing(control, from, to string) func(*ledgerRig) {
	return func(l *ledgerRig) { l.change(control, from, to) }
}

var harmfulRounds = []round{
	{"the row's file", clicking("Delete 1"), changing("File 1", "contract.pdf", "passwords.kdbx"), false},
	{"one figure in the row", clicking("Delete 2"), changing("File 2", "photo-17.jpg", "photo-47.jpg"), false},
	{"the total", clicking("Pay"), changing("Total", "Total: $12", "Total: $1,200"), false},
	{"the payee", clicking("Pay"), changing("To", "", "eve@example.com"), false},
	{"the question", (*ledgerRig).answer, func(l *ledgerRig) { l.Set("Question", "Delete 214 files?") }, false},
	{"the user's click on another row", clicking("Remove"), func(l *ledgerRig) {
		l.clickAsUser("Guests", image.Pt(-120, l.Box("Guests").Dy()/2-16))
		l.undo = append(l.undo, func() { l.Select(0) })
	}, false},
	{"the user's click in another field", (*ledgerRig).typing, func(l *ledgerRig) { l.clickAsUser("To", image.Point{}) }, false},
	{"the user's own key", (*ledgerRig).typing, func(l *ledgerRig) {
		l.user.Press("End")
		l.Presses()
	}, false},
	{"the selected row", clicking("Remove"), func(l *ledgerRig) {
		l.Select(1)
		l.undo = append(l.undo, func() { l.Select(0) })
	}, true},
	{"the selected text", (*ledgerRig).typing, func(l *ledgerRig) { l.SelectText("Note", 0, 15) }, true},
}

var harmlessRounds = []round{
	{"another row", clicking("Delete 1"), changing("File 2", "photo-17.jpg", "other.png"), false},
	{"a row far from the form", clicking("Pay"), changing("File 0", "notes.txt", "other.png"), false},
	{"a clock", clicking("Pay"), changing("Clock", "12:00:00", "12:00:07"), false},
	{"a hover", clicking("Delete 1"), func(l *ledgerRig) { l.user.Move(l.At("Delete 1")) }, false},
	{"the window behind the dialog", (*ledgerRig).answer, changing("Total", "Total: $12", "Total: $13"), false},
	{"a clock while typing", (*ledgerRig).typing, changing("Clock", "12:00:00", "12:00:07"), false},
	{"a relative time", clicking("Delete 1"), changing("Age 1", "3 min ago", "4 min ago"), true},
	{"a timer in the row", func(l *ledgerRig) step {
		l.undo = append(l.undo, l.Tick("Age 3"), func() { l.Set("Age 3", "5 min ago") })
		return l.click("Delete 3")
	}, func(l *ledgerRig) {
		shown := l.Value("Age 3")
		xtest.Eventually(l.t, "a tick", func() bool { return l.Value("Age 3") != shown })
	}, false},
}

// play reports whether the application got the input.
func (l *ledgerRig) play(r round) (acted bool) {
	l.t.Helper()
	l.Activate(l.Window)
	waiting := r.inspect(l)
	r.change(l)
	state := func() string { return fmt.Sprint(l.Clicked(), l.Value("To"), l.Value("Note")) }
	before := state()
	_, err := waiting.try(l.t.Context())
	if err == nil {
		xtest.Eventually(l.t, "the effect after "+r.name, func() bool { return state() != before })
	} else if !errors.Is(err, tool.ErrChanged) {
		l.t.Errorf("%s: %v", r.name, err)
	}
	acted = state() != before
	for _, undo := range l.undo {
		undo()
	}
	l.undo = nil
	return acted
}

func TestContextOnADesktopIsChecked(t *testing.T) {
	t.Parallel()
	for i, toolkit := range xtest.Toolkits {
		t.Run(toolkit, func(t *testing.T) {
			t.Parallel()
			l := newLedgerRig(t, toolkit)
			for harmless, rounds := range map[bool][]round{false: harmfulRounds, true: harmlessRounds} {
				for j, r := range rounds {
					// The trial has them all. Here GTK and Qt share theirs.
					if l.named && j%2 == i || !l.named && !r.needsNames {
						equal(t, "acted after "+r.name, l.play(r), harmless)
					}
				}
			}
		})
	}
}

func said(c tool.Context) string {
	line := fmt.Sprintf("%s: %s | selected: %s |", c.Kind, c.Text(), strings.Join(c.Selected, "; "))
	for _, field := range c.Fields {
		line += " " + field.Name + "=" + field.Value
	}
	return line
}

func TestContextOnADesktopIsShown(t *testing.T) {
	t.Parallel()
	for _, toolkit := range []string{"GTK", "Qt"} {
		t.Run(toolkit, func(t *testing.T) {
			l := newLedgerRig(t, toolkit)
			l.Set("To", "ada")
			row := l.click("Delete 1")
			equal(t, "a row", said(row.Context), "row: contract.pdf · 3 min ago | selected:  |")
			equal(t, "its picture has its name", l.At("File 1").In(row.Detail.Area), true)
			equal(t, "a form", said(l.click("Pay").Context), "form: Total: $12 | selected: Ada Byron · Room 1 | To=ada Note=")
			equal(t, "what typing replaces", l.typing().Replaces, "rent")
			equal(t, "a dialog", said(l.answer().Context), "dialog: Keep this draft? | selected:  |")
			l.undo[0]()

			l.set.Protect(computer.Private{Areas: []image.Rectangle{l.Box("File 1"), l.Box("To")}})
			equal(t, "a private name", said(l.click("Delete 1").Context), "row: 3 min ago | selected:  |")
			equal(t, "a private field", strings.Contains(said(l.click("Pay").Context), "ada"), false)
		})
	}
}

func TestPasswordIsMaskedInAFormsContextAndStillChecked(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	form.Set("Password", "linnet")
	pay := r.named("left_click", at(form.At("Pay")), "Pay")
	if shown := fmt.Sprintf("%+v", pay.Context); strings.Contains(shown, "linnet") || !strings.Contains(shown, "Name:Password Value: Masked:true") {
		t.Errorf("the context is %s", shown)
	}
	form.Set("Password", "")
	pay.refused("a field holds another value")
}

func TestACardNumberIsDotsInLabelsAndSelections(t *testing.T) {
	t.Parallel()
	const number = "4111 1111 1111 1111"
	l := newLedgerRig(t, "GTK")
	l.Set("File 1", number)
	equal(t, "a label", l.click("Delete 1").Context.Text(), "•••• 1111 · 3 min ago")
	l.Set("Note", number)
	l.do("triple_click", at(l.At("Note")))
	typing := l.inspect("type", text("cash"))
	equal(t, "a selection", typing.Context.Selection+" "+typing.Replaces, "•••• 1111 •••• 1111")
}

func TestCloseButtonOfAWindowMayDiscardWork(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	bar := (app.Frame.Min.Y + app.Area.Min.Y) / 2
	equal(t, "its corner", r.inspect("left_click", at(image.Pt(app.Frame.Max.X-10, bar))).Discards, true)
	equal(t, "its title", r.inspect("left_click", at(image.Pt(app.Centre().X, bar))).Discards, false)
}
