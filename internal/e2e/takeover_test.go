package e2e

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"chaperone/agent"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

// signInSites are a shop and the other host that signs its customers in. The
// shop's link is green, the form has the canary colour, and the account is cyan.
func signInSites(t *testing.T) (shop, provider string) {
	const whole = "position: fixed; inset: 0; width: 100%; border: 0; outline: 0; background: "
	pages := http.NewServeMux()
	pages.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err == nil {
			fmt.Fprintf(w, `<body style="background: #0ff">Signed in as Ada`)
		} else {
			fmt.Fprintf(w, `<a href="http://%s/form" style="%s #0f0">Sign in</a>`, provider, whole)
		}
	})
	pages.HandleFunc("GET /form", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<body><form method="post"><input name="user" style="%s #f0f" oninput="console.log(value)"><input name="password" type="password">
			<button>Go</button></form>`, whole)
	})
	pages.HandleFunc("POST /form", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("user") != "Ada" || r.FormValue("password") != canary {
			t.Errorf("the form sent %q", r.Form)
		}
		http.Redirect(w, r, "http://"+shop+"/back?code="+canary, http.StatusSeeOther)
	})
	pages.HandleFunc("GET /back", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "1"})
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	first, second := httptest.NewUnstartedServer(pages), httptest.NewUnstartedServer(pages)
	shop, provider = first.Listener.Addr().String(), strings.Replace(second.Listener.Addr().String(), "127.0.0.1", "localhost", 1)
	for _, server := range []*httptest.Server{first, second} {
		server.Start()
		t.Cleanup(server.Close)
	}
	return shop, provider
}

// inLiveView waits until the main window's picture is mostly of one colour, and returns its middle.
func (s *seat) inLiveView(c color.RGBA) image.Point {
	s.t.Helper()
	window, _ := s.desk.Find("Chaperone")
	middle := window.Area.Min.Add(image.Pt(400, 350))
	xtest.Eventually(s.t, fmt.Sprint("the live view shows ", c), func() bool { return near(c, 20)(s.desk.Screenshot().At(middle.X, middle.Y)) })
	return middle
}

// awaitControls waits for the Hand back button, which is as wide as its card.
func (s *seat) awaitControls() (handBack image.Point) {
	s.t.Helper()
	xtest.Eventually(s.t, "Hand back", func() bool {
		_, handBack = s.button(!s.wide, primary)
		return primary(s.desk.Screenshot().At(handBack.X+250, handBack.Y))
	})
	return handBack
}

func TestSignInAcrossTwoHostsByTakeOver(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	shop, provider := signInSites(t)
	look := api.Browser("screenshot", "{}")
	server := api.New(t,
		does(api.Browser("navigate", `{"url": "http://`+shop+`/"}`), look),
		does(api.Tool("ask_user", `{"question": "Please sign in.", "take_over": true}`)),
		does(look, api.Browser("read_console", "{}"), api.Browser("read_network", "{}"), api.Browser("get_page_text", "{}")),
		api.Reply{Text: "You are signed in."})
	s.useModel(server.URL + "\n" + browserSettings(t, "", shop, provider))
	s.start("run", "sign in")
	s.approve()
	s.approve()

	handBack := s.awaitControls()
	s.user.Click(s.inLiveView(color.RGBA{G: 255}))
	s.user.Click(s.inLiveView(magenta))
	s.user.Type("Adx")
	s.user.Press("BackSpace a Tab")
	s.user.Type(canary)
	s.user.Press("Return")
	s.inLiveView(color.RGBA{G: 255, B: 255})
	if entries := s.entries(""); entries[len(entries)-1].Kind != agent.EntryTakeOver || len(server.Requests()) != 2 {
		t.Errorf("the run went on meanwhile")
	}
	s.user.Click(handBack)
	s.wantExit(0)

	wantIn(t, s.await(agent.EntryResult, 7).Result.Text, "Signed in as Ada")
	s.wantNoLeak(server.Requests(), nil)
}

func TestSeparateDesktopIsWorkedThroughTheLiveView(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	s.start("run", "--on", "virtual", "--script", s.write("script.json", `{"turns": [
		{"calls": [{"tool": "ask_user", "args": {"question": "Open the menu.", "take_over": true}}]},
		{"calls": [{"tool": "computer_screenshot"}]}, {"say": "Done."}]}`))
	s.approve()
	s.awaitControls()
	window, _ := s.desk.Find("Chaperone")
	at := window.Area.Min.Add(image.Pt(300, 300))
	beside := func() color.Color { return s.desk.Screenshot().At(at.X+30, at.Y+8) }
	xtest.Eventually(t, "the live view", func() bool { return !ground(beside()) })
	empty := beside()
	s.user.Move(at)
	s.user.HoldButton(3)()
	xtest.Eventually(t, "the desktop's menu", func() bool { return beside() != empty })
	s.user.Press("ctrl+super+F7")
	s.wantExit(0)
	s.await(agent.EntryHandBack, 1)
}
