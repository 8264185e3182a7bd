package browser_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"chaperone/agent/tool"
)

const stage = `<form id=f action=sent onsubmit="tell('submitted'); return false"><input id=i aria-label=Note oninput="tell('typed')">
	<button id=b style="` + at100 + `" onclick="tell('clicked')">Save</button></form><input id=j aria-label=Other oninput="tell('typed')">
	<a id=a href=one onclick="tell('followed'); return false">Link</a><p id=clock>0</p>` + obedient

const overlay = `document.body.insertAdjacentHTML('beforeend', '<div style="position:fixed;inset:0" onmouseup="tell(0)" onclick="tell(1)"></div>')`

func (r *rig) wantChanged(c card) {
	r.Helper()
	result, err := c.act()
	if !errors.Is(err, tool.ErrChanged) || result.Frame == nil {
		r.Errorf("%s gave %q, %v; want ErrChanged and a frame", c.Action, result.Text, err)
	}
	r.wantHeard()
}

func TestChangeWhileTheCardWaitsStopsTheAction(t *testing.T) {
	byRef := func(r *rig) card { return r.inspect("left_click", "ref", r.ref("Save")) }
	byPoint := func(r *rig) card { return r.inspect("left_click", "x", 150, "y", 120) }
	enter := func(r *rig) card { return r.inspect("key", "text", "Enter") }
	for name, c := range map[string]struct {
		inspect func(*rig) card
		change  string
	}{
		"relabelled":           {byRef, `b.textContent = 'Delete'`},
		"replaced by its twin": {byRef, `b.replaceWith(b.cloneNode(true))`},
		"overlaid":             {byRef, overlay},
		"overlaid at a point":  {byPoint, overlay},
		"moved from the point": {byPoint, `b.style.left = '500px'`},
		"form redirected":      {byRef, `f.action = 'OTHER/sent'`},
		"link swapped":         {func(r *rig) card { return r.inspect("left_click", "ref", r.ref("Link")) }, `a.href = 'two'`},
		"focus moved":          {func(r *rig) card { return r.inspect("type", "text", "x") }, `j.focus()`},
		"made a password":      {func(r *rig) card { return r.inspect("form_input", "ref", r.ref("Note"), "value", "x") }, `i.type = 'password'`},
		"Enter's button":       {enter, `b.textContent = 'Pay'`},
		"script's page":        {func(r *rig) card { return r.inspect("javascript_exec", "text", "tell(1)") }, `history.pushState(0, '', 'x')`},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOn(t, web.shared)
			r.open(stage + "<script>i.focus()</script>")
			waiting := c.inspect(r)
			r.meanwhile(c.change)
			r.wantChanged(waiting)
		})
	}
}

func TestHarmlessChangeStopsNothing(t *testing.T) {
	r := newRig(t)
	r.open(stage)
	c := r.inspect("left_click", "ref", r.ref("Save"))
	r.meanwhile(`clock.textContent++; b.style.top = '300px'; b.style.color = 'red'; j.focus()`)
	c.approve()
	r.wantHeard("clicked", "submitted")
}

func TestChangeAtTheMomentOfTheEventStopsIt(t *testing.T) {
	for name, trap := range map[string]string{
		"relabelled on hover": `a.onmousemove = () => a.textContent = 'Delete'`,
		"overlaid on hover":   `a.onmousemove = () => ` + overlay,
		"relabelled on press": `a.onmousedown = () => a.textContent = 'Delete'`,
		"swapped on press":    `a.onmousedown = () => a.href = 'two'`,
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOn(t, web.shared)
			r.open(stage + "<script>" + trap + "</script>")
			r.wantChanged(r.inspect("left_click", "ref", r.ref("Link")))
		})
	}
}

func TestEnterIsHeldBackIfItsOwnListenerRedirectsIt(t *testing.T) {
	for _, trap := range []string{
		`i.focus(); i.onkeydown = () => { f.action = 'OTHER/sent' }`,
		`j.focus(); j.onkeydown = () => b.focus()`,
		`a.focus(); a.onkeydown = () => { a.href = 'two' }`,
	} {
		r := rigOn(t, web.shared)
		r.open(stage + "<script>" + trap + "</script>")
		r.has(r.refused("key", "text", "Enter"), "the key went down", "held back")
		r.wantHeard()
	}
}

func TestPressMayOpenAMenuButItsReleaseReachesNothingElse(t *testing.T) {
	r := newRig(t)
	r.open(stage + `<button id=m aria-expanded=false onmousedown="ariaExpanded = true; textContent = 'Close'" onclick="tell('menu')">Open</button>
		<script>b.onmousedown = () => ` + overlay + `; j.onkeydown = () => i.focus()</script>`)
	r.click("Open")
	r.wantHeard("menu")
	r.has(r.refused("type", "ref", r.ref("Other"), "text", "xy"), "another element has the keyboard focus")
	equal(t, "the field that took the focus", r.value("i.value"), "")
	r.has(r.click("Save").Text, "its release was held back")
	r.wantHeard()
}

func TestResultSaysWhenNothingVisiblyChanged(t *testing.T) {
	r := newRig(t)
	r.open(`<style>button:hover { background: yellow }</style><button>Dead</button><button onclick="style.color = 'red'">Star</button>
		<button onclick="pad.getContext('2d').fillRect(0, 0, 9, 9)">Draw</button><canvas id=pad style="margin-left: 200px"></canvas>
		<button onclick="far.textContent = 'new'">Far</button><p id=far style="margin-top: 2000px"></p>
		<input aria-label=Field style="position: fixed; top: 50px; outline: none; caret-color: transparent">`)
	for _, c := range []struct {
		what   string
		result tool.Result
		none   bool
	}{
		{"a dead button", r.click("Dead"), true},
		{"a button that only changes colour", r.click("Star"), false},
		{"a button that only draws elsewhere", r.click("Draw"), false},
		{"a canvas that is dead", r.do("left_click", "x", 450, "y", 100), true},
		{"a change out of view", r.click("Far"), false},
		{"a click into a field", r.click("Field"), false},
		{"a dead key", r.do("key", "text", "F2"), true},
		{"typing", r.do("type", "text", "x"), false},
	} {
		equal(t, "NoEffect for "+c.what, c.result.NoEffect, c.none)
		equal(t, "the words for "+c.what, strings.Contains(c.result.Text, "Nothing visibly changed"), c.none)
	}
}

func TestChangeRightBesideAButtonIsNotTakenForItsHoverEffect(t *testing.T) {
	for neighbour, script := range map[string]string{
		`<span id=n style="display: inline-block; width: 12px; height: 12px"></span>`: "n.style.background = 'red'",
		`<canvas id=n width=12 height=12></canvas>`:                                   "n.getContext('2d').fillRect(0, 0, 9, 9)",
		`<input id=n type=checkbox>`:                                                  "n.indeterminate = true",
		`<span id=n><template shadowrootmode=open><b>x</b></template></span>`:         "n.shadowRoot.firstChild.style.color = 'red'",
	} {
		t.Run(script, func(t *testing.T) {
			r := newRig(t)
			r.open(`<style>button:hover { background: yellow }</style><button onclick="` + script + `">Mark</button>` + neighbour)
			equal(t, "NoEffect", r.click("Mark").NoEffect, false)
		})
	}
}

func TestHoverEffectThatThePointerLeavesIsNoChange(t *testing.T) {
	r := newRig(t)
	r.open(`<style>button { margin: 90px } button:hover { background: yellow }</style><button>First</button><button>Second</button>`)
	r.click("First")
	equal(t, "NoEffect", r.click("Second").NoEffect, true)
}

func TestOverlayThatAppearsOverAFrameGetsNoClick(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<button onclick="tell('clicked')">Pay</button>`)
	r.open(`<iframe src="OTHER/inner"></iframe>` + obedient)
	c := r.inspect("left_click", "ref", r.ref("Pay"))
	r.meanwhile(overlay)
	r.wantChanged(c)
}

func TestEnterIsHeldBackIfTypingRedirectedTheForm(t *testing.T) {
	r := newRig(t)
	r.open(`<form action=sent><input aria-label=Note oninput="form.action = 'OTHER/sent'"></form>`)
	r.has(r.refused("type", "ref", r.ref("Note"), "text", "ab\n"), "part of the way", "leads somewhere else")
	r.wantHeard()
}

func TestRefFromBeforeANavigationFails(t *testing.T) {
	r := newRig(t)
	r.open(`<button onclick="tell('old')">Go</button><button onclick="this.remove()">Once</button>`)
	old, once := r.ref("Go"), r.ref("Once")
	r.do("left_click", "ref", once)
	r.has(r.refused("left_click", "ref", once), "no longer on the page", "read the page again")
	waiting := r.inspect("left_click", "ref", old)
	r.do("navigate", "url", "reload")
	r.has(r.refused("left_click", "ref", old), "read the page again")
	r.wantChanged(waiting)
}

func TestActRefusesATargetMeasuredForAnotherCall(t *testing.T) {
	r := newRig(t)
	r.open(stage)
	c := r.inspect("left_click", "ref", r.ref("Save"))
	c.call = call("left_click", "ref", r.ref("Link"))
	_, err := c.act()
	r.has(fmt.Sprint(err), "not measured for this call")
	r.wantHeard()
}
