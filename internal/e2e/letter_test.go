package e2e

import (
	"encoding/json"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/internal/testkit/xtest"
)

const letter = `Dear Ms Müller,

Thank you for your order of 12 March. The 3 chairs (No. 4711, €89 each) left our workshop today, and should reach you by Friday. If anything is amiss, please call us; we will gladly put it right.

Yours sincerely,
Čeněk Řezáč & Sons
`

// approvePassingOver moves the mouse to Approve by way of a window, as a hand does.
func (s *seat) approvePassingOver(title string) {
	s.t.Helper()
	at, _ := s.card()
	s.user.Move(s.desk.Await(title).Centre())
	s.desk.Sync()
	s.user.Click(at)
}

func TestLetterIsTypedCorrectedAndSavedInFeatherPad(t *testing.T) {
	for _, manager := range []xtest.Manager{xtest.Openbox, xtest.OpenboxHover, xtest.I3} {
		t.Run(string(manager), func(t *testing.T) {
			t.Parallel()
			desk, path := xtest.StartUnder(t, manager, 1280, 800), filepath.Join(t.TempDir(), "letter.txt")
			if manager != xtest.OpenboxHover { // where nothing has a name
				desk.Accessibility()
			}
			editor := desk.Place(desk.FeatherPad(path), image.Rect(20, 40, 700, 560))
			other := desk.Probe(xtest.ProbeOptions{Title: "Other", Area: image.Rect(20, 620, 700, 760)})
			s := seatAt(t, desk)
			s.user.Move(editor.Area.Min.Add(image.Pt(100, 200)))
			desk.Activate(editor)

			draft, _ := json.Marshal(strings.Replace(letter, "Dear", "Drear", 1))
			s.onHost(`type {"text": `+string(draft)+`}`, `key {"text": "ctrl+Home Right"}`, `key {"text": "Delete"}`,
				clickAt(editor.Area.Min.Add(image.Pt(20, 10))), clickAt(editor.Area.Min.Add(image.Pt(60, 340))))
			for range 5 {
				s.approvePassingOver("Other")
			}
			s.wantExit(0)
			s.wantVerdicts(slices.Repeat([]string{"allowed by user"}, 5)...)
			var saved []byte
			xtest.Eventually(t, "the saved letter", func() bool {
				saved, _ = os.ReadFile(path)
				return len(saved) > 0
			})
			if string(saved) != letter || len(other.Presses()) > 0 {
				t.Errorf("the file holds %q, and the other window got %+v", saved, other.Presses())
			}
		})
	}
}

func TestPanelIsInTheTaskBarOnlyWhileItIsMinimised(t *testing.T) {
	s := newSeat(t)
	s.onHost(clickAt(s.probe().Centre()))
	s.card()
	panel, conn := s.desk.Await("Chaperone"), s.desk.Conn
	unlisted := func() bool {
		return slices.Contains(conn.Numbers(panel.ID, "_NET_WM_STATE"), uint32(conn.Atom("_NET_WM_STATE_SKIP_TASKBAR")))
	}
	xtest.Eventually(t, "the panel to leave the task bar", unlisted)
	const iconic = 3
	conn.TellManager(panel.ID, "WM_CHANGE_STATE", iconic)
	xtest.Eventually(t, "the minimised panel to be in the task bar", func() bool { return !conn.Viewable(panel.ID) && !unlisted() })
	conn.TellManager(panel.ID, "_NET_ACTIVE_WINDOW", 2)
	xtest.Eventually(t, "the panel to leave it again", unlisted)
}
