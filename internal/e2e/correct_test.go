package e2e

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"chaperone/agent"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

// Where the card's other controls are, seen from Approve.
var (
	toGrant  = image.Pt(-190, -61)
	toAnswer = image.Pt(0, -64)
)

func TestDraggedMarkerAndEditedTextAreWhatRuns(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	host, posted := formSite(t, `<style>input { width: 45%; height: 600px }</style>
		<input aria-label="Left" oninput="fetch('/', {method: 'POST', body: 'left'})">
		<input aria-label="Right" oninput="if (value.length > 1) fetch('/', {method: 'POST', body: value})">`)
	s.write("config.yaml", browserSettings(t, "", host))
	s.start("run", "--script", s.browserScript(navigate(host), `"tool": "browser_left_click", "args": {"x": 300, "y": 400}`,
		`"tool": "browser_type", "args": {"text": "wrong"}`, `"tool": "browser_wait", "args": {"duration": 0.1}`))
	s.approve()

	s.card()
	window, _ := s.desk.Find("Chaperone")
	// Inside the field's outline, the two arrows are all that has the marker's colour.
	inside := image.Rect(60, 200, 330, 440).Add(window.Area.Min)
	x, y := centreOf(s.desk.Screenshot(), inside, near(color.RGBA{R: 0xff, G: 0x9f, B: 0x0a}, 20))
	s.drag(image.Pt(int(x), int(y)), image.Pt(int(x)+350, int(y)))
	if target := s.await(agent.EntryTarget, 3).Target; target.Action != "Click textbox 'Right'" {
		t.Fatalf("the corrected call is %q", target.Action)
	}
	s.answered = nil
	s.approve()

	approve, _ := s.card()
	links := boundsOf(s.desk.Screenshot(), image.Rectangle{Min: approve.Sub(image.Pt(150, 170)), Max: approve.Add(image.Pt(120, -60))}, linkColour)
	s.user.Click(image.Pt(links.Min.X+20, links.Min.Y+links.Dy()/2)) // Edit the text
	s.user.Press("ctrl+a o k Tab")
	s.user.Click(approve)
	s.wantExit(0)
	wantPosted(t, posted, "ok")
	wantIn(t, s.await(agent.EntryResult, 2).Result.Text, "The user corrected this call")
	wantIn(t, string(s.await(agent.EntryCorrection, 2).Call.Args), `"ok"`)
}

var linkColour = near(color.RGBA{R: 0xa6, G: 0xc2, B: 0xff}, 20)

// pressActivityLink clicks the last link in the activity.
func (s *seat) pressActivityLink() {
	s.t.Helper()
	window, _ := s.desk.Find("Chaperone")
	activity := image.Rectangle{Min: window.Area.Max.Sub(image.Pt(350, 170)), Max: window.Area.Max.Sub(image.Pt(30, 55))}
	var link image.Rectangle
	xtest.Eventually(s.t, "a link in the activity", func() bool {
		link = boundsOf(s.desk.Screenshot(), activity, linkColour)
		return !link.Empty()
	})
	s.user.Click(image.Pt(link.Min.X+20, link.Max.Y-4))
}

func TestGrantIsGivenOnTheCardAndRevokedInTheActivity(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	host, _ := formSite(t, `<button onclick="document.body.append('!')">More</button><button>Delete all</button>`)
	s.write("config.yaml", browserSettings(t, "", host))
	more := clickButton("More")
	s.start("run", "--script", s.browserScript(navigate(host), more, more, clickButton("Delete all"), more))
	s.approve()
	approve, _ := s.card()
	s.user.Click(approve.Add(toGrant))
	s.user.Click(approve)

	_, decline := s.card()
	s.pressActivityLink()
	s.user.Click(decline)
	_, decline = s.card()
	s.user.Click(decline)
	s.wantExit(0)
	s.wantVerdicts("allowed by user", "allowed by user", "allowed by grant", "declined by user", "declined by user")
	wantIn(t, s.do("", 0, "grants", "list"), "Nothing is always allowed.")
}

func TestUserAllowsARefusedSiteAnswersAQuestionAndAddsAnInstruction(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	host, _ := formSite(t, "<title>Off the list</title>")
	open := does(api.Browser("navigate", `{"url": "http://`+host+`/"}`))
	ask := does(api.Tool("ask_user", `{"question": "Which?"}`))
	server := api.New(t, open, ask, open, api.Reply{Text: "Done."})
	s.useModel(server.URL + "\n" + browserSettings(t, `, "allowed_urls": ["a.test"]`, host))
	s.start("run", "look")

	send, _ := s.card()
	s.pressActivityLink()
	window, _ := s.desk.Find("Chaperone")
	s.user.Click(window.Area.Max.Sub(image.Pt(100, 42)))
	s.user.Type("be quick")
	s.user.Press("Return")
	s.user.Click(send.Add(toAnswer))
	s.user.Type("blue")
	s.user.Press("Return")
	s.approve() // it is a private address
	s.wantExit(0)

	s.wantVerdicts("skipped by policy", "allowed by policy", "allowed by user")
	told := strings.ReplaceAll(string(server.Requests()[2].Body), `\n`, " ")
	wantIn(t, told, "The user says: blue", "I have allowed the site "+host, "The user adds: be quick")
}
