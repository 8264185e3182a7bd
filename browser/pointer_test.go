package browser_test

import (
	"context"
	"fmt"
	"image"
	"net/http"
	"testing"
	"time"

	"chaperone/agent/tool"
)

const at100 = "position:absolute;left:100px;top:100px;width:100px;height:40px;box-sizing:border-box;"

func TestInspectMeasuresAClickAndSendsNothing(t *testing.T) {
	r := newRig(t)
	r.open(`<body onmousemove="tell('moved')"><form action="OTHER/sent"><input name=action value=buy>
		<button style="` + at100 + `background:red;border:0"><b>Place</b> order</button></form>`)
	for _, c := range []card{r.inspect("left_click", "ref", r.ref("Place order")), r.inspect("left_click", "x", 150, "y", 120)} {
		equal(t, "Action", c.Action, "Click button 'Place order'")
		equal(t, "the element", [4]string{c.Role, c.Name, c.Site, c.Submit}, [4]string{"button", "Place order", web.site, "Place order"})
		equal(t, "Effect", c.Effect, tool.SubmitForm)
		equal(t, "Destination", c.Destination, r.otherURL("sent"))
		equal(t, "Private", c.Private, true)
		equal(t, "Gesture", c.Gesture, tool.Click)
		equal(t, "the point", c.Path[0], image.Pt(150, 120))
		equal(t, "Box", c.Box, image.Rect(100, 100, 200, 140))
		equal(t, "the frame's address", c.Frame.URL, r.url("page"))
		equal(t, "the detail holds the button", c.Box.In(c.Detail.Area), true)
		equal(t, "red in the detail", isRed(t, c.Detail, image.Pt(105, 105).Sub(c.Detail.Area.Min)), true)
	}
	r.wantHeard()
	equal(t, "a look's frame", r.inspect("read_page").Frame, nil)
}

func TestEachClickIsARealEvent(t *testing.T) {
	r := newRig(t)
	r.open(`<button id=b>Pad</button><script>for (const type of ['click', 'dblclick', 'auxclick'])
		b.addEventListener(type, (e) => tell(type, e.button, e.detail, e.isTrusted, e.shiftKey)); b.oncontextmenu = () => false</script>`)
	ref := r.ref("Pad")
	r.do("left_click", "ref", ref, "modifiers", "shift")
	r.wantHeard("click 0 1 true true")
	r.do("right_click", "ref", ref)
	r.do("middle_click") // where the pointer is
	r.wantHeard("auxclick 2 1 true false", "auxclick 1 1 true false")
	r.do("double_click", "ref", ref)
	r.wantHeard("click 0 1 true false", "click 0 2 true false", "dblclick 0 2 true false")
	r.do("triple_click", "ref", ref)
	r.wantHeard("click 0 1 true false", "click 0 2 true false", "dblclick 0 2 true false", "click 0 3 true false")
	r.has(r.refused("left_click", "x", -5, "y", 3), "outside the screenshot")
	r.has(r.refused("left_click", "x", 5), "both x and y")
	r.has(r.refused("left_click", "ref", "ref_999999"), "there is no ref")
}

func TestClickWaitsForWhatItCausedAndTellsOfIt(t *testing.T) {
	r := newRig(t)
	r.handle("slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(300 * time.Millisecond) // a slow server
		fmt.Fprint(w, "In stock")
	})
	r.open(`<p>Old words</p><button onclick="fetch('slow').then((r) => r.text()).then((t) => this.after(t))">Check</button>
		<button>Idle</button><button onclick="history.pushState(0, '', 'cart')">Cart</button><a href=slow>Next</a>`)
	text := r.click("Check").Text
	r.has(text, `text "In stock"`)
	r.lacks(text, "Old words")
	r.has(r.click("Idle").Text, "No text or control is new.")
	r.has(r.click("Cart").Text, "The address has changed.", r.url("cart"))
	r.has(r.click("Next").Text, "The page is now:", r.url("slow"), "In stock")
}

func TestCoveredOrDisabledButtonIsRefusedWithTheReason(t *testing.T) {
	r := newRig(t)
	r.open(`<button disabled>Later</button><button style="position:fixed;bottom:9px" onclick="tell('paid')">Pay</button>
		<div role=dialog aria-label=Cookies style="position:fixed;left:0;bottom:0;width:100%;height:99px;background:#eee"><p>We use them</div>`)
	equal(t, "the error", r.refused("left_click", "ref", r.ref("Pay")), "button 'Pay' is covered by dialog 'Cookies'; close that first")
	r.has(r.refused("left_click", "ref", r.ref("Later")), "is disabled")
	r.wantHeard()
}

func TestClickScrollsPastABannerAndAvoidsInnerControls(t *testing.T) {
	r := newRig(t)
	r.open(`<header style="position:fixed;top:0;width:100%;height:500px;background:#eee">Banner</header>
		<div style="margin:2000px 0;width:300px;cursor:pointer;text-align:center" aria-label=Card onclick="tell(event.target.localName)"><button>Remove</button></div>`)
	r.click("Card")
	r.wantHeard("div")
}

func TestButtonInACrossSiteFrameIsListedMarkedAndClicked(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<button style="`+at100+`background:red;border:0" onclick="tell('deep'); this.after('Paid')">Pay</button><input aria-label=Card>`)
	r.serve("middle", `<body style="margin:0"><iframe src="`+r.url("inner")+`" style="border:0;display:block;margin:10px" width=300 height=200></iframe>
		<a href=inner>Terms</a>`)
	opened := r.open(`<body style="margin:0"><iframe title=Payment src="OTHER/middle" width=400 height=300
		style="position:absolute;left:200px;top:100px;border:5px solid;padding:5px"></iframe>`)
	r.has(anyRef(opened.Text), "iframe \"Payment\" [ref]\n  iframe [ref]\n    button \"Pay\" [ref]")
	r.has(r.do("get_page_text").Text, "Pay\n", "Terms")
	r.has(r.do("find", "query", "pay button").Text, `button "Pay"`)
	equal(t, "the link's site", r.inspect("left_click", "ref", r.ref("Terms")).Site, web.other)

	for _, aim := range [][]any{{"ref", r.ref("Pay")}, {"x", 370, "y", 240}} {
		c := r.inspect("left_click", aim...)
		equal(t, "Box", c.Box, image.Rect(320, 220, 420, 260))
		equal(t, "red at the corner", isRed(t, c.Frame, image.Pt(325, 225)), true)
		r.has(c.approve().Text, "Clicked button 'Pay'", "Paid")
		r.wantHeard("deep")
	}
	r.do("type", "ref", r.ref("Card"), "text", "42")
	r.has(r.do("type", "text", "43").Text, `value="4243"`)
}

func TestFrameOutOfViewIsScrolledToAndOneWithNoScriptsWorks(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<button style="margin-top:900px" onclick="tell('far')">Far</button>`)
	r.serve("plain", `<form action=sent><button name=by value=sandbox>Plain</button></form>`)
	r.open(`<iframe sandbox=allow-forms src=plain></iframe><iframe srcdoc="<p>Inline"></iframe><iframe src="OTHER/inner" style="display:block;margin-top:2000px"></iframe>`)
	r.has(r.do("read_page").Text, "Inline")
	r.click("Plain")
	r.click("Far")
	r.wantHeard("sent by=sandbox", "far")
}

func TestButtonsInShadowRootsAreListedMarkedAndClicked(t *testing.T) {
	r := newRig(t)
	opened := r.open(`<x-box id=open>Open</x-box><x-box id=closed>Closed</x-box><script>
		customElements.define('x-box', class extends HTMLElement { connectedCallback() {
			this.attachShadow({mode: this.id}).innerHTML = '<button onclick="tell(\'' + this.id + '\')" style="` + at100 + `margin-top:' +
				(this.id == 'open' ? 0 : 100) + 'px">Buy <slot></slot></button><input aria-label="In ' + this.id + '">' } })</script>`)
	r.has(opened.Text, `button "Buy Open"`, `button "Buy Closed"`)
	c := r.inspect("left_click", "ref", r.ref("Buy Closed"))
	equal(t, "Box", c.Box, image.Rect(100, 200, 200, 240))
	c.approve()
	r.has(r.do("left_click", "x", 150, "y", 120).Text, "Clicked button 'Buy Open'")
	r.wantHeard("closed", "open")
	r.has(r.do("type", "ref", r.ref("In closed"), "text", "hi").Text, `value="hi"`)
}

func TestElementsWithNoRoleAreClickableIfTheyLookOrListen(t *testing.T) {
	r := newRig(t)
	opened := r.open(`<div id=all><div style="cursor:pointer"><span>Styled</span></div><p onclick="tell('inline')">Inline<p id=l>Listening<p>Plain</div>
		<script>l.addEventListener('click', () => tell('listening')); document.body.addEventListener('click', () => {})</script>`)
	r.has(opened.Text, `clickable "Styled"`, `clickable "Inline"`, `clickable "Listening"`, `text "Plain"`)
	r.click("Inline")
	r.click("Listening")
	r.wantHeard("inline", "listening")
}

func TestNameThatDiffersFromTheVisibleWordsIsWarnedOf(t *testing.T) {
	r := newRig(t)
	r.open(`<button aria-label=Cancel>Buy now</button>`)
	r.has(r.inspect("left_click", "ref", r.ref("Cancel")).Warnings[0], "'Buy now'")
}

func TestHoverAndScrollTellWhatTheyBringIntoView(t *testing.T) {
	r := newRig(t)
	r.open(`<style>nav a {display:none} nav:hover a {display:inline}</style><nav><button>Menu</button><a href=x>Hidden item</a></nav>
		<div style="height:100px;overflow:auto"><button>Top</button><p style="margin-top:150px">Inner end</div><h2 style="margin-top:3000px">Bottom</h2>`)
	r.has(r.do("hover", "ref", r.ref("Menu")).Text, `link "Hidden item"`)
	r.has(r.do("scroll", "ref", r.ref("Top"), "direction", "down", "amount", 2).Text, "Inner end")
	r.has(r.do("scroll_to", "ref", r.ref("Bottom")).Text, `heading "Bottom"`, "and 0 below")
}

const pad = `<body style="margin:0;height:800px"><script>
	onmousedown = (e) => tell('down', e.x, e.y); onmouseup = (e) => tell('up', e.x, e.y)
	onmousemove = (e) => e.buttons && e.x == 200 && e.y == 50 && tell('via')</script>`

func TestMouseDownIsHeldBackUntilMouseUp(t *testing.T) {
	r := newRig(t)
	r.open(pad)
	r.has(r.do("left_mouse_down", "x", 10, "y", 20).Text, "Nothing has been sent yet")
	r.do("mouse_move", "x", 200, "y", 50)
	r.do("screenshot")
	up := r.inspect("left_mouse_up", "x", 300, "y", 90)
	equal(t, "the path's length", len(up.Path), 3)
	r.wantHeard()
	up.approve()
	r.wantHeard("down 10 20", "via", "up 300 90")

	r.do("left_mouse_down")
	r.has(r.do("key", "text", "a").Text, "was dropped")
	r.has(r.refused("left_mouse_up"), "no drag has been begun")
	r.wantHeard()
}

func TestMouseDownAndUpOnALinkIsJudgedAsItsClick(t *testing.T) {
	r := newRig(t)
	r.open(`<a href="OTHER/sent">Away</a>`)
	r.do("left_mouse_down", "ref", r.ref("Away"))
	equal(t, "Destination", r.inspect("left_mouse_up").Destination, r.otherURL("sent"))
	r.do("key", "text", "shift")
}

func TestDragAndDropCarriesItsData(t *testing.T) {
	r := newRig(t)
	r.open(`<div draggable=true style="` + at100 + `" ondragstart="event.dataTransfer.setData('text', 'card 7')">Card</div>
		<div style="` + at100 + `left:400px" ondragover="return false" ondrop="tell(event.dataTransfer.getData('text'))">Done</div>`)
	c := r.inspect("left_click_drag", "start_x", 150, "start_y", 120, "x", 450, "y", 120)
	equal(t, "Action", c.Action, "Drag clickable 'Card' to text 'Done'")
	c.approve()
	r.wantHeard("card 7")
}

func TestCancelledDragLeavesNoButtonDown(t *testing.T) {
	r := newRig(t)
	ctx, cancel := context.WithCancel(t.Context())
	r.handle("pressed", func(http.ResponseWriter, *http.Request) { cancel() })
	r.open(`<body style="height:800px" onclick="tell('click')"><script>onmouseup = (e) => tell('up', e.x == 600)
		onmousedown = () => { const x = new XMLHttpRequest; x.open('GET', 'pressed', false); x.send() }</script>`)
	c := r.inspect("left_click_drag", "start_x", 50, "start_y", 50, "x", 600, "y", 600)
	if _, err := r.set.Act(ctx, c.call, c.Target, nil); err == nil {
		t.Error("the drag succeeded")
	}
	r.awaitHeard("up false")
	r.do("read_page")
	r.wantHeard("up false")
}

func TestRefOfAContainerClicksNothingInsideIt(t *testing.T) {
	r := newRig(t)
	r.serve("inner", `<button style="position:fixed;inset:0" onclick="tell('framed')">Pay</button>`)
	r.open(`<iframe title=Payment src=inner></iframe><nav aria-label=Tools><div style="cursor:pointer" onclick="tell('deleted')">Delete</div></nav>`)
	r.has(r.refused("left_click", "ref", r.ref("Payment")), "an element in it")
	r.has(r.refused("left_click", "ref", r.ref("Tools")), "clickable 'Delete'")
	r.wantHeard()
}

func TestButtonIsHeldAndADragByRefsPausesBeforeItMoves(t *testing.T) {
	r := newRig(t)
	r.open(`<button>Card</button><button style="margin-left:300px">Done</button><script>let down, moved
		onmousedown = (e) => { down = e.timeStamp; moved = 0 }; onmousemove = (e) => { moved ||= e.timeStamp }
		onmouseup = (e) => tell(e.target.textContent, (moved || e.timeStamp) - down >= 300)</script>`)
	card, done := r.ref("Card"), r.ref("Done")
	r.has(r.do("left_click", "ref", card, "duration", 0.3).Text, "for 0.3 seconds")
	r.wantHeard("Card true")
	r.do("left_click_drag", "start_ref", card, "ref", done, "duration", 0.3)
	r.wantHeard("Done true")
}
