package browser_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"chaperone/browser/guard"
)

func TestPolicyGetsEveryLabelThatACallWorks(t *testing.T) {
	r := ownRig(t, options(guard.Rules{})) // its password would garble other tests' buttons
	r.open(`<input type=password value=Delete aria-label=Pin><button>Delete account</button>
		<button aria-label=Continue>Place order</button>
		<select aria-label=Bulk><option>None<option value=7>Erase all</select>
		<div role=combobox aria-label=Actions aria-haspopup=listbox tabindex=0>Choose</div>
		<form method=dialog><input aria-label=Repository><button>Remove it</button></form>
		<button style="position: fixed; left: 0; top: 300px; width: 90px; height: 90px">Report</button>
		<button style="position: fixed; left: 200px; top: 300px; width: 90px; height: 90px">Trash</button>`)
	for want, c := range map[string]card{
		"Delete account": r.inspect("left_click", "ref", r.ref("Delete account")),
		"Place order":    r.inspect("left_click", "ref", r.ref("Continue")),
		"Erase all":      r.inspect("form_input", "ref", r.ref("Bulk"), "value", "7"),
		"Close account":  r.inspect("form_input", "ref", r.ref("Actions"), "value", "Close account"),
		"Remove it":      r.inspect("type", "ref", r.ref("Repository"), "text", "x\n"),
		"Trash":          r.inspect("left_click_drag", "start_x", 40, "start_y", 340, "x", 240, "y", 340),
	} {
		if !slices.Contains(c.Labels, want) {
			t.Errorf("%s has the labels %q, want %q among them", c.Action, c.Labels, want)
		}
	}
	if c := r.inspect("type", "ref", r.ref("Repository"), "text", "delete"); len(c.Labels) > 0 {
		t.Errorf("plain typing has the labels %q", c.Labels)
	}
}

func TestDoubleClickStopsWhenItsButtonBecomesAnother(t *testing.T) {
	r := newRig(t)
	r.open(`<button onclick="tell(this.textContent); this.textContent = 'Place order'">Next</button>`)
	r.has(r.refused("double_click", "ref", r.ref("Next")), "only one click")
	r.wantHeard("Next")
}

func TestShownPasswordReachesNoPictureAndNoAddress(t *testing.T) {
	r := newRig(t)
	r.open(`<input id=p type=password value=iiiiiiii aria-label=Pin><script>
		function show() { p.type = 'text'; history.pushState(0, '', 'login/' + p.value) }</script>
		<button style="margin: 300px" onclick="show()">Show</button>`)
	result := r.click("Show")
	before := r.do("zoom", "region", []int{0, 0, 200, 400}).Frame
	r.lacks(fmt.Sprint(result.Text, result.Tabs, before.URL), "iiiiiiii")
	r.value(`p.value = 'WWWWWWWW'`)
	if after := r.do("zoom", "region", []int{0, 0, 200, 400}).Frame; !bytes.Equal(before.JPEG, after.JPEG) {
		t.Error("the picture depends on the password")
	}
}
