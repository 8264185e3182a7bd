package quartz

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"chaperone/computer/screen"
)

var box = image.Rect

// onRetina returns the window for an element, at two pixels a point.
func onRetina(id uint64, e *fakeElement) screen.Window {
	return screen.Window{ID: id, PID: 7, Area: image.Rectangle{e.box.Min.Mul(2), e.box.Max.Mul(2)}}
}

func middle(e *fakeElement) image.Point { return e.box.Min.Add(e.box.Max) }

func appWith(children ...*fakeElement) *fakeElement {
	windows := slices.DeleteFunc(slices.Clone(children), func(e *fakeElement) bool { return e.windowID == 0 })
	return el("AXApplication", box(0, 0, 0, 0)).holding(children...).link("AXWindows", windows...)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lines(items []screen.Item) string {
	var all []string
	for _, item := range items {
		line := fmt.Sprintf("%*s%s %q %s %s %s", item.Depth, "", item.Role, item.Name, item.Value, strings.Join(item.Row, "|"), item.Note)
		for _, state := range []struct {
			name string
			on   bool
		}{{"checked", item.Checked}, {"selected", item.Selected}, {"disabled", item.Disabled}, {"opens", item.Opens}} {
			if state.on {
				line += " " + state.name
			}
		}
		all = append(all, strings.Repeat(" ", item.Depth)+strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(all, "\n")
}

func wantLines(t *testing.T, items []screen.Item, want ...string) {
	t.Helper()
	if got := lines(items); got != strings.Join(want, "\n") {
		t.Errorf("the outline is\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

func TestFormIsNamedAndItsPasswordIsNeverRead(t *testing.T) {
	label := el("AXStaticText", box(10, 40, 70, 60), "AXValue", "Name")
	name := el("AXTextField", box(80, 40, 280, 60), "AXValue", "😀 Ada").link("AXTitleUIElement", label).with("AXFocused", 1)
	name.values["AXSelectedTextRange"] = axValue{known: true, start: 3, length: 99}
	password := el("AXTextField", box(80, 70, 280, 90), "AXSubrole", "AXSecureTextField", "AXPlaceholderValue", "Password", "AXValue", "hunter2")
	pay := el("AXButton", box(200, 160, 280, 180), "AXTitle", "Pay")
	window := el("AXWindow", box(0, 0, 300, 200)).numbered(5).link("AXDefaultButton", pay).holding(
		el("AXButton", box(6, 6, 20, 20), "AXSubrole", "AXCloseButton"), label, name, password,
		el("AXGroup", box(10, 100, 290, 150)).holding(
			el("AXCheckBox", box(10, 100, 100, 120), "AXTitle", "Gift").with("AXValue", 1),
			el("AXPopUpButton", box(10, 130, 100, 150), "AXDescription", "Size", "AXValue", "Small").with("AXEnabled", 0)),
		pay)
	ax, w, ctx := &fakeAX{}, onRetina(5, window), t.Context()
	r := ax.reader(appWith(window).link("AXFocusedUIElement", name))

	wantLines(t, must(r.Outline(ctx, w)), `button "Close"`, `text "Name"`, `textbox "Name" 😀 Ada`, `textbox "Password" •••••••`,
		`checkbox "Gift" checked`, `combobox "Size" Small disabled opens`, `button "Pay"`)
	if e := must(r.ElementAt(ctx, w, middle(pay))); e.Name != "Pay" || e.Box != box(400, 320, 560, 360) || e.ID != must(r.DefaultIn(ctx, w)).ID {
		t.Errorf("the button is %+v", e)
	}
	if e := must(r.ElementAt(ctx, w, middle(password))); !e.Password || !e.TakesText() {
		t.Errorf("the password field is %+v", e)
	}
	around := must(r.Around(ctx, w, must(r.FocusIn(ctx, w))))
	if !slices.ContainsFunc(around.Parts, func(p screen.Part) bool { return p.Caret == 2 && p.Selection == "Ada" }) {
		t.Errorf("no field has the caret and the selection: %+v", around.Parts)
	}
	if all := fmt.Sprint(around, must(r.TextsIn(ctx, w))); strings.Contains(all, "hunter2") || !strings.Contains(all, "Ada") {
		t.Errorf("the texts are %s", all)
	}
	ax.stalled = true
	if _, err := r.Outline(ctx, w); !errors.Is(err, screen.ErrStalled) || ax.open != 0 {
		t.Errorf("a silent application gives %v, and %d trees are open", err, ax.open)
	}
}

func TestLongListOfFilesIsReadAsFarAsItIsInView(t *testing.T) {
	var rows []*fakeElement
	for i := range 2000 {
		top := 20*i - 20_000
		rows = append(rows, el("AXRow", box(0, top, 300, top+20), "AXSubrole", "AXOutlineRow").holding(
			el("AXCell", box(0, top, 200, top+20)).holding(el("AXTextField", box(20, top, 200, top+20), "AXValue", fmt.Sprint("file ", i))),
			el("AXCell", box(200, top, 300, top+20)).holding(el("AXStaticText", box(200, top, 300, top+20), "AXValue", fmt.Sprint(i, " KB")))))
	}
	rows[1001].with("AXSelected", 1)
	list := el("AXOutline", box(0, -20_000, 300, 20_000), "AXDescription", "list view").holding(rows...).
		link("AXRows", rows...).link("AXVisibleRows", rows[1000:1002]...).link("AXSelectedRows", rows[3], rows[1001])
	window := el("AXWindow", box(0, 0, 300, 40)).numbered(5).holding(el("AXScrollArea", box(0, 0, 300, 40)).holding(list))
	ax, w, ctx := &fakeAX{}, onRetina(5, window), t.Context()
	r := ax.reader(appWith(window))

	wantLines(t, must(r.Outline(ctx, w)), `table "list view" only 2 of its 2000 are listed`, ` cell "file 1000" 1000 KB`, ` cell "file 1001" 1001 KB selected`)
	if ax.messages > 50 {
		t.Errorf("it took %d messages", ax.messages)
	}
	e := must(r.ElementAt(ctx, w, image.Pt(100, 60)))
	if e.Role != screen.RoleCell || e.Name != "file 1001" {
		t.Errorf("at a file's name there is %+v", e)
	}
	around := must(r.Around(ctx, w, e))
	if len(around.Selected) != 2 || around.Selected[0].Name != "file 3 · 3 KB" || len(around.Row) != 2 || around.Row[1].Value != "1001 KB" {
		t.Errorf("around it is %+v", around)
	}
}

func TestFieldInAPagesTableStaysAField(t *testing.T) {
	field := el("AXTextField", box(0, 0, 99, 20), "AXDOMIdentifier", "", "AXTitle", "Amount", "AXValue", "12")
	window := el("AXWindow", box(0, 0, 99, 99)).numbered(5).holding(el("AXRow", field.box).holding(el("AXCell", field.box).holding(field)))
	if e := must((&fakeAX{}).reader(appWith(window)).ElementAt(t.Context(), onRetina(5, window), middle(field))); !e.TakesText() || e.Name != "Amount" {
		t.Errorf("it is %+v", e)
	}
}

func TestMenuBarMenuAndSheetAreFoundThoughNoneIsListedAsAWindow(t *testing.T) {
	trash := el("AXMenuItem", box(50, 64, 200, 84), "AXTitle", "Move to Trash").with("AXSelected", 1)
	menu := el("AXMenu", box(50, 24, 200, 104)).holding(
		el("AXMenuItem", box(50, 24, 200, 44), "AXTitle", "Share").holding(el("AXMenu", box(0, 0, 0, 0)).holding(el("AXMenuItem", box(0, 0, 0, 0), "AXTitle", "Mail"))),
		el("AXMenuItem", box(50, 44, 200, 64)).with("AXEnabled", 0), trash,
		el("AXMenuItem", box(50, 84, 200, 104), "AXTitle", "Sidebar", "AXMenuItemMarkChar", "✓"))
	file := el("AXMenuBarItem", box(50, 0, 90, 24), "AXTitle", "File").holding(menu)
	bar := el("AXMenuBar", box(0, 0, 900, 24)).holding(file)
	sheet := el("AXSheet", box(350, 230, 550, 330)).holding(el("AXButton", box(450, 300, 540, 320), "AXTitle", "Replace"))
	window := el("AXWindow", box(300, 200, 600, 500)).numbered(5).holding(sheet)
	r, ctx := (&fakeAX{}).reader(appWith(bar, window).link("AXMenuBar", bar)), t.Context()

	barWindow, menuWindow := onRetina(1, bar), onRetina(2, menu)
	barWindow.Bar, menuWindow.Menu = true, true
	if e := must(r.ElementAt(ctx, barWindow, middle(file))); e.Role != screen.RoleMenu || e.Name != "File" || !e.Opens {
		t.Errorf("in the bar there is %+v", e)
	}
	wantLines(t, must(r.Outline(ctx, menuWindow)), `menu item "Share" opens`, `menu item "Move to Trash" selected`, `menu item "Sidebar" checked`)
	if e := must(r.FocusIn(ctx, menuWindow)); e.Name != "Move to Trash" || e.ID != must(r.ElementAt(ctx, menuWindow, middle(trash))).ID {
		t.Errorf("the highlight is on %+v", e)
	}
	wantLines(t, must(r.Outline(ctx, onRetina(3, sheet))), `button "Replace"`)
}

func TestWindowIsNeverNamedByAnotherThatLiesOverIt(t *testing.T) {
	send, keep := el("AXButton", box(40, 40, 60, 60), "AXTitle", "Send"), el("AXButton", box(40, 40, 60, 60), "AXTitle", "Keep")
	front, back := el("AXWindow", box(0, 0, 99, 99)).numbered(5).holding(send), el("AXWindow", box(0, 0, 99, 99)).numbered(6).holding(keep)
	r, ctx := (&fakeAX{}).reader(appWith(front, back).link("AXFocusedUIElement", send)), t.Context()
	if e := must(r.ElementAt(ctx, onRetina(6, back), middle(keep))); e.Name != "Keep" {
		t.Errorf("in the covered window there is %+v", e)
	}
	if e, err := r.FocusIn(ctx, onRetina(6, back)); !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("the covered window has the focus on %+v", e)
	}
	if items, err := r.Outline(ctx, onRetina(9, back)); !errors.Is(err, screen.ErrUnreadable) {
		t.Errorf("a window that is not listed has %s", lines(items))
	}
}
