//go:build soak

package e2e

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"syscall"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

func TestFaultWhileAWriteIsHeldSendsNothingAndSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		signal syscall.Signal
		answer func(*attended)
	}{
		"the browser dies, and the user says yes": {syscall.SIGKILL, (*attended).yes},
		"the browser hangs, and the user says no": {syscall.SIGSTOP, (*attended).no},
	} {
		t.Run(name, func(t *testing.T) {
			s, site := newSeat(t), newWriteSite(t)
			s.write("config.yaml", browserSettings(t, "", site.host))
			a := attend(s)
			p := &planner{client: a.client, program: s.program, site: site}
			a.do("propose_plan", fmt.Sprintf(`{"goal": "Look", "steps": ["Go on"], "sites": [%q]}`, site.host))
			folder, tool, args := p.open(writePage{html: onClick(`post('x', 'n=1')`)})
			done := p.begin(tool, args)
			xtest.Eventually(t, "the card", a.isAsking)
			s.signalBrowser(a.client, c.signal)
			c.answer(a)
			xtest.Eventually(t, "the card's end", func() bool { return !a.isAsking() })
			s.signalBrowser(a.client, syscall.SIGCONT)
			if result := <-done; !result.IsError || strings.Contains(textOf(result), "\nSent: ") {
				t.Errorf("the result is %s", textOf(result))
			}
			// The plan still stands, and the next write has a card of its own.
			next, tool, args := p.open(writePage{html: onClick(`post('x', 'n=2')`)})
			before := len(a.cards)
			a.do(tool, args)
			xtest.Eventually(t, "the next write", func() bool { return slices.Equal(site.received(next), []string{"POST x n=2"}) })
			must(t, a.client.session.Close())
			if got := site.received(folder); len(got) > 0 || len(a.cards) != before+1 {
				t.Errorf("the server got %q, and the cards were %q", got, a.cards)
			}
			s.wantWholeRecord()
			if receipt := fmt.Sprint(s.lastRun().Receipt); !strings.Contains(receipt, "Not sent") && !strings.Contains(receipt, "may not have arrived") {
				t.Errorf("the receipt is %s", receipt)
			}
		})
	}
}

func TestFaultWhileAPlanIsOpenAndMarksAreShownLeavesNothing(t *testing.T) {
	for name, fault := range map[string]func(*attended, *xtest.Form){
		"kill -9":           func(a *attended, _ *xtest.Form) { must(a.t, a.client.cmd.Process.Kill()) },
		"the client leaves": func(a *attended, _ *xtest.Form) { must(a.t, a.client.cmd.Process.Signal(syscall.SIGTERM)) },
		"the application hangs": func(a *attended, form *xtest.Form) {
			must(a.t, form.Process.Signal(syscall.SIGSTOP))
			before := len(a.entries(agent.EntryResult))
			a.yes()
			if result := a.await(agent.EntryResult, before+1).Result; !result.IsError {
				a.t.Errorf("the result is %s", result.Text)
			}
			must(a.t, form.Process.Signal(syscall.SIGCONT))
			must(a.t, a.client.session.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			desk := xtest.Start(t, 1280, 800)
			_, isOn := desk.OneSession()
			form := desk.Form("Order", "Name")
			s := seatAt(t, desk)
			a := &attended{seat: s, client: dial(t, s.server("--on", "host", "--host-consent"))}
			edge := image.Pt(1, 700)
			bare := desk.Screenshot().At(edge.X, edge.Y)
			a.do("propose_plan", `{"goal": "Order", "steps": ["Fill it in"], "apps": ["Order Form"]}`)
			window := a.do("computer_read_window", `{}`)
			a.do("computer_type", fmt.Sprintf(`{"ref": %q, "text": "Ada"}`, a.client.pick(window, `"Name" \[(ref_\d+)`)))
			a.client.begin("computer_left_click", fmt.Sprintf(`{"ref": %q}`, a.client.pick(window, `"Pay" \[(ref_\d+)`)))
			xtest.Eventually(t, "the card", a.isAsking)
			if desk.Screenshot().At(edge.X, edge.Y) == bare || !isOn() || len(a.cards) != 1 {
				t.Fatalf("there is no border, accessibility is off, or the cards were %q", a.cards)
			}
			fault(a, form)
			xtest.Eventually(t, "the marks, the panel and the service to go", func() bool {
				return desk.Screenshot().At(edge.X, edge.Y) == bare && len(desk.Windows()) == 1 && !isOn()
			})
			if a.wantNothingHeld(); len(form.Clicked()) > 0 {
				t.Errorf("the application got %q", form.Clicked())
			}
		})
	}
}
