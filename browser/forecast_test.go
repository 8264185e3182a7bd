package browser_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"chaperone/agent/tool"
)

// play runs a turn as the agent does, and returns how many steps each card held.
func (r *rig) play(calls ...tool.Call) (cards []int) {
	r.Helper()
	var covered []tool.Forecast
	for i, c := range calls {
		target, err := r.set.Inspect(r.Context(), c)
		must(r, err)
		if len(covered) > 0 && covered[0].Fits(target) {
			covered = covered[1:]
		} else {
			covered = r.set.Forecast(r.Context(), target, calls[i+1:])
			cards = append(cards, 1+len(covered))
		}
		card{target, r, c}.approve()
	}
	return cards
}

func TestTenFieldsTakeOneCardOrTwoIfTheyOutgrowTheView(t *testing.T) {
	byValue := func(ref, text string) []tool.Call { return []tool.Call{call("form_input", "ref", ref, "value", text)} }
	byClick := func(ref, text string) []tool.Call {
		return []tool.Call{call("left_click", "ref", ref), call("type", "text", text)}
	}
	byTab := func(_, text string) []tool.Call {
		return []tool.Call{call("type", "text", text), call("key", "text", "Tab")}
	}
	for name, c := range map[string]struct {
		enter  func(ref, text string) []tool.Call
		height int
		cards  []int
	}{
		"form_input":     {byValue, 50, []int{10}},
		"click and type": {byClick, 50, []int{20}},
		"type and Tab":   {byTab, 100, []int{16, 4}},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigOn(t, web.shared)
			html := "<form action=sent>"
			for i := range 10 {
				html += fmt.Sprintf(`<div style="height:%dpx"><label>Field %d <input name=f%[2]d></label></div>`, c.height, i)
			}
			r.open(html + "<button>Go</button></form><script>document.forms[0].f0.focus()</script>")
			var calls []tool.Call
			var sent []string
			for i := range 10 {
				calls = append(calls, c.enter(r.ref(fmt.Sprint("Field ", i)), fmt.Sprint(i))...)
				sent = append(sent, fmt.Sprintf("f%d=%[1]d", i))
			}
			if cards := r.play(calls...); !slices.Equal(cards, c.cards) {
				t.Errorf("the cards held %v steps, want %v", cards, c.cards)
			}
			r.click("Go")
			r.wantHeard("sent " + strings.Join(sent, "&"))
		})
	}
}

func TestRunFollowsTabOverRadiosCheckboxesAndSelects(t *testing.T) {
	r := newRig(t)
	r.open(`<form action=sent><input name=a aria-label=A><input type=radio name=r value=1><input type=radio name=r value=2 checked>
		<input type=checkbox name=c aria-label=C><select name=s aria-label=S><option>x<option>y</select><input name=b aria-label=B>`)
	tab := call("key", "text", "Tab")
	cards := r.play(call("type", "ref", r.ref("A"), "text", "a\t"), tab, call("key", "text", "space"), tab,
		call("form_input", "ref", r.ref("S"), "value", "y"), tab, call("type", "text", "b"))
	equal(t, "the cards", fmt.Sprint(cards), "[7]")
	r.value("document.forms[0].submit()")
	r.wantHeard("sent a=a&b=b&c=on&r=2&s=y")
}

func TestForecastsAreMarkedOnTheFirstFrameAndTouchNothing(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<body style="margin:0"><input type=password aria-label=Pin style="box-sizing:border-box;width:100px;height:40px;display:block">`)
	r.open(`<input aria-label=User><iframe src="OTHER/inner" style="position:absolute;left:300px;top:200px;border:0"></iframe>
		<button>Next</button><input aria-label=Far style="position:absolute;top:2000px">
		<script>for (const type of ['scroll', 'focusin', 'mousemove', 'keydown']) addEventListener(type, () => tell(type))</script>`)
	pin, typing := call("left_click", "ref", r.ref("Pin")), call("type", "text", "1234")
	far, next := call("left_click", "ref", r.ref("Far")), call("left_click", "ref", r.ref("Next"))
	first := r.inspect("left_click", "ref", r.ref("User"))
	forecasts := r.set.Forecast(t.Context(), first.Target, []tool.Call{pin, typing, far, pin})
	if len(forecasts) != 2 {
		t.Fatalf("%d forecasts, want the 2 before the field that is out of view", len(forecasts))
	}
	clicked, typed := forecasts[0].Target, forecasts[1].Target
	equal(t, "the point", fmt.Sprint(clicked.Path), "[(350,220)]")
	equal(t, "the box", typed.Box, image.Rect(300, 200, 400, 240))
	equal(t, "the frame", typed.Frame, first.Frame)
	equal(t, "the typing", fmt.Sprint(typed.Action, typed.Password, typed.Site), "Type a password into textbox 'Pin'true"+web.other)
	for name, calls := range map[string][]tool.Call{
		"typing after a button": {next, typing},
		"a click with no place": {next, call("left_click")},
		"another tool":          {next, call("navigate", "url", "back")},
	} {
		equal(t, "the forecasts for "+name, len(r.set.Forecast(t.Context(), first.Target, calls)), 1)
	}
	start := time.Now()
	if _, err := r.set.Find(t.Context(), tool.Call{Find: &tool.Locator{Name: "Not yet"}}); err == nil || time.Since(start) > 4*time.Second {
		t.Errorf("Find kept the card waiting for %v, and gave %v", time.Since(start), err)
	}
	r.wantHeard()
}

func TestForecastFailsIfItsStepTurnsOutOtherwise(t *testing.T) {
	for change, holds := range map[string]bool{
		`clock.textContent++; i.style.margin = '50px'`: true,
		`j.focus()`: false,
		`i.replaceWith(i.cloneNode()); i.focus()`: false,
		`i.ariaLabel = 'Card number'`:             false,
		`i.type = 'password'`:                     false,
		`f.action = 'http://localhost/'`:          false,
	} {
		t.Run(change, func(t *testing.T) {
			r := rigOn(t, web.shared)
			r.open(stage)
			first := r.inspect("left_click", "ref", r.ref("Note"))
			forecasts := r.set.Forecast(t.Context(), first.Target, []tool.Call{call("type", "text", "x")})
			first.approve()
			r.meanwhile(change)
			equal(t, "Holds", forecasts[0].Fits(r.inspect("type", "text", "x").Target), holds)
			equal(t, "Holds for other text", forecasts[0].Fits(r.inspect("type", "text", "y").Target), false)
		})
	}
}
