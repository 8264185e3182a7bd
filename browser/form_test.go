package browser_test

import "testing"

func TestFormInputSetsEachKindOfField(t *testing.T) {
	r := newRig(t)
	r.open(`<form action=sent><label>Name <input name=name value=old></label><label>Empty <input name=empty value=old></label>
		<label>Count <input type=number name=count value=1></label><label>Day <input type=date name=day></label>
		<label>Level <input type=range name=level></label><label>Gift <input type=checkbox name=gift></label>
		<label><input type=checkbox name=news checked style="display:none">News</label>
		<input type=radio name=ship value=air> By air <input type=radio name=ship value=sea checked> By sea
		<label>Size <select name=size onchange="tell('size')"><option value=s>Small<option value=l>Large</select></label>
		<label>Tags <select name=tag multiple><option>a<option>b<option>c</select></label><button>Send</button></form>`)
	for name, value := range map[string]any{
		"Name": "Ada", "Empty": "", "Count": 12, "Day": "2031-12-24", "Level": 70, "Gift": true, "News": false,
		"By air": true, "Size": "large", "Tags": "a, c",
	} {
		r.do("form_input", "ref", r.ref(name), "value", value)
	}
	r.has(r.do("form_input", "ref", r.ref("Gift"), "value", true).Text, "as it was")
	equal(t, "Action", r.inspect("form_input", "ref", r.ref("Size"), "value", "s").Action, "Set combobox 'Size' to 'Small'")
	for name, c := range map[string][2]string{
		"Size": {"Huge", "Small, Large"}, "Day": {"24.12.2031", "2031-12-24"}, "Gift": {"maybe", "true or false"},
		"Name": {"a\nb", "one line"}, "Send": {"x", "takes no value"}, "By air": {"false", "cannot be cleared"},
	} {
		r.has(r.refused("form_input", "ref", r.ref(name), "value", c[0]), c[1])
	}
	r.click("Send")
	r.wantHeard("size", "sent count=12&day=2031-12-24&empty=&gift=on&level=70&name=Ada&ship=air&size=l&tag=a&tag=c")
}

func TestOpenNativeSelectTakesKeys(t *testing.T) {
	r := newRig(t)
	r.open(`<select aria-label=Size onchange="tell(this.value)"><option>S<option>M</select>`)
	r.has(r.click("Size").Text, "browser_form_input")
	r.do("key", "text", "Down")
	r.has(r.do("key", "text", "Enter").Text, `value="M"`)
	r.wantHeard("M")
}

func TestFormThatTheBrowserHoldsBackSaysWhy(t *testing.T) {
	r := newRig(t)
	r.open(`<form action=sent><input aria-label=Mail required><button>Send</button></form>`)
	r.has(r.click("Send").Text, `textbox "Mail"`, `error="`)
}

func TestRichTextEditorIsTypedIntoAndReplaced(t *testing.T) {
	r := newRig(t)
	r.serve("frame", `<body contenteditable aria-label=Framed>`)
	r.open(`<div id=e contenteditable aria-label=Body><p>Dear <b>Ada</b></p></div><iframe src=frame></iframe>`)
	r.has(r.do("type", "ref", r.ref("Body"), "text", ",\nhello").Text, `value="Dear Ada,\nhello"`)
	r.do("form_input", "ref", r.ref("Body"), "value", "New")
	equal(t, "the text", r.value("e.textContent"), "New")
	r.has(r.do("type", "ref", r.ref("Framed"), "text", "inside").Text, `value="inside"`)
}

func TestCustomSelectIsOpenedAndItsOptionClicked(t *testing.T) {
	r := newRig(t)
	r.open(`<div id=c role=combobox tabindex=0 aria-label=Fruit aria-expanded=false onmousedown="show(this)">None</div>
		<input role=combobox aria-label=City oninput="show(this)"><input role=combobox type=search aria-label=Query oninput="show(this)">
		<script>function show(box) {
			box.ariaExpanded = true
			document.body.insertAdjacentHTML('beforeend', '<div id=list style="position:fixed;inset:0"><ul role=listbox><li role=option>Pear tree<li role=option>Pear</ul></div>')
			list.onclick = (e) => { if (e.target.role == 'option') { tell(box.ariaLabel, e.target.textContent, e.isTrusted); list.remove(); box.ariaExpanded = false } }
		}</script>`)
	r.has(r.refused("form_input", "ref", r.ref("Fruit"), "value", "Plum"), "no option 'Plum'", `option "Pear"`)
	r.do("form_input", "ref", r.ref("Fruit"), "value", "Pear tree") // it is open now
	r.do("form_input", "ref", r.ref("Fruit"), "value", "pear")
	r.do("form_input", "ref", r.ref("City"), "value", "Pear")
	r.has(r.do("form_input", "ref", r.ref("Query"), "value", "Pear").Text, `option "Pear"`)
	r.wantHeard("Fruit Pear tree true", "Fruit Pear true", "City Pear true")
}

// The markup is that of react-select and MUI.
func TestComponentLibrariesReadAsTheyLook(t *testing.T) {
	r := newRig(t)
	opened := r.open(`<label>Flavour</label><div><span aria-live=polite></span><div><div><div>Select...</div><div><input role=combobox></div></div></div></div>
		<div style="overflow:hidden;height:30px"><input role=combobox aria-label=Size style="position:relative;left:-100px;width:1px;transform:scale(.01)"></div>
		<div id=plan onclick="">Plan</div><div role=combobox aria-labelledby=plan>Free</div>
		<div tabindex=0></div><div onclick=""><div role=alert>Saved</div></div>`)
	r.has(opened.Text, `combobox "Flavour"`, `combobox "Size"`, `combobox "Plan"`, "alert [")
	r.lacks(opened.Text, "clickable")
}
