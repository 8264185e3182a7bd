package quartz

import (
	"errors"
	"fmt"
	"image"
	"math"
	"testing"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

func TestPixelsAndPointsAgreeOnRetinaAndAtANegativeOrigin(t *testing.T) {
	left := rect{point{-1920, -180}, size{1920, 1080}}
	for _, d := range []density{1, 2} {
		area := d.pixels(left)
		if area.Dx() != 1920*int(d) || d.points(area) != left {
			t.Errorf("at %v: %v", d, area)
		}
		if last := d.centreOf(area.Max.Sub(image.Pt(1, 1))); math.Floor(last.X) != -1 || math.Floor(last.Y) != 899 {
			t.Errorf("at %v the last pixel is at %v", d, last)
		}
	}
	if got := dockedAt(left, 380, 900); got != (point{-380, 1040}) {
		t.Errorf("the panel goes to %v", got)
	}
}

var french = layout{0: {"q", "Q", "q"}, 12: {"a", "A", "a"}, 18: {"&", "1", "&"}}

func TestShortcutGoesByWhatAKeyGivesWithCommand(t *testing.T) {
	dvorak := layout{7: {"q", "Q", "x"}, 12: {"'", `"`, "q"}}
	for _, c := range []struct {
		chord tool.Chord
		want  string
	}{{tool.Chord{"ctrl", "q"}, "[7]"}, {tool.Chord{"super", "x"}, "[7]"}, {tool.Chord{"super", "'"}, "[]"}, {tool.Chord{"super", `"`}, "[]"}} {
		if k, _ := dvorak.keystroke(c.chord); fmt.Sprint(k.codes) != c.want {
			t.Errorf("%v presses %v, want %s", c.chord, k.codes, c.want)
		}
	}
}

func TestArrowsAndFunctionKeysCarryTheirOwnFlags(t *testing.T) {
	for key, want := range map[string]uint64{"left": 0xa00000, "up": 0xa00000, "f1": 0x800000, "f17": 0x800000, "home": 0x800000, "enter": 0, "escape": 0} {
		if got := ownFlags(namedKeys[key]); got != want {
			t.Errorf("%s has %#x", key, got)
		}
	}
}

func TestChordGoesByWhatAKeyGivesAndNotByItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"cmd+a": "0x100000 [12]", "cmd+1": "0x120000 [18]", "shift+1": "0x20000 [18]", "alt+Left": "0x80000 [123]", "ctrl": "0x40000 []",
		"cmd+ß": "this keyboard has no key", "Insert": "this keyboard has no key",
	} {
		chord, err := tool.ParseChord(text)
		if err != nil {
			t.Fatal(err)
		}
		k, err := french.keystroke(chord)
		got := fmt.Sprintf("%#x %v", k.flags(), k.codes)
		if err != nil {
			got = fmt.Sprintf("%.24s", err)
		}
		if got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestGlobalKeyIsTheFullestChordThatIsDown(t *testing.T) {
	var chords []keystroke
	for _, chord := range []tool.Chord{{"ctrl", "super", "f12"}, {"ctrl", "shift", "super", "f12"}} {
		k, _ := french.keystroke(chord)
		chords = append(chords, k)
	}
	for flags, want := range map[uint64]int{0x140000: 0, 0x160000: 1, modifierFlags &^ 0x20000: 0, 0x40000: -1} {
		if got := pressed(chords, namedKeys["f12"], flags); got != want {
			t.Errorf("with the flags %#x it is %d", flags, got)
		}
	}
}

func TestControlsAndPrivateApplicationsAreToldFromTheRest(t *testing.T) {
	whole, part := image.Rect(0, 0, 900, 600), image.Rect(0, 0, 99, 99)
	stack := ownerRules{self: 1, guarded: []int{5}, private: []string{"1password"}, displays: []image.Rectangle{whole}}.stack([]windowInfo{
		{id: 9, pid: 9, layer: cursorLayer, area: part},
		{id: 1, pid: 1, layer: 3, owner: "Chaperone", title: "Chaperone", area: part, alpha: 1},
		{id: 2, pid: 2, owner: "TextEdit", title: "Notes", area: part, alpha: 1},
		{id: 3, pid: 3, owner: "chaperone", title: "Chaperone", area: whole, alpha: 1},
		{id: 4, pid: 4, owner: "1Password 7", title: "Bank", area: whole, alpha: 1},
		{id: 5, pid: 5, owner: "Terminal", area: whole, alpha: 1},
	})
	var got string
	for _, w := range stack {
		got += fmt.Sprint(w.ID, w.Owner, w.Private, w.Shell, w.Title, "|")
	}
	if want := "1 1 false falseChaperone|2 0 false falseNotes|3 2 false falseChaperone|4 0 true false|5 2 false true|"; got != want {
		t.Errorf("got %s", got)
	}
	for pid, want := range map[int]string{1: "2 false", 2: "2 true", 3: "2 false", 5: "2 false", 7: "0 false"} {
		if w, direct := focusIn(stack, pid); fmt.Sprint(w.ID, direct) != want {
			t.Errorf("with the keyboard at %d, keys are for %d, directly: %t", pid, w.ID, direct)
		}
	}
}

// crowded is a German desktop with one window of every kind.
func crowded(above ...windowInfo) screen.Stack {
	whole, part := image.Rect(0, 0, 900, 600), image.Rect(0, 0, 99, 99)
	c := ownerRules{self: 1, private: []string{"passwords"}, displays: []image.Rectangle{whole}, dock: image.Rect(200, 550, 700, 600)}
	return c.stack(append(above, []windowInfo{
		{id: 9, pid: 9, layer: 23, owner: "Mitteilungszentrale", program: "NotificationCent", area: whole, alpha: 1},
		{id: 8, pid: 8, layer: 20, owner: "Dock", program: "Dock", area: whole, alpha: 1},
		{id: 7, pid: 2, layer: modalLayer, owner: "TextEdit", area: part, alpha: 1},
		{id: 1, pid: 1, layer: 3, owner: "Chaperone", area: part, alpha: 1},
		{id: 2, pid: 2, owner: "TextEdit", area: whole, alpha: 1},
		{id: 3, pid: 3, owner: "Chaperone", area: whole, alpha: 1},
		{id: 4, pid: 4, owner: "Passwörter", program: "Passwords", area: whole, alpha: 1},
		{id: 5, pid: 5, layer: -2147483603, owner: "Finder", area: whole, alpha: 1},
	}...))
}

func TestClickIsJudgedByTheWindowThatWouldGetIt(t *testing.T) {
	stack, middle, icon := crowded(), image.Pt(400, 300), image.Pt(400, 580)
	if a, b := stack.At(middle), stack.At(icon); a.ID != 2 || b.ID != 8 {
		t.Errorf("in the middle there is %+v, and on the Dock %+v", a, b)
	}
	for receiver, want := range map[uint64]error{0: nil, 2: nil, 1: screen.ErrGuarded, 3: screen.ErrGuarded, 4: screen.ErrPrivate, 8: screen.ErrCovered, 9: screen.ErrCovered} {
		if got := refuseClick(stack, middle, receiver); !errors.Is(got, want) {
			t.Errorf("a click for %d gave %v", receiver, got)
		}
	}
	if err := refuseClick(stack, icon, 8); err != nil {
		t.Errorf("a click on the Dock gave %v", err)
	}
}

func TestKeysAreRefusedWithTheirReason(t *testing.T) {
	for pid, want := range map[int]error{0: screen.ErrFocusMoved, 1: screen.ErrFocusMoved, 2: nil, 3: screen.ErrGuarded, 4: screen.ErrPrivate, 5: nil} {
		if got := refuseKeys(crowded(), pid, screen.Window{}); !errors.Is(got, want) {
			t.Errorf("keys for the process %d gave %v", pid, got)
		}
	}
	if err := refuseKeys(crowded(), 2, screen.Window{ID: 2}); !errors.Is(err, screen.ErrFocusMoved) {
		t.Errorf("typing beneath an alert gave %v", err)
	}
	menu := windowInfo{id: 6, pid: 1, layer: menuLayer, area: image.Rect(0, 0, 9, 9), alpha: 1}
	if err := refuseKeys(crowded(menu), 2, screen.Window{}); !errors.Is(err, screen.ErrGuarded) {
		t.Errorf("keys while our own menu is open gave %v", err)
	}
}

func TestAnotherChaperonesMenuIsGuardedAndThePracticeWindowIsNot(t *testing.T) {
	menu, practice := windowInfo{owner: "Chaperone", layer: menuLayer}, windowInfo{owner: "Chaperone", title: "Practice"}
	if !menu.isChaperones() || practice.isChaperones() {
		t.Errorf("the menu: %t, the practice window: %t", menu.isChaperones(), practice.isChaperones())
	}
}
