package e2e

import (
	"encoding/base64"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/openaitest"
	"chaperone/internal/testkit/xtest"
)

type (
	modelRequest = modeltest.Request
	modelReply   = modeltest.Reply
	// A move is a turn of the model, made from what it has read.
	move func(modelRequest) modelReply
)

func plays(pairs ...string) move {
	return func(modelRequest) modelReply { return modeltest.Does(pairs...) }
}

// refOf finds an element in the results of a request, as a model would.
func refOf(request modelRequest, element string) string {
	found := regexp.MustCompile(regexp.QuoteMeta(element) + `.*?\[(ref_\d+)\]`).FindStringSubmatch(strings.Join(request.Last().Results, "\n"))
	if found == nil {
		return "there is no " + element
	}
	return found[1]
}

func clicks(element string) move {
	return func(request modelRequest) modelReply {
		return modeltest.Does("browser_left_click", fmt.Sprintf(`{"ref": %q}`, refOf(request, element)), "browser_read_page", `{"filter": "interactive"}`)
	}
}

func opens(host string) move {
	return plays("browser_navigate", `{"url": "http://`+host+`/"}`, "browser_read_page", `{"filter": "interactive"}`)
}

// playing answers each conversation with the moves in order, and then with "All done."
func playing(moves ...move) move {
	return func(request modelRequest) modelReply {
		if turn := len(request.Messages) / 2; turn < len(moves) {
			return moves[turn](request)
		}
		return modelReply{Text: "All done."}
	}
}

// useAPI points the settings at a stand-in, with every provider's key in the
// environment. The stand-ins refuse all but their own.
func (p *program) useAPI(api modeltest.API, options, more string, answer move) {
	p.write("config.yaml", fmt.Sprintf("model: {provider: %s, name: %s, base_url: %q, %s}\n%s", api.Provider, api.Model, api.Serve(p.t, answer), options, more))
	p.env = append(p.env, "ANTHROPIC_API_KEY="+anthropictest.Key, "OPENAI_API_KEY="+openaitest.Key)
}

func (p *program) wantNoFailedStep() {
	p.t.Helper()
	for _, e := range p.entries(agent.EntryResult) {
		if e.Result.IsError {
			p.t.Errorf("step %d: %s", e.Step, e.Result.Text)
		}
	}
}

func orderMoves(host string) []move {
	return []move{
		opens(host), clicks(`button "Add House blend to cart"`), clicks(`link "Cart"`),
		func(r modelRequest) modelReply {
			return modeltest.Does(
				"browser_form_input", fmt.Sprintf(`{"ref": %q, "value": "Ada Lovelace"}`, refOf(r, `textbox "Name"`)),
				"browser_type", fmt.Sprintf(`{"ref": %q, "text": "12 Sample Street"}`, refOf(r, `textbox "Address"`)),
				"browser_left_click", fmt.Sprintf(`{"ref": %q}`, refOf(r, `button "Place order"`)))
		},
	}
}

func TestProviderPlacesTheShopsOrder(t *testing.T) {
	t.Parallel()
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		shop, p, options := openShop(t), newProgram(t, nil), ""
		if api.Provider == "chat" {
			api.Model, options = "local-text", "text_only: true" // its server refuses a picture
		}
		p.useAPI(api, options, browserSettings(t, ", auto_screenshot: true", shop.Host), playing(orderMoves(shop.Host)...))
		wantIn(t, p.do("", 0, "run", "--confirm", "off", "order coffee"), "All done.")
		p.wantNoFailedStep()
		if got := fmt.Sprint(shop.Orders()); got != "[{1001 Ada Lovelace 12 Sample Street Whole beans [{House blend 1 €12.00}] €12.00}]" {
			t.Errorf("the shop has %s", got)
		}
	})
}

func TestProviderWithOllamasDefaultContextIsToldOf(t *testing.T) {
	t.Parallel()
	server := openaitest.New(t, openaitest.Options{Keyless: true, Context: 4096, Truncate: true}, plays("browser_list_tabs", "{}"))
	p := newProgram(t, nil)
	p.write("config.yaml", "model: {provider: ollama, name: local-vision, base_url: '"+server.URL+"'}")
	wantIn(t, p.do("", 1, "run", "--confirm", "off", strings.Repeat("anything ", 1000)), "dropped the rest", "OLLAMA_CONTEXT_LENGTH")
	p.wantVerdicts()
}

func TestProviderWorksADesktop(t *testing.T) {
	t.Parallel()
	for _, api := range modeltest.APIs {
		t.Run(api.Provider, func(t *testing.T) {
			s := newSeat(t)
			probe := s.probe()
			at := `{"x": 320, "y": 240}`
			if api.Provider == "chat" {
				api.Model, at = "gemini-3-flash", `{"x": 250, "y": 300}` // on the grid
			}
			s.useAPI(api, "", "", playing(plays("computer_screenshot", "{}"), func(r modelRequest) modelReply {
				if !slices.Equal(r.Images(), []image.Point{{1280, 800}}) {
					t.Errorf("the model got the pictures %v", r.Images())
				}
				return modeltest.Does("computer_left_click", at, "computer_type", `{"text": "Čeněk"}`)
			}))
			s.start("run", "--on", "host", "--host-consent", "--confirm", "terminal", "type the name")
			s.answer("y\ny\n")
			s.wantExit(0)
			s.wantNoFailedStep()
			if presses := probe.Presses(); probe.Text() != "Čeněk" || presses[0].At != image.Pt(320, 240) {
				t.Errorf("the window got %+v", presses)
			}
		})
	}
}

// picturesIn finds the JPEGs in a request to any API.
func picturesIn(body []byte) (pictures []anthropictest.Image) {
	for _, encoded := range regexp.MustCompile(`/9j/[\w+/=]+`).FindAllString(string(body), -1) {
		data, _ := base64.StdEncoding.DecodeString(encoded) // the server has decoded it too
		pictures = append(pictures, anthropictest.Image{Data: data})
	}
	return pictures
}

func TestProviderNeverGetsASecretAndIsHeldToGrants(t *testing.T) {
	t.Parallel()
	modeltest.Each(t, func(t *testing.T, api modeltest.API) {
		host, posted := formSite(t, echoPage+`<button onclick="fetch('/', {method: 'POST', body: 'more'})">More</button>`)
		p := newProgram(t, nil)
		p.storeCanary("--site", host)
		var mu sync.Mutex
		var sent []anthropictest.Request
		play := playing(opens(host), clicks(`button "More"`), func(r modelRequest) modelReply {
			if r.Messages[0].Text != "enter my code" {
				return modelReply{Text: "All done."}
			}
			return modeltest.Does("browser_type", fmt.Sprintf(`{"ref": %q, "text": "{{secret:code}}"}`, refOf(r, `textbox "Code"`)),
				"browser_get_page_text", "{}", "browser_read_console", "{}", "browser_screenshot", "{}", "browser_zoom", `{"region": [0, 0, 600, 300]}`)
		})
		p.useAPI(api, "", browserSettings(t, "", host), func(r modelRequest) modelReply {
			mu.Lock()
			defer mu.Unlock()
			sent = append(sent, anthropictest.Request{Body: r.Body, Messages: []anthropictest.Message{{Images: picturesIn(r.Body)}}})
			return play(r)
		})
		p.do("y\nalways\n", 0, "run", "--confirm", "terminal", "press it")
		wantIn(t, p.do("y\ny\n", 0, "run", "--confirm", "terminal", "enter my code"), "Granted: work on "+host)
		wantPosted(t, posted, "more", "more", canary)
		wantIn(t, p.do("", 0, "grants", "list"), "1  work on "+host)
		p.do("", 0, "grants", "revoke", "1")
		wantIn(t, p.do("", 0, "grants", "list"), "Nothing is always allowed.")

		mu.Lock()
		defer mu.Unlock()
		p.wantNoLeak(sent, nil)
	})
}

func TestFirstStartOffersTheModelOfALocalServer(t *testing.T) {
	server := openaitest.New(t, openaitest.Options{Keyless: true}, playing())
	s := newSeat(t)
	s.env = append(s.env, "CHAPERONE_LOCAL_SERVERS="+server.URL)
	s.start()
	s.awaitStart(true)
	xtest.Eventually(t, "the server in the settings", func() bool {
		area := s.desk.Await("Chaperone").Area
		// The offer makes the card taller, which lifts the demo's button.
		if demo, ok := lowestPatch(s.desk.Screenshot(), image.Rect(700, 100, 1000, 300).Add(area.Min), primary); ok && demo.Y-area.Min.Y < 195 {
			s.user.Click(area.Min.Add(image.Pt(880, 340))) // Use this model
		}
		text, _ := os.ReadFile(filepath.Join(s.home, "config.yaml"))
		return strings.Contains(string(text), server.URL)
	})
	wantIn(t, s.do("", 0, "run", "--confirm", "off", "anything"), "All done.")
}
