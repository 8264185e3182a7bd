package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/internal/testkit/openaitest"
	"chaperone/internal/testkit/xtest"
)

// openSettings goes from a start screen that asks for a key to a page of the
// settings, counted from 0, and leaves the focus on that page's first control.
func (s *seat) openSettings(page int) {
	s.t.Helper()
	const pages = 9
	s.awaitStart(true)
	s.user.Press("shift+Tab space") // Use another provider
	s.awaitConsent()                // Save stands where a consent's button does
	s.user.Press(strings.Repeat("Tab ", page) + "space" + strings.Repeat(" Tab", pages-page))
}

// awaitStart waits for the start screen, with or without the card that offers the demo.
func (s *seat) awaitStart(greets bool) {
	s.t.Helper()
	xtest.Eventually(s.t, "the start screen", func() bool {
		window, start := s.button(false, primary)
		upper := image.Rectangle{Min: window.Area.Min, Max: image.Pt(window.Area.Max.X, window.Centre().Y)}
		_, demo := lowestPatch(s.desk.Screenshot(), upper, primary)
		return demo == greets && window.Area.Max.Y-start.Y > window.Area.Dy()/12 && s.desk.Focused().ID == window.ID
	})
}

func (s *seat) wantSettings(want string) {
	s.t.Helper()
	xtest.Eventually(s.t, "the settings "+want, func() bool {
		text, _ := os.ReadFile(filepath.Join(s.home, "config.yaml"))
		return string(text) == want
	})
}

func TestNewUserGetsFromAnEmptyHomeToARunningTaskInTheWindow(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	s.joinBus().startKeyring()
	var tested atomic.Bool
	server := openaitest.New(t, openaitest.Options{}, func(r openaitest.Request) openaitest.Reply {
		if r.Tools[0] == "confirm" {
			tested.Store(true)
			return openaitest.Reply{Calls: []openaitest.Call{{Name: "confirm", Arguments: "{}"}}}
		}
		return openaitest.Reply{Text: "Heard: " + r.Last().Text}
	})
	s.start()
	s.openSettings(0)
	s.user.Press("Left Tab") // the last provider is any other server
	s.user.Type(server.URL + "\t" + openaitest.Key + "\tlocal-vision")
	s.user.Press("Tab space")
	xtest.Eventually(t, "the connection test", tested.Load)
	s.pressPrimary()
	s.wantSettings("model:\n  provider: chat\n  base_url: \"" + server.URL + "\"\n  name: local-vision\n")

	s.awaitStart(false)
	s.user.Type("say hello")
	s.user.Press("Return")
	if end := s.await(agent.EntryEnd, 1); end.Text != "Heard: say hello" {
		t.Fatalf("the run ended with %+v", end)
	}
	wantIn(t, s.do("", 0, "run", "--confirm", "deny", "again"), "Heard: again") // with the key from the keyring
}

func TestSitesAreSavedBesideTheCommentsButNotWithAMistake(t *testing.T) {
	s := newSeat(t)
	const before = "# Mine.\nbrowser:\n  blocked_urls: [ads.test] # No ads.\n"
	s.write("config.yaml", before)
	s.start()
	s.openSettings(2)
	s.user.Type("https://exa[mple")
	s.pressPrimary()
	xtest.Eventually(t, "the mistake to be shown", func() bool {
		window, _ := s.desk.Find("Chaperone")
		_, shown := lowestPatch(s.desk.Screenshot(), window.Area, danger)
		return shown
	})
	s.wantSettings(before)
	s.user.Press("ctrl+a") // the focus has gone to the mistake
	s.user.Type("https://example.com/")
	s.pressPrimary()
	s.wantSettings(before + "  allowed_urls:\n    - \"https://example.com/\"\n")
}

func TestGrantsAndSecretsAreManagedInTheWindow(t *testing.T) {
	s := newSeat(t)
	s.joinBus().startKeyring()
	s.write("grants.json", `{"format": 1, "items": [{"kind": "clicks", "surface": "browser", "place": "a.test"}]}`)
	s.start()
	s.openSettings(4)
	s.user.Type("pin\t" + canary + "\tshop.test")
	s.user.Press("Return")
	xtest.Eventually(t, "the secret", func() bool { return strings.Contains(s.do("", 0, "secrets", "list"), "shop.test") })

	window, _ := s.desk.Find("Chaperone")
	s.user.Click(window.Area.Min.Add(image.Pt(210, 210))) // Always allowed
	var revoke image.Point
	xtest.Eventually(t, "the grant's button alone", func() (ok bool) {
		page := image.Rect(700, 80, 1100, 600).Add(window.Area.Min)
		revoke, ok = lowestPatch(s.desk.Screenshot(), page, grey)
		_, field := lowestPatch(s.desk.Screenshot(), image.Rect(330, 260, 600, 600).Add(window.Area.Min), grey)
		return ok && !field
	})
	s.user.Click(revoke)
	xtest.Eventually(t, "the revocation", func() bool { return strings.Contains(s.do("", 0, "grants", "list"), "Nothing") })
}

func TestSettingsPageIsPaintedWhileTheMouseRests(t *testing.T) {
	s := newSeat(t)
	s.start()
	s.openSettings(0)
	window, _ := s.button(false, primary)
	tabs := image.Rectangle{Min: window.Area.Min, Max: image.Pt(window.Centre().X-200, window.Area.Max.Y)}
	chosen := near(color.RGBA{R: 0x1b, G: 0x2c, B: 0x52}, 2)
	first, _ := lowestPatch(s.desk.Screenshot(), tabs, chosen)
	for page := 1; page < 9; page++ {
		at := image.Pt(first.X, first.Y+page*79/2)
		s.user.Move(at)
		release := s.user.HoldButton(1)
		time.Sleep(150 * time.Millisecond) // a person's click, in which the press is painted
		release()
		xtest.Eventually(t, fmt.Sprint("page ", page), func() bool {
			shown, _ := lowestPatch(s.desk.Screenshot(), tabs, chosen)
			return max(shown.Y-at.Y, at.Y-shown.Y) < 15
		})
	}
}
