package e2e

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"chaperone/agent"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

func TestFaultModelFailuresOfferRetryAndKeepTheRun(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	forAnHour := api.RateLimited
	forAnHour.RetryAfter = "3600"
	server := api.New(t,
		does(nativeLook, nativeClick(probe.Centre())),
		api.Reply{Fault: forAnHour}, api.Reply{Fault: api.NoCredit}, api.Reply{Fault: api.KeyRefused},
		api.Reply{Text: "Half a sent", Fault: api.Fault{MidStream: true, Cut: true}},
		api.Reply{Text: "Made it."})
	var down atomic.Bool
	s.useModel(switchable(t, server.URL, &down))
	s.start("run", "--on", "host", "--host-consent", "click it")
	approve, _ := s.card()
	down.Store(true)
	s.user.Click(approve)

	for i, want := range []string{"reach", "limit", "credit", "key", "connection"} {
		if note := s.await(agent.EntryNote, i+1); !strings.Contains(note.Text, want) || strings.ContainsAny(note.Text, "{}") {
			t.Errorf("failure %d reads %q, want plain words with %q", i+1, note.Text, want)
		}
		down.Store(false)
		// These cards all show the same step count, so a click may come too early.
		xtest.Eventually(t, "Retry is taken", func() bool {
			panel, _ := s.desk.Find("Chaperone")
			retry, armed := lowestPatch(s.desk.Screenshot(), panel.Area, primary)
			taken := len(s.entries(agent.EntryAnswer)) > i+1
			if armed && !taken {
				s.user.Click(retry)
			}
			return taken
		})
		s.wantAnswer(i+2, agent.AskRetry, agent.Yes)
	}
	s.wantExit(0)
	s.wantSaid(&s.stdout, "Made it.")
	s.wantWholeRecord()
	last := server.Requests()[5]
	if len(last.Messages) != 3 || len(last.Images()) != 1 || len(probe.Presses()) != 1 || len(server.Rejections()) > 0 {
		t.Errorf("after the retries: messages %+v, presses %+v, rejections %q", last.Messages, probe.Presses(), server.Rejections())
	}
}

func TestFaultCutStreamFailsARunThatHasNobodyToAsk(t *testing.T) {
	t.Parallel()
	cut := api.Reply{Text: "Half a sent", Fault: api.Fault{MidStream: true, Cut: true}}
	p := newProgram(t, nil)
	p.useModel(api.New(t, does(nativeLook), cut).URL)
	p.start("run", "--on", "virtual", "--confirm", "off", "anything")
	p.wantExit(1)
	p.wantSaid(&p.stderr, "connection")
	p.wantWholeRecord()
}

// switchable stands in front of a server, and drops every connection while it is down.
func switchable(t *testing.T, server string, down *atomic.Bool) string {
	target, err := url.Parse(server)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		// The first byte of an answer closes the request's body, which the proxy may still be reading.
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func TestUnattendedRunFailsWithTheModelsProblem(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	p := newProgram(t, nil)
	p.useModel("http://" + listener.Addr().String())
	p.start("run", "--on", "virtual", "--confirm", "off", "anything")
	p.wantExit(1)
	p.wantSaid(&p.stderr, "127.0.0.1")
	if end := p.await(agent.EntryEnd, 1); end.Fate != agent.Failed {
		t.Errorf("the record ends with %+v", end)
	}
}

func TestRateLimitIsWaitedOutUntilStop(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	brief, long := api.RateLimited, api.RateLimited
	brief.RetryAfter, long.RetryAfter = "3", "300"
	server := api.New(t, api.Reply{Fault: brief}, api.Reply{Fault: long})
	s.useModel(server.URL)
	s.start("run", "anything")
	wantIn(t, s.await(agent.EntryNote, 2).Text, long.Message, "Trying again in 5m")
	s.pressStop()
	if s.wantExit(3); len(server.Requests()) != 2 {
		t.Errorf("the server got %d requests", len(server.Requests()))
	}
}
