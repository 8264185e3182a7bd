package browser_test

import (
	"strings"
	"testing"
)

func TestValueThatAFieldWouldChangeInSilenceIsRefused(t *testing.T) {
	r := newRig(t)
	r.open(`<body oninput="tell(event.target.value)"><label>Amount <input type=number step=any></label><label>Arrival <input type=date></label>
		<label>Issued <input type=date readonly value=2030-01-01></label><label>At <input type=time readonly></label>
		<label>Plan <select tabindex=-1 style="pointer-events: none"><option>Free<option>Paid</select></label>`)
	for _, text := range []string{"12,50", "1 200", "$5", "1.200,50"} {
		r.has(r.refused("form_input", "ref", r.ref("Amount"), "value", text), "takes a plain number")
		r.has(r.refused("type", "ref", r.ref("Amount"), "text", text+"\n"), "takes a plain number")
	}
	r.has(r.refused("type", "ref", r.ref("Arrival"), "text", "2031-05-06"), "browser_form_input")
	for name, value := range map[string]string{"Issued": "2031-02-03", "At": "13:45", "Plan": "Paid"} {
		r.has(r.refused("form_input", "ref", r.ref(name), "value", value), "a field that can be changed")
	}
	r.wantHeard()
	r.do("form_input", "ref", r.ref("Amount"), "value", "-12.50")
	r.wantHeard("-12.50")
}

func TestResultSaysWhatAFieldHoldsIfThatIsNotWhatItWasGiven(t *testing.T) {
	r := newRig(t)
	r.open(`<label>Code <input maxlength=4></label><label>Name <input oninput="value = value.toUpperCase()"></label>
		<label>Late <input oninput="requestAnimationFrame(() => value = '')"></label><label>Plain <input></label>
		<label>Whole <input oninput="value = value.replace(/\D/g, '')"></label><label>Sum <input oninput="if (value == '1234.5') value = '1.234,50 €'"></label>
		<label>Pin <input type=password maxlength=5></label><label>Terms <input type=checkbox onclick="return false"></label>
		<label>Actions <select onchange="tell(value); selectedIndex = 0"><option>Choose<option>Archive</select></label>`)
	for _, c := range []struct {
		field, value, want string
		failed             bool
	}{
		{"Code", "AB-1234", "\nAB-1\n", true},
		{"Late", "soon", "It is now empty", true},
		{"Pin", "heron-nest-7", "It holds something else", true},
		{"Terms", "true", "still not checked", true},
		{"Whole", "19.99", "\n1999\n", true},
		{"Whole", "-5", "\n5\n", true},
		{"Sum", "1234.5", "\n1.234,50 €\n", false},
		{"Name", "ada", "\nADA\n", false},
		{"Actions", "Archive", "\nChoose\n", false},
		{"Plain", "two  words", "Set textbox", false},
	} {
		result, err := r.try("form_input", "ref", r.ref(c.field), "value", c.value)
		must(t, err)
		r.has(result.Text, c.want)
		r.lacks(result.Text, "heron")
		equal(t, "the failure of "+c.field, result.IsError, c.failed)
		equal(t, "that "+c.field+" is called set", strings.HasPrefix(result.Text, "Set "), !c.failed)
	}
	r.wantHeard("Archive")
	r.has(r.do("type", "ref", r.ref("Code"), "text", "99").Text, "It now holds", "\nAB-1\n")
	r.lacks(r.do("type", "ref", r.ref("Plain"), "text", " more").Text, "It now holds")
}

func TestMaskThatCountsKeysIsFilledIn(t *testing.T) {
	r := newRig(t)
	r.open(`<label>Postcode <input id=f value="__ ___"></label><script>let digits = '';
		const draw = () => { let i = 0; f.value = '__ ___'.replace(/_/g, () => digits[i++] ?? '_') };
		f.oninput = draw;
		f.onkeydown = (e) => { e.preventDefault(); digits = e.key === 'Backspace' ? '' : digits + e.key; draw() }</script>`)
	for _, code := range []string{"12345", "54321"} {
		r.do("form_input", "ref", r.ref("Postcode"), "value", code)
		equal(t, "the field", r.value("f.value"), code[:2]+" "+code[2:])
	}
}

func TestTypingByRefClicksFirstAndKeepsWhatIsThere(t *testing.T) {
	r := newRig(t)
	r.open(`<input id=f role=combobox aria-label=Town style="width: 60px" value="A long way to " onmousedown="tell('pressed')">
		<input aria-label=Search onclick="real.focus()"><input id=real aria-label="Real search">`)
	r.do("type", "ref", r.ref("Town"), "text", "Ou")
	r.do("type", "ref", r.ref("Town"), "text", "lu")
	r.wantHeard("pressed")
	equal(t, "the field", r.value("f.value"), "A long way to Oulu")
	r.has(r.refused("type", "ref", r.ref("Search"), "text", "x"), "moved the focus to textbox 'Real search'", "nothing was typed")
}

func TestKeysThatMoveTheFocusAsASheetsDoAreToldTruly(t *testing.T) {
	r := newRig(t)
	r.open(`<div id=cell role=gridcell tabindex=0>C4</div><input id=editor aria-label=Editor hidden>
		<input aria-label=Note onkeydown="if (event.key === 'Enter') { tell('kept'); wipe.focus() }"><button id=wipe onclick="tell('wiped')">Wipe</button><script>
		cell.onkeydown = (e) => { if (e.key.length === 1) { editor.hidden = false; editor.focus() } };
		editor.onkeydown = (e) => { if (e.key === 'Enter') { tell('saved', editor.value); cell.focus() } }</script>`)
	r.click("C4")
	r.do("type", "text", "870")
	r.has(r.do("key", "text", "Enter").Text, "Pressed Enter")
	r.wantHeard("saved 870")

	r.click("Note")
	failure := r.refused("key", "text", "Enter")
	r.has(failure, "the key went down")
	r.lacks(failure, "nothing was done")
	r.wantHeard("kept")
}

func TestMessagesBetweenCallsAreInTheNextResultOnce(t *testing.T) {
	r := newRig(t)
	r.open(obedient + `<button onclick="toast.textContent = 'Copied'">Copy</button><p id=problem></p><div id=toast class=Toast-root></div>
		<div id=aloud aria-live=polite style="width: 1px; height: 1px; overflow: hidden"></div>`)
	r.meanwhile(`problem.textContent = 'The name is taken'; toast.textContent = 'Connection lost'; aloud.textContent = 'Press space';` +
		`setTimeout(() => { toast.textContent = ''; tell('gone') }, 1000)`)
	r.awaitHeard("gone")
	text := r.click("Copy").Text
	r.has(text, "has also shown", "The name is taken", "Connection lost")
	_, messages, _ := strings.Cut(text, "has also shown")
	r.lacks(messages, "Press space")
	equal(t, "the mentions of its own message", strings.Count(text, "Copied"), 1)
	r.lacks(r.do("screenshot").Text, "has also shown")
}

func TestPageSeesAMouse(t *testing.T) {
	r := newRig(t)
	r.open(`<style>a { display: none } @media (hover: hover) and (pointer: fine) { nav:hover a { display: block } }</style>
		<nav><button>Shop</button><a href=#tea>Tea</a></nav>`)
	r.has(r.do("hover", "ref", r.ref("Shop")).Text, `link "Tea"`)
}

func TestWaitInADragHoldsTheButton(t *testing.T) {
	r := newRig(t)
	r.open(`<button onpointerdown="began = event.timeStamp" onpointerup="tell(event.timeStamp - began >= 600)">Talk</button>`)
	r.do("left_mouse_down", "ref", r.ref("Talk"))
	r.do("wait", "duration", 0.6)
	up := r.inspect("left_mouse_up")
	r.has(up.Action, "for 0.6 seconds")
	up.approve()
	r.wantHeard("true")
}

func TestItemThatItsLinkFillsIsClickedAsThatLink(t *testing.T) {
	r := newRig(t)
	text := r.open(`<ul role=menu><li role=menuitem><a href=#bills style="display: block">Bills</a>
		<li role=menuitem aria-label=Both style="display: flex"><button style="flex: 1">One</button><button style="flex: 1">Two</button></ul>`).Text
	click := r.inspect("left_click", "ref", r.refIn(text, `menuitem "Bills"`))
	equal(t, "the destination", click.Destination, r.url("page#bills"))
	r.has(click.approve().Text, "page#bills")
	r.has(r.refused("left_click", "ref", r.refIn(text, `menuitem "Both"`)), "is filled by button")
}

func TestSelectedRowThatReadsOtherwiseUnderThePointerIsNoChange(t *testing.T) {
	r := newRig(t)
	r.open(`<style>.size, li:hover .date { display: none } li:hover .size { display: inline }</style><button onclick="tell('reply')">Reply</button>
		<ul><li onclick="className = 'selected'"><a href=#>Lunch?</a> <span class=date>3 May</span><span class=size>2 KB</span><li><a href=#>Other</a></ul>`)
	r.click("Lunch?")
	r.click("Reply")
	r.wantHeard("reply")
}

func TestSelectOffersOnlyWhatAPersonCouldChoose(t *testing.T) {
	r := newRig(t)
	text := r.open(`<body onchange="tell([...event.target.selectedOptions].map((o) => o.index))">
		<select aria-label=Plan><option>Free<option hidden>Staff<optgroup label=Monthly><option>Pro</optgroup><optgroup label=Yearly><option>Pro</optgroup></select>
		<select aria-label=Towns multiple><option>Paris<option>Paris, TX<option>Rome</select>
		<label for=own>Fruit</label><div role=combobox tabindex=0>Apple<select id=own hidden><option>Apple<option>Pear</select></div>`).Text
	r.has(text, `options=["Free","Monthly: Pro","Yearly: Pro"]`)
	r.lacks(text, "Pear")
	for _, value := range []string{"Staff", "Pro"} {
		r.has(r.refused("form_input", "ref", r.ref("Plan"), "value", value), "Free, Monthly: Pro, Yearly: Pro")
	}
	r.lacks(r.do("form_input", "ref", r.ref("Plan"), "value", "Yearly: Pro").Text, "now holds")
	r.do("form_input", "ref", r.ref("Towns"), "value", "Paris, TX, Rome")
	r.wantHeard("3", "1,2")
}
