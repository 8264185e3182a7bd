package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// An attended server is an MCP server whose user answers its cards in the window.
type attended struct {
	*seat
	client *client
	// cards says what the user has answered, a line for each card.
	cards []string
}

func attend(s *seat, args ...string) *attended {
	a := &attended{seat: s, client: s.serve(args...)}
	s.t.Cleanup(s.saveScreen)
	return a
}

func (a *attended) yes() { a.user.Press("ctrl+super+F9") }
func (a *attended) no()  { a.user.Press("ctrl+super+F8") }

// try makes a call, and gives the same answer to each card that comes up meanwhile.
func (a *attended) try(answer func(), tool, input string) (text string, failed bool) {
	a.t.Helper()
	done := a.client.begin(tool, input)
	for ended := false; !ended; {
		xtest.Eventually(a.t, "a card or the result of "+tool, func() bool {
			select {
			case result := <-done:
				text, failed, ended = textOf(result), result == nil || result.IsError, true
				return true
			default:
				return a.isAsking()
			}
		})
		if !ended {
			before := len(a.answers())
			answer()
			xtest.Eventually(a.t, "the answer", func() bool { return len(a.answers()) > before })
			a.cards = append(a.cards, a.answers()[before])
			xtest.Eventually(a.t, "the card's end", func() bool { return !a.isAsking() })
		}
	}
	return text, failed
}

// do makes a call that has to succeed, and approves its cards.
func (a *attended) do(tool, input string) string {
	a.t.Helper()
	text, failed := a.try(a.yes, tool, input)
	if failed {
		a.t.Fatalf("%s %s: %.1500s", tool, input, text)
	}
	return text
}

func (a *attended) isAsking() bool {
	window, ok := a.desk.Find("Chaperone")
	if ok {
		_, ok = lowestPatch(a.desk.Screenshot(), window.Area, primary)
	}
	return ok
}

// answers returns what the record says of each of the user's answers.
func (a *attended) answers() (lines []string) {
	actions := map[int]string{}
	for _, e := range a.entries("") {
		switch {
		case e.Kind == agent.EntryTarget:
			actions[e.Step] = e.Target.Action
		case e.By != agent.ByUser:
		case e.Kind == agent.EntryVerdict:
			lines = append(lines, fmt.Sprintf("%s: %s", e.Fate, actions[e.Step]))
		case e.Kind == agent.EntryWrite && e.Target.Write.Fields != nil:
			lines = append(lines, fmt.Sprintf("%s: %s, after: %s", e.Fate, e.Target.Action, actions[e.Step]))
		case e.Kind == agent.EntryAnswer && e.Plan != nil:
			lines = append(lines, fmt.Sprintf("%s: the plan to work %s", e.Choice, strings.Join(e.Plan.Places, ", ")))
		}
	}
	return lines
}

// chooseTheFile answers an upload's card with the only file in the folder that the agent named.
func (a *attended) chooseTheFile() {
	a.yes()
	centre := a.desk.Await("Chaperone").Centre()
	upload := image.Rectangle{Min: centre.Add(image.Pt(280, 220)), Max: centre.Add(image.Pt(380, 280))}
	xtest.Eventually(a.t, "the chooser", func() bool {
		_, shown := lowestPatch(a.desk.Screenshot(), image.Rectangle{Min: centre.Sub(image.Pt(370, 270)), Max: centre.Sub(image.Pt(200, 150))}, chooserPlace)
		return shown
	})
	a.user.Click(centre.Sub(image.Pt(100, 126)))
	var at image.Point
	xtest.Eventually(a.t, "its button", func() (ok bool) {
		at, ok = lowestPatch(a.desk.Screenshot(), upload, primary)
		return ok
	})
	a.user.Click(at)
}

// chooserPlace is the colour of the chosen place in a chooser's list.
var chooserPlace = near(color.RGBA{R: 0x26, G: 0x44, B: 0x85}, 8)

// letOpen has the user lift the refusal of a local address, and then opens it.
func (a *attended) letOpen(address string) string {
	a.t.Helper()
	open := fmt.Sprintf(`{"url": %q}`, address)
	if text, failed := a.try(a.yes, "browser_navigate", open); !failed || !strings.Contains(text, "private address") {
		a.t.Fatalf("with default settings a local address gave: %s", text)
	}
	a.pressActivityLink()
	var text string
	xtest.Eventually(a.t, "the address", func() bool {
		var failed bool
		text, failed = a.try(a.yes, "browser_navigate", open)
		return !failed
	})
	return text
}

// ownFile writes a file that is alone in the user's home folder.
func ownFile(s *seat, name, text string) string {
	home := s.t.TempDir()
	s.env = append(s.env, "HOME="+home)
	must(s.t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
	return filepath.Join(home, name)
}

func TestUserLetsALocalSiteOpenAndChoosesAFileWithNoSetting(t *testing.T) {
	s, site := newSeat(t), newWriteSite(t)
	folder := site.add(`<input type=file aria-label=Next onchange="files[0].text().then((text) => post('x', text))">`)
	file := ownFile(s, "totals é.txt", "1843")
	a := attend(s)
	page := a.letOpen("http://" + site.host + folder + "/page")
	upload := fmt.Sprintf(`{"ref": %q, "paths": [%q]}`, a.client.pick(page, `"Next" \[(ref_\d+)\]`), file)
	if text, failed := a.try(a.chooseTheFile, "browser_file_upload", upload); failed {
		t.Fatal(text)
	}
	xtest.Eventually(t, "the file", func() bool { return slices.Equal(site.received(folder), []string{"POST x 1843"}) })
	// The pick was the permission for that call alone.
	if _, failed := a.try(a.no, "browser_file_upload", upload); !failed || !strings.HasPrefix(a.cards[len(a.cards)-1], "declined: Upload a file that you choose") {
		t.Errorf("the cards were %q", a.cards)
	}
}

func TestPlaceThatIsUntickedAsksAndSettingsCountFromTheNextCall(t *testing.T) {
	s, site := newSeat(t), newWriteSite(t)
	folder := site.add(onClick(`fetch('x')`))
	s.write("config.yaml", browserSettings(t, "", site.host))
	a := attend(s)
	untick := func() {
		area := s.desk.Await("Chaperone").Area
		s.user.Click(image.Pt(area.Max.X-300, area.Max.Y-230))
		s.pressPrimary() // A key could overtake the click.
	}
	if text, _ := a.try(untick, "propose_plan", fmt.Sprintf(`{"goal": "Look", "steps": ["Go on"], "sites": [%q]}`, site.host)); !strings.Contains(text, "No place was granted") {
		t.Fatal(text)
	}
	page := a.do("browser_navigate", `{"url": "http://`+site.host+folder+`/page"}`)
	click, before := fmt.Sprintf(`{"ref": %q}`, a.client.pick(page, `"Next" \[(ref_\d+)\]`)), len(a.cards)
	if a.do("browser_left_click", click); len(a.cards) != before+1 {
		t.Fatalf("the cards were %q", a.cards)
	}

	area := s.desk.Await("Chaperone").Area
	showsRun := func() bool {
		_, stop := lowestPatch(s.desk.Screenshot(), area, danger)
		return stop
	}
	s.user.Click(image.Pt(area.Max.X-314, area.Min.Y+28))
	xtest.Eventually(t, "the settings", func() bool { return !showsRun() })
	s.button(false, primary)
	s.user.Click(area.Min.Add(image.Pt(500, 200))) // "It may work without asking"
	s.user.Press("Down Down Return")
	s.pressPrimary()
	xtest.Eventually(t, "the run", showsRun)
	if a.do("browser_left_click", click); len(a.cards) != before+1 || len(site.received(folder)) != 2 {
		t.Errorf("the cards were %q, and the server got %q", a.cards, site.received(folder))
	}
}
