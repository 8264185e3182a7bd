package win32

import (
	"errors"
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

func TestEveryPixelSurvivesTheTripThroughAbsoluteCoordinates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := func(name string, low, high int) int { return rapid.IntRange(low, high).Draw(t, name) }
		size := image.Pt(number("width", 640, 16000), number("height", 480, 9000))
		desktop := image.Rectangle{Max: size}.Add(image.Pt(number("left", -8000, 0), number("top", -4000, 0)))
		p := desktop.Min.Add(image.Pt(number("x", 0, size.X-1), number("y", 0, size.Y-1)))
		sent := absolute(p, desktop)
		if got := desktop.Min.Add(image.Pt(sent.X*size.X>>16, sent.Y*size.Y>>16)); got != p || !sent.In(image.Rect(0, 0, 1<<16, 1<<16)) {
			t.Errorf("%v was sent as %v, which is %v", p, sent, got)
		}
	})
}

func TestPanelDocksByWhatItShows(t *testing.T) {
	outer, frame := image.Rect(93, 100, 507, 807), image.Rect(100, 100, 500, 800)
	if got := docked(outer, frame, image.Rect(-1920, 40, 0, 1080)); got != image.Pt(-407, 40) {
		t.Errorf("it goes to %v", got)
	}
}

// mixed has some keys of a German layout, and one of a Russian one.
func mixed(r rune) int16 {
	if found, ok := map[rune]int16{'+': 0xbb, '/': 0x100 | '7', '@': 0x600 | 'Q', 'ц': 'W'}[r]; ok {
		return found
	}
	return -1
}

func stroke(t *testing.T, text string) (keystroke, error) {
	chord, err := tool.ParseChord(text)
	if err != nil {
		t.Fatal(err)
	}
	return layout(mixed).keystroke(chord)
}

func TestChordsFollowTheLayout(t *testing.T) {
	for text, want := range map[string][]key{
		"ctrl+s": {keyCtrl, 'S'}, "f": {'F'}, "super+F24": {keySuper, 0x87}, "ctrl++": {keyCtrl, 0xbb}, "shift+Left": {keyShift, 0x25},
		"ctrl+/": {keyCtrl, keyShift, '7'}, "shift+/": {keyShift, '7'}, "@": {keyCtrl, keyAlt, 'Q'}, "ц": {'W'},
		"ctrl+ц": nil, "é": nil, "🙂": nil,
	} {
		if k, err := stroke(t, text); !slices.Equal(k.all(), want) || (err != nil) != (want == nil) {
			t.Errorf("%s is %x (%v), want %x", text, k.all(), err, want)
		}
	}
}

func TestKeysAreSortedIntoTheirKinds(t *testing.T) {
	const leftButton, leftShift, kana = key(1), key(0xa0), key(0x15)
	if !namedKeys["delete"].extended() || keyEnter.extended() {
		t.Error("Delete is not the extended one")
	}
	if !namedKeys["kp/"].extended() || namedKeys["kp*"].extended() {
		t.Error("the keypad's slash would arrive as the main one, whose scan code it shares")
	}
	if !leftShift.isModifier() || keyTab.isModifier() {
		t.Error("Shift is not the modifier")
	}
	if !leftButton.isHeldByHand() || !keySuper.isHeldByHand() || kana.isHeldByHand() || namedKeys["capslock"].isHeldByHand() {
		t.Error("the driver would wait for the wrong keys")
	}
}

func TestGlobalKeyIsTheFullestChordThatIsDown(t *testing.T) {
	chords := []keystroke{{held: []key{keyCtrl}, keys: []key{keyF1}}, {held: []key{keyCtrl, keyShift}, keys: []key{keyF1}}}
	for want, down := range map[int][]key{-1: {keyShift}, 0: {keyCtrl, keyAlt}, 1: {keyCtrl, keyShift}} {
		if got := matching(chords, keyF1, func(k key) bool { return slices.Contains(down, k) }); got != want {
			t.Errorf("with %x down it is %d, want %d", down, got, want)
		}
	}
}

func TestHeldKeyIsOnePressUnlessItsReleaseWentUnheard(t *testing.T) {
	p := keyRepeats{}
	got := []bool{
		p.isNew(keyF1, true, 1<<32-100), p.isNew(keyF1, true, 900), p.isNew(keyF1, true, 930),
		p.isNew(keyF1, false, 940), p.isNew(keyF1, true, 950), p.isNew(keyF1, true, 60_000), p.isNew(keyTab, true, 60_001),
	}
	if want := []bool{true, false, false, false, true, true, true}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

var whole = image.Rect(0, 0, 1000, 800)

func TestWindowsAreToldApart(t *testing.T) {
	list := []windowInfo{
		{id: 1, pid: 1, class: fyneClass, title: "Chaperone"},
		{id: 2, pid: 2, class: menuClass}, // the tray menu of the next, whose window is hidden
		{id: 3, pid: 3, class: fyneClass, title: "Practice"},
		{id: 4, pid: 4, class: "Chrome_WidgetWin_1", title: "Chaperone"},
		{id: 5, pid: 5, title: "Bank", program: program{file: "1Password8"}},
		{id: 6, pid: 6, title: "Unlock", ownedBy: 5},
		{id: 7, pid: 7, class: "CASCADIA_HOSTING_WINDOW_CLASS"},
		{id: 8, pid: 8},
		{id: 9, pid: 9, class: dialogClass, program: program{file: "Explorer"}},
	}
	for i := range list {
		list[i].area = whole
	}
	list = append(list, windowInfo{id: 10, pid: 2, class: fyneClass, title: "Chaperone"})
	var got []string
	for _, w := range (ownerRules{self: 1, guarded: []int{8}, terminals: true, private: []string{"1password"}}).desktopState(list, 0).stack {
		kind := []string{"app", "own", "guarded"}[w.Owner]
		if w.Private {
			kind = "private" + w.Title
		} else if w.Shell {
			kind += " shell"
		}
		got = append(got, kind)
	}
	if want := []string{"own", "guarded", "app", "app", "private", "private", "guarded shell", "guarded", "app shell"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestKeysAreMeantForTheApplicationBeneathTheControls(t *testing.T) {
	list := []windowInfo{{id: 1, pid: 1, area: whole}, {id: 2, pid: 2, area: whole, topmost: true}, {id: 3, pid: 3, area: whole}}
	for front, want := range map[uint64]uint64{0: 0, 1: 3, 2: 2} {
		if got := (ownerRules{self: 1}).desktopState(list, front).focus(); got.ID != want {
			t.Errorf("with %d in front they go to %d, want %d", front, got.ID, want)
		}
	}
}

func TestOverlayThatLetsClicksThroughIsNotTheWindowAtAPoint(t *testing.T) {
	for _, hit := range []uint64{1, 2} {
		list := []windowInfo{{id: 1, pid: 2, area: whole}, {id: 2, pid: 3, area: whole}}
		markOverlays(list, whole, func(image.Point) uint64 { return hit })
		if got := (ownerRules{}).desktopState(list, 0).stack.At(image.Pt(5, 5)); got.ID != hit {
			t.Errorf("Windows hits %d, and the stack has %d", hit, got.ID)
		}
	}
}

func TestElevatedWindowIsRefusedUnderThePointerAndWithTheFocus(t *testing.T) {
	list := []windowInfo{{id: 1, pid: 2, area: image.Rect(0, 0, 100, 100), program: program{elevated: true}}, {id: 2, pid: 3, area: whole}}
	on, beside := []image.Point{{50, 50}}, []image.Point{{500, 500}}
	behind, inFront := ownerRules{}.desktopState(list, 2), ownerRules{}.desktopState(list, 1)
	for what, err := range map[string]error{
		"a click":           behind.refusalOf(screen.Stroke{Path: on, Button: screen.Left}),
		"a drag":            behind.refusalOf(screen.Stroke{Path: slices.Concat(beside, on), Button: screen.Left}),
		"a click beside it": inFront.refusalOf(screen.Stroke{Path: beside, Button: screen.Left}),
		"a key":             inFront.refusal(inFront.front),
	} {
		if !errors.Is(err, errElevated) {
			t.Errorf("%s gave %v", what, err)
		}
	}
	if err := errors.Join(behind.refusalOf(screen.Stroke{Path: on}), behind.refusalOf(screen.Stroke{Path: beside, Button: screen.Left})); err != nil {
		t.Errorf("while it lacks the focus: %v", err)
	}
}

func TestGuardedWindowIsBlackExceptBeneathAnOpaqueOne(t *testing.T) {
	s := ownerRules{self: 1, guarded: []int{2}}.desktopState([]windowInfo{
		{id: 1, pid: 1, area: image.Rect(800, 0, 1200, 200), captioned: true},
		{id: 2, pid: 3, area: image.Rect(100, 100, 300, 300), captioned: true},
		{id: 3, pid: 3, area: image.Rect(400, 100, 600, 300), captioned: true, layered: true},
		{id: 4, pid: 2, area: whole},
	}, 0)
	for p, want := range map[image.Point]bool{{50, 50}: true, {200, 200}: false, {100, 100}: true, {100, 200}: false, {500, 200}: true, {900, 100}: true, {1100, 100}: false} {
		if got := slices.ContainsFunc(s.blackAreas([]uint64{1}), p.In); got != want {
			t.Errorf("%v is black: %v", p, got)
		}
	}
	if !slices.ContainsFunc(s.blackAreas(nil), image.Pt(1100, 100).In) {
		t.Error("our window shows, though it was not left out")
	}
	if !s.stack.OnControls(image.Pt(1100, 100)) || s.stack.OnControls(image.Pt(200, 200)) {
		t.Error("the user's clicks are taken for the wrong window's")
	}
}

func TestPrivateWindowDoesNotShowThroughTheOneAbove(t *testing.T) {
	vault := windowInfo{id: 2, pid: 3, area: image.Rect(0, 0, 500, 500), captioned: true, program: program{file: "Vault"}}
	over, beside := image.Pt(250, 250), image.Pt(750, 250)
	for what, c := range map[string]struct {
		above windowInfo
		want  [2]bool
	}{
		"an ordinary window":              {windowInfo{captioned: true}, [2]bool{false, false}},
		"a terminal":                      {windowInfo{captioned: true, class: "mintty"}, [2]bool{true, false}},
		"a window kept out of pictures":   {windowInfo{captioned: true, uncaptured: true}, [2]bool{true, true}},
		"an overlay kept out of pictures": {windowInfo{layered: true, clickThrough: true, uncaptured: true}, [2]bool{true, false}},
	} {
		c.above.id, c.above.pid, c.above.area = 1, 2, whole
		black := ownerRules{private: []string{"vault"}}.desktopState([]windowInfo{c.above, vault}, 0).blackAreas(nil)
		if got := [2]bool{slices.ContainsFunc(black, over.In), slices.ContainsFunc(black, beside.In)}; got != c.want {
			t.Errorf("with %s on top, black over it and beside it is %v", what, got)
		}
	}
}

func TestSwitcherIsPrivateWhileItCouldShowAPrivateWindow(t *testing.T) {
	list := []windowInfo{
		{id: 1, pid: 2, area: whole, class: "MultitaskingViewFrame", program: program{file: "explorer"}},
		{id: 2, pid: 3, area: whole, class: coreClass, program: program{file: "Calculator"}},
		{id: 3, pid: 4, program: program{file: "Vault"}}, // minimised
	}
	for private, want := range map[string]bool{"vault": true, "other": false} {
		if stack := (ownerRules{private: []string{private}}).desktopState(list, 0).stack; stack[0].Private != want || stack[1].Private {
			t.Errorf("with %s private, the windows are %+v", private, stack)
		}
	}
}

func TestEveryTerminalIsGuardedIfTheClientHasNoWindow(t *testing.T) {
	terminal := windowInfo{id: 1, pid: 2, area: whole, class: "CASCADIA_HOSTING_WINDOW_CLASS"}
	for class, want := range map[string]screen.Owner{pseudoConsoleClass: screen.Guarded, "Chrome_WidgetWin_1": screen.Application} {
		s := ownerRules{asks: true, guarded: []int{3}}.desktopState([]windowInfo{terminal, {id: 2, pid: 3, class: class, captioned: true}}, 0)
		if got := s.stack[0].Owner; got != want {
			t.Errorf("with a client's %s, the terminal's owner is %v", class, got)
		}
	}
}

func TestWheelIsRefusedWhereItWouldTurnInAnotherWindow(t *testing.T) {
	s := ownerRules{}.desktopState([]windowInfo{{id: 1, pid: 2, area: whole, class: "ComboLBox"}, {id: 2, pid: 2, area: whole}, {id: 3, pid: 3, area: whole}}, 2)
	list, front, behind := s.stack[0], s.stack[1], s.stack[2]
	if err := s.wheelRefusal(behind, screen.WheelDown); err != nil {
		t.Errorf("while it follows the pointer: %v", err)
	}
	s.wheelToFront = true
	if err := s.wheelRefusal(behind, screen.WheelUp); !errors.Is(err, errWheel) {
		t.Errorf("over an inactive window: %v", err)
	}
	if err := errors.Join(s.wheelRefusal(front, screen.WheelUp), s.wheelRefusal(list, screen.WheelUp), s.wheelRefusal(behind, screen.Right)); err != nil {
		t.Error(err)
	}
}

func TestDialogBelongsToTheWindowThatOwnsIt(t *testing.T) {
	area := image.Rect(0, 0, 900, 700)
	stack := ownerRules{}.desktopState([]windowInfo{
		{id: 2, ownedBy: 1, pid: 7, captioned: true, area: area},
		{id: 1, ownedBy: 1, pid: 7, captioned: true, area: area},
	}, 2).stack
	if !stack[0].Dialog || stack[1].Dialog || stack.MainOf(stack[0]).ID != 1 {
		t.Errorf("the windows are %+v", stack)
	}
}
