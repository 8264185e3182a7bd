package quartz

import (
	"fmt"
	"image"
	"math"
	"testing"

	"chaperone/agent/tool"
	"chaperone/internal/screen"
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

func french(code uint16, shifted bool) string {
	if shifted {
		return map[uint16]string{0: "Q", 12: "A", 18: "1"}[code]
	}
	return map[uint16]string{0: "q", 12: "a", 18: "&"}[code]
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
		k, err := layout(french).keystroke(chord)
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
		k, _ := layout(french).keystroke(chord)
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
	stack := census{self: 1, guarded: []int{5}, private: []string{"1password"}, displays: []image.Rectangle{whole}}.stack([]listed{
		{id: 9, pid: 9, layer: cursorLayer, area: part},
		{id: 8, pid: 8, layer: 20, owner: "Dock", area: whole},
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

func TestAnotherChaperonesMenuIsGuardedAndThePracticeWindowIsNot(t *testing.T) {
	menu, practice := listed{owner: "Chaperone", layer: menuLayer}, listed{owner: "Chaperone", title: "Practice"}
	if !menu.isChaperones() || practice.isChaperones() {
		t.Errorf("the menu: %t, the practice window: %t", menu.isChaperones(), practice.isChaperones())
	}
}

func TestRolesMarkPasswordsAndLeaveContainersUnknown(t *testing.T) {
	if e := elementOf("AXTextField", "AXSecureTextField"); !e.Password || !e.TakesText() {
		t.Errorf("a password field is %+v", e)
	}
	if e := elementOf("AXPopUpButton", ""); !e.Opens || elementOf("AXGroup", "").Role != "" || elementOf("AXTextField", "AXSearchField").Role != screen.RoleSearchBox {
		t.Errorf("a pop-up button is %+v", e)
	}
}
