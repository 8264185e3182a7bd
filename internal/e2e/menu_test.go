package e2e

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// Where Mousepad's menus are, once the seat has placed it.
var fileMenu, searchMenu, saveAs = image.Pt(40, 52), image.Pt(130, 52), image.Pt(90, 230)

// seatWithMousepad has an accessibility bus, and a Mousepad on a file that says hello.
func seatWithMousepad(t *testing.T) (s *seat, dir string) {
	t.Parallel()
	desk, dir := xtest.Start(t, 1280, 800), t.TempDir()
	desk.Accessibility()
	file := filepath.Join(dir, "notes.txt")
	must(t, os.WriteFile(file, []byte("hello"), 0o600))
	desk.Place(desk.Mousepad(file), image.Rect(20, 40, 700, 500))
	return seatAt(t, desk), dir
}

func TestSaveAsFinishesWithEveryStepApproved(t *testing.T) {
	for name, c := range map[string]struct {
		approve  func(*seat)
		restores int
	}{
		"by mouse": {(*seat).approve, 1},
		"by keys":  {(*seat).approveByKey, 0},
	} {
		t.Run(name, func(t *testing.T) {
			s, dir := seatWithMousepad(t)
			s.onHost(clickAt(fileMenu), clickAt(saveAs), `key {"text": "ctrl+a"}`, `type {"text": "copy.txt"}`, `key {"text": "Return"}`)
			for range 5 {
				c.approve(s)
			}
			s.wantExit(0)
			s.wantVerdicts(slices.Repeat([]string{"allowed by user"}, 5)...)
			if target := s.await(agent.EntryTarget, 2).Target; target.Action+" "+target.Place() != "Click menu item 'Save As...' in Mousepad" {
				t.Errorf("the card said %s %s", target.Action, target.Place())
			}
			if restores := s.entries(agent.EntryRestore); len(restores) != c.restores {
				t.Errorf("restores: %+v, want %d", restores, c.restores)
			}
			xtest.Eventually(t, "the copy", func() bool {
				saved, _ := os.ReadFile(filepath.Join(dir, "copy.txt"))
				return string(saved) == "hello"
			})
		})
	}
}

func TestUsersOwnInputPausesActionsThatRunUnasked(t *testing.T) {
	s, _ := seatWithMousepad(t)
	s.write("config.yaml", "approval: {ask: risky}")
	s.onHost(slices.Repeat([]string{clickAt(searchMenu)}, 99)...)
	s.await(agent.EntryResult, 3) // the agent's own input pauses nothing
	panel, _ := s.button(true, danger)
	xtest.Eventually(t, "the pause", func() bool {
		s.user.Press("F6")
		pill := s.desk.Screenshot().At(panel.Area.Min.X+20, panel.Area.Min.Y+28)
		return grey(pill)
	})
	done := len(s.entries(agent.EntryResult))
	s.user.Press("ctrl+super+F7") // reaching for the controls must not end the pause
	s.await(agent.EntryTakeOver, 1)
	_, handBack := s.button(true, primary)
	s.user.Click(handBack)
	s.await(agent.EntryResult, done+2)
}
