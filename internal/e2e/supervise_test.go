package e2e

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

func does(calls ...api.Call) api.Reply {
	return api.Reply{Thinking: "Considering.", Text: "The next step.", Calls: calls}
}

func nativeClick(p image.Point) api.Call {
	return api.Computer("left_click", fmt.Sprintf(`{"coordinate": [%d, %d]}`, p.X, p.Y))
}

var nativeLook = api.Computer("screenshot", "{}")

func TestTaskTypedInTheWindowEndsUpInMousepadsFile(t *testing.T) {
	s := newSeat(t)
	const text = "Grüße 日本語"
	file := filepath.Join(t.TempDir(), "notes.txt")
	editor := s.desk.Place(s.desk.Mousepad(file), image.Rect(20, 40, 700, 500))
	server := api.New(t,
		does(nativeLook),
		does(nativeClick(editor.Centre()), api.Computer("type", `{"text": "`+text+`"}`)),
		does(api.Computer("key", `{"text": "ctrl+s"}`), nativeLook),
		api.Reply{Text: "Saved."})
	s.useModel(server.URL)
	s.start()

	s.enterTask("write a greeting")
	s.pressPrimary()
	s.approve() // the click and the typing
	s.approve()

	if end := s.await(agent.EntryEnd, 1); end.Fate != agent.Finished || end.Text != "Saved." {
		t.Fatalf("the run ended with %+v", end)
	}
	xtest.Eventually(t, "the file holds the text", func() bool {
		saved, _ := os.ReadFile(file)
		return string(saved) == text
	})
	s.wantAnswer(1, agent.AskConsent, agent.Yes)
	s.wantVerdicts("allowed by policy", "allowed by user", "allowed by user", "allowed by user", "allowed by policy")
	requests := server.Requests()
	if len(server.Rejections()) > 0 || requests[0].Last().Text != "write a greeting" {
		t.Errorf("rejections: %q, task: %q", server.Rejections(), requests[0].Last().Text)
	}
	sent := s.entries(agent.EntrySent)
	if len(sent) != 2 || len(requests[3].Images()) != 2 || !strings.Contains(server.URL, sent[0].To) {
		t.Fatalf("the record says %+v was sent, and the server got %d images", sent, len(requests[3].Images()))
	}
	frame, err := os.ReadFile(s.files(sent[0].Frames[0].ID + ".jpg")[0])
	if err != nil || string(frame) != string(requests[1].Images()[0].Data) {
		t.Errorf("the recorded frame is not the one that was sent: %v", err)
	}
}

func TestNothingArrivesBeforeConsentWhileACardWaitsOrAfterDeclineAndStop(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	click := nativeClick(probe.Centre())
	server := api.New(t, does(nativeLook, click, api.Computer("type", `{"text": "never"}`)), does(click))
	s.useModel(server.URL)
	s.user.Move(image.Pt(1270, 790))
	probe.Reset()
	s.start("run", "--on", "host", "click it")

	s.awaitConsent()
	s.user.Press("ctrl+super+F9") // the key approves cards, never a consent
	if len(server.Requests()) > 0 || len(s.files("*")) > 0 {
		t.Fatalf("before the consent: %d requests, files %q", len(server.Requests()), s.files("*"))
	}
	s.wantNothing(probe, "before the consent")
	s.pressPrimary()

	_, decline := s.card()
	s.wantNothing(probe, "while the card waited")
	s.user.Click(decline.Sub(image.Pt(0, 58)))
	panel, _ := s.desk.Find("Chaperone")
	xtest.Eventually(t, "the reason's field has the focus", func() bool { return s.desk.Focused().ID == panel.ID })
	s.user.Type("not there")
	s.user.Click(decline)

	s.card()
	s.wantNothing(probe, "after Decline")
	if results := server.Requests()[1].Last().Results; len(results) != 3 || !strings.Contains(results[1].Text, "not there") {
		t.Errorf("the model was told %+v", results)
	}
	s.pressStop()
	s.wantExit(3)
	s.wantNothing(probe, "after Stop")
	s.wantVerdicts("allowed by policy", "declined by user", "skipped by chaperone", "stopped by user")
}

func TestRefusedConsentSendsAndKeepsNothing(t *testing.T) {
	s := newSeat(t)
	server := api.New(t)
	s.useModel(server.URL)
	s.start("run", "--on", "host", "look")
	s.awaitConsent()
	s.user.Press("Tab Tab space") // Cancel comes after the preview
	s.wantExit(3)
	s.wantAnswer(1, agent.AskConsent, agent.No)
	if len(server.Requests()) > 0 || len(s.files("*.jpg")) > 0 {
		t.Errorf("%d requests, frames %q", len(server.Requests()), s.files("*.jpg"))
	}
}

func TestSilenceStopsTheRunAndNothingArrives(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	s.write("config.yaml", "approval: {timeout: 2s}")
	probe.Reset()
	s.onHost(clickAt(probe.Centre()))
	s.wantExit(3)
	s.wantNothing(probe, "after the timeout")
	s.wantVerdicts("stopped by timeout")
	s.wantSaid(&s.stderr, "no answer for 2 s")
}

func TestClosingThePanelStopsTheRun(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	probe.Reset()
	s.onHost(clickAt(probe.Centre()))
	s.card()
	panel, _ := s.desk.Find("Chaperone")
	s.desk.Conn.TellManager(panel.ID, "_NET_CLOSE_WINDOW")
	s.wantExit(3)
	s.wantNothing(probe, "after the window closed")
	s.wantVerdicts("stopped by user")
}

func TestContinueAfterStopAsksForConsentAgainAndKeepsTheConversation(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	server := api.New(t, does(nativeLook, nativeClick(probe.Centre())), api.Reply{Text: "Fine."})
	s.useModel(server.URL)
	s.start()
	s.enterTask("first task")
	s.pressPrimary()
	s.card()
	s.user.Press("ctrl+super+F12")
	s.await(agent.EntryEnd, 1)

	// The panel's pixels, Approve included, stay until the window beneath has painted again.
	var resume image.Point
	xtest.Eventually(t, "Continue, which stands above the activity", func() bool {
		window, at := s.button(false, primary)
		resume = at
		return window.Area.Max.Y-at.Y > window.Area.Dy()/5
	})
	s.user.Click(resume)
	s.awaitConsent()
	if len(server.Requests()) != 1 {
		t.Fatal("the model was asked before the new consent")
	}
	s.pressPrimary()
	s.wantAnswer(2, agent.AskConsent, agent.Yes)
	if end := s.await(agent.EntryEnd, 2); end.Text != "Fine." || len(server.Rejections()) > 0 {
		t.Fatalf("%+v, rejections %q", end, server.Rejections())
	}
	if request := server.Requests()[1]; request.Messages[0].Text != "first task" || len(request.Images()) != 1 {
		t.Errorf("the conversation was not kept: %+v", request.Messages)
	}
}
