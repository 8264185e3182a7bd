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

func TestMenuBarIsAsUsableAsTheApplicationInFront(t *testing.T) {
	rules := ownerRules{self: 1, private: []string{"passwords"}, density: 2}
	list := []windowInfo{
		{id: 9, pid: 9, layer: menuBarLayer, owner: "Window Server", title: "Menubar", area: box(0, 0, 900, 24), alpha: 1},
		{id: 2, pid: 2, owner: "Vorschau", bundle: "Preview", title: "Scan", area: box(0, 30, 500, 500), alpha: 1},
		{id: 5, pid: 5, layer: -2147483603, owner: "Finder", area: box(0, 0, 900, 600), alpha: 1},
	}
	barOf := func(front windowInfo) (screen.Stack, screen.Window) {
		stack := rules.stack(withMenusOf(front, list))
		return stack, stack.At(image.Pt(60, 10))
	}
	stack, bar := barOf(windowInfo{pid: 2, bundle: "Preview"})
	if bar.PID != 2 || bar.App != "Vorschau" || bar.Class != "Preview" || !isMenuBar(bar) || bar.Refusal() != nil || stack[1].Content.Min.Y != 86 {
		t.Errorf("the bar is %+v, over %+v", bar, stack[1])
	}
	stack, _ = barOf(windowInfo{pid: 5})
	if w, direct := focusIn(stack, 5); w.ID != 5 || !direct {
		t.Errorf("on the Finder's desktop keys are for %+v", w)
	}
	for front, want := range map[windowInfo]error{
		{pid: 1, program: "chaperone"}: screen.ErrGuarded, {pid: 3, bundle: "Chaperone"}: screen.ErrGuarded, {pid: 4, program: "Passwords"}: screen.ErrPrivate,
	} {
		if _, bar := barOf(front); !errors.Is(bar.Refusal(), want) {
			t.Errorf("the bar of %+v is %+v", front, bar)
		}
	}
}

func TestPictureHasNoMarkAndIsBlackWhereAHiddenWindowWasOrHasCome(t *testing.T) {
	rules := ownerRules{self: 1, private: []string{"passwords"}}
	mark, panel := windowInfo{id: 8, pid: 1, layer: markLayer, area: box(0, 0, 900, 3)}, windowInfo{id: 1, pid: 1, area: box(600, 0, 900, 600)}
	editor, private := windowInfo{id: 2, pid: 2, area: box(0, 0, 900, 600)}, windowInfo{id: 4, pid: 4, owner: "Passwords", area: box(0, 0, 9, 9)}
	before := rules.stack([]windowInfo{mark, panel, private, editor})
	if ids := visibleIDs(before); len(before) != 3 || !slices.Equal(ids, []uint64{2}) {
		t.Errorf("of %+v these are visible: %v", before, ids)
	}
	private.area = box(20, 20, 29, 29)
	after := rules.stack([]windowInfo{{id: 6, pid: 1, area: box(50, 50, 59, 59)}, panel, private, editor})
	got := blackAreas(before, after, func(id uint64) bool { return id == 1 || id == 4 })
	if want := []image.Rectangle{box(0, 0, 9, 9), box(50, 50, 59, 59), box(20, 20, 29, 29)}; !slices.Equal(got, want) {
		t.Errorf("black are %v", got)
	}
}

func TestAppKitAndBitmapsCountFromTheFoot(t *testing.T) {
	if got := inBitmap(box(-100, 0, 100, 80), box(10, 10, 50, 30)); got != (rect{point{-110, -50}, size{200, 80}}) {
		t.Errorf("a display is drawn at %v", got)
	}
	if got := density(2).points(box(20, -40, 60, 20)).flipped(900); got != (rect{point{10, 890}, size{20, 30}}) {
		t.Errorf("a mark goes to %v", got)
	}
}

func TestWindowHasTheFocusThroughItsSheetButNotThroughItsNeighbour(t *testing.T) {
	window, other := windowInfo{id: 2, pid: 2, title: "A", area: box(0, 0, 99, 99), alpha: 1}, windowInfo{id: 3, pid: 2, title: "B", area: box(0, 0, 99, 99), alpha: 1}
	sheet := windowInfo{id: 4, pid: 2, area: box(9, 9, 50, 50), alpha: 1}
	for i, c := range []struct {
		list []windowInfo
		want bool
	}{{[]windowInfo{window, other}, true}, {[]windowInfo{sheet, window, other}, true}, {[]windowInfo{other, window}, false}, {[]windowInfo{sheet, other, window}, false}} {
		if got := hasFocus(ownerRules{}.stack(c.list), 2, screen.Window{ID: 2, PID: 2, Area: window.area}); got != c.want {
			t.Errorf("case %d: %v", i, got)
		}
	}
}

func TestTextIsTypedOnTheLayoutsKeysWhereItHasThem(t *testing.T) {
	for r, want := range map[rune]string{'a': "0x0 [12] [97]", '1': "0x20000 [18] [49]", '\n': "0x0 [36] []", '😀': "0x0 [0] [55357 56832]"} {
		if k, text := french.typing(r); fmt.Sprintf("%#x %v %v", k.flags(), k.codes, text) != want {
			t.Errorf("%q is %+v with %v, want %s", r, k, text, want)
		}
	}
	if k := must(french.keystroke([]string{"ctrl", "super", "escape"})); k.carbonModifiers() != 0x1100 {
		t.Errorf("as a hot key it has %#x", k.carbonModifiers())
	}
}

func TestPermissionIsAskedForTheProgramThatStartedUs(t *testing.T) {
	for path, want := range map[string]string{
		"/Applications/Claude.app/Contents/Frameworks/Claude Helper.app/Contents/MacOS/Claude Helper": "Claude", "/usr/sbin/sshd": "sshd",
	} {
		text := (&screen.PermissionError{Name: "Screen Recording", Restart: true, Holder: holderOf(path)}).Error()
		if !strings.Contains(text, "for "+want+", which started Chaperone") || !strings.HasSuffix(text, "start "+want+" again") {
			t.Errorf("for %s: %s", path, text)
		}
	}
}

func TestPanelJoinsOtherApplicationsOnlyWhereMacOSKnowsThat(t *testing.T) {
	if old, now := onEverySpace(12), onEverySpace(13); old != 0x101 || now != 0x40101 {
		t.Errorf("%#x and %#x", old, now)
	}
}
