package browser_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"chaperone/agent/tool"
)

func TestTypedTextArrivesExactly(t *testing.T) {
	r := newRig(t)
	r.open(`<textarea id=t aria-label=Notes>Before </textarea><input aria-label=Keys onkeydown="tell(event.key, event.code, event.keyCode, event.shiftKey)">`)
	text := "Čeněk Řezáč 日本語 👩‍🚀 <&>!\n" + strings.Repeat("long ", 600) + "\nend"
	c := r.inspect("type", "ref", r.ref("Notes"), "text", text)
	equal(t, "the Target", [3]string{c.Name, c.Text, string(c.Effect)}, [3]string{"Notes", text, ""})
	c.approve()
	r.value("tell(t.value)")
	r.wantHeard("Before " + text)

	c = r.inspect("type", "ref", r.ref("Keys"), "text", "A?1")
	equal(t, "Action", c.Action, "Type 'A?1' into textbox 'Keys'")
	c.approve()
	r.wantHeard("A KeyA 65 true", "? Slash 191 true", "1 Digit1 49 false")
	r.has(r.refused("type", "text", "a\x1b"), "control character")
}

func TestChordsEditTextAndPasteIsAnnounced(t *testing.T) {
	r := newRig(t)
	r.open(`<input aria-label=Name value=old autofocus>`)
	r.do("type", "ref", r.ref("Name"), "text", "er")
	r.has(r.do("key", "text", "ctrl+a shift+a b c Left BackSpace").Text, `value="Ac"`)
	r.has(r.do("key", "text", "x", "repeat", 3).Text, `value="Axxxc"`)
	for _, paste := range []string{"ctrl+v", "Home cmd+shift+V", "shift+Insert"} {
		r.has(strings.Join(r.inspect("key", "text", paste).Warnings, " "), "pastes the clipboard")
		equal(t, paste+" pastes", r.inspect("key", "text", paste).Pastes, true)
	}
	r.has(r.refused("key", "text", "Entre"), "unknown key")
}

const order = `<form action="OTHER/sent"><input aria-label=User name=u><input type=password aria-label=Pass name=p>
	<button type=button onclick="tell('erased')">Erase</button><button>Buy now</button></form><a href=sent?link>Terms</a><textarea aria-label=Notes></textarea>`

func TestEnterIsMeasuredByWhatItWouldDo(t *testing.T) {
	r := newRig(t)
	r.open(order)
	focus := func(selector string) { r.value("document.querySelector('" + selector + "').focus()") }
	summary := func(c card) [4]string { return [4]string{c.Name, string(c.Effect), c.Submit, c.Destination} }

	focus("[name=p]")
	equal(t, "Enter in a field", summary(r.inspect("key", "text", "Return")), [4]string{"Pass", "submit", "Buy now", r.otherURL("sent")})
	equal(t, "Password", r.inspect("key", "text", "a").Password, true)
	focus("button")
	equal(t, "Space on a button", r.inspect("key", "text", "space").Action, "Press Space on button 'Erase'")
	focus("a")
	equal(t, "Enter on a link", summary(r.inspect("key", "text", "enter")), [4]string{"Terms", "link", "", r.url("sent?link")})
	focus("textarea")
	equal(t, "Enter in a text area", summary(r.inspect("type", "text", "a\nb")), [4]string{"Notes"})

	c := r.inspect("type", "ref", r.ref("User"), "text", "ada\n")
	equal(t, "a newline", summary(c), [4]string{"User", "submit", "Buy now", r.otherURL("sent")})
	r.has(c.approve().Text, "Received")
	r.wantHeard("sent p=&u=ada")
}

func TestKeysAfterATabDoNotPassUnderTheFirstElementsName(t *testing.T) {
	r := newRig(t)
	r.open(order)
	r.click("User")
	c := r.inspect("key", "text", "Tab Tab Enter")
	equal(t, "the Target", [2]string{c.Name, c.Submit}, [2]string{"", "Erase"})

	equal(t, "the Name for an access key", r.inspect("key", "text", "alt+s").Name, "")

	c = r.inspect("type", "text", "ada\tl0velace\n")
	equal(t, "the Target", [3]string{c.Name, string(c.Effect), c.Submit}, [3]string{"", string(tool.SubmitForm), "Buy now"})
	equal(t, "Password", c.Password, true)
	r.lacks(c.Action+c.approve().Text, "l0velace")
	r.wantHeard("sent p=l0velace&u=ada")
}

func TestKeysStopBeforePressingWhatWasNotForeseen(t *testing.T) {
	r := newRig(t)
	r.open(`<button onkeydown="if (event.key == 'ArrowDown') d.focus()">Menu</button><button id=d onclick="tell('deleted')">Delete</button>`)
	r.click("Menu")
	r.has(r.refused("key", "text", "Down Enter"), "the focus is now on button 'Delete'")
	r.wantHeard()
}

func TestTypingFollowsTheFocusAlongCodeBoxesButNotToAPassword(t *testing.T) {
	r := newRig(t)
	r.open(`<div oninput="tell(event.target.value); event.target.nextElementSibling.focus()"><input aria-label=Code><input><input><input type=password></div>`)
	r.has(r.refused("type", "ref", r.ref("Code"), "text", "12345"), "part of the way")
	r.wantHeard("1", "2", "3")
}

func TestStopEndsKeysAtOnceAndLeavesNoneHeld(t *testing.T) {
	for name, args := range map[string][]any{
		"hold_key": {"text", "ctrl+shift", "duration", 100},
		"type":     {"text", strings.Repeat("a", 190)},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOn(t, web.shared)
			ctx, cancel := context.WithCancel(t.Context())
			r.handle("stop", func(http.ResponseWriter, *http.Request) { cancel() })
			r.open(`<input aria-label=Field><script>var downs = 0, ups = 0; onkeyup = () => ups++
				onkeydown = () => { if (++downs == 2) { const x = new XMLHttpRequest; x.open('GET', 'stop', false); x.send() } }</script>`)
			r.click("Field")
			c, start := r.inspect(name, args...), time.Now()
			if _, err := r.set.Act(ctx, c.call, c.Target, nil); !errors.Is(err, context.Canceled) || time.Since(start) > silenceLimit {
				t.Errorf("it ended with %v after %v", err, time.Since(start))
			}
			r.eventually("both keys are up", func() bool { return r.value("downs + ' ' + ups") == "2 2" })
		})
	}
}

func TestHoldKeyKeepsTheKeyDown(t *testing.T) {
	r := newRig(t)
	r.open(`<script>let since; onkeydown = (e) => since = e.timeStamp; onkeyup = (e) => tell(e.key, e.timeStamp - since > 190)</script>`)
	r.has(r.do("hold_key", "text", "Right", "duration", 0.2).Text, "Held Right for 0.2 seconds on the page.")
	r.wantHeard("ArrowRight true")
}
