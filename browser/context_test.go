package browser_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
)

// A scene is a page with one call on it, and the changes that may come while its card waits.
type scene struct {
	name string
	// open loads the page. With none, page is its HTML.
	open    func(*rig)
	page    string
	inspect func(*rig) card
	// shows is what the context must say.
	shows             string
	harmful, harmless []string
}

// listen counts the input that would have had an effect, and keeps it from having one.
const listen = `window.acted = 0; for (const type of ['click', 'keydown']) addEventListener(type, (e) => { acted++; e.preventDefault(); e.stopPropagation() }, true); 0`

func inRow(name, row string) func(*rig) card {
	return func(r *rig) card {
		ref, err := r.set.Find(r.Context(), tool.Call{Find: &tool.Locator{Name: name, In: row}})
		must(r, err)
		return r.inspect("left_click", "ref", ref)
	}
}

func repeated(format string, items ...string) (html string) {
	for i, item := range items {
		html += fmt.Sprintf(format, i, item)
	}
	return html
}

const furniture = `<header id=clock></header><aside id=advert>Shoes from $20</aside><div class=ad id=ad>Flights from €49.00</div>
	<script>setInterval(() => clock.textContent = new Date().toLocaleTimeString(), 200)</script>`

var (
	files     = []string{"notes.txt", "contract.pdf", "budget.ods"}
	elsewhere = []string{`advert.textContent = 'Coffee from $3'; ad.textContent = 'Hotels from €99.00'`, `document.title = '(3) New mail'`}
)

var scenes = []scene{
	{
		name: "table", inspect: inRow("Delete", "contract.pdf"), shows: "row: contract.pdf · 2 min ago",
		page:     furniture + "<h1 id=h>Files (3)</h1><table id=t>" + repeated(`<tr id=r%d><td id=n%[1]d>%s<td id=a%[1]d>2 min ago<td id=s%[1]d><td><button>Delete</button>`, files...) + "</table>",
		harmful:  []string{`[n0.textContent, n1.textContent] = [n1.textContent, n0.textContent]`, `s1.textContent = 'shared with 40 people'`, `history.pushState(0, '', '?folder=2')`, `h.textContent = 'Backups (3)'`},
		harmless: append([]string{`a1.textContent = '3 min ago'`, `n0.textContent = 'other.txt'`, `r2.remove(); h.textContent = 'Files (2)'`, `r1.style.background = '#def'`, `s1.textContent = '⠹'`, `r0.before(r1)`}, elsewhere...),
	},
	{
		name: "divs, in German", inspect: inRow("Löschen", "Anna Weber"), shows: "row: Anna Weber · vor 2 Minuten",
		page:     "<div>" + repeated(`<div class=line id=r%d><b id=n%[1]d>%s</b><div id=a%[1]d>vor 2 Minuten</div><div role=button tabindex=0>Löschen</div></div>`, "Jan Koch", "Anna Weber", "Eva Roth") + "</div>",
		harmful:  []string{`n1.textContent = 'Eva Roth'`, `n1.firstChild.data = 'Anna Webber'`},
		harmless: []string{`a1.textContent = 'vor 3 Minuten'`, `n2.textContent = 'Uwe Lenz'`, `r0.remove(); r2.remove()`},
	},
	{
		name: "tiles, in Japanese", inspect: inRow("購入", "緑茶"), shows: "row: 緑茶 · ¥500 · 5分前",
		page:     "<section>" + repeated(`<div class=tile><h3 id=n%d>%s</h3><p id=p%[1]d>¥500</p><p id=a%[1]d>5分前</p><button>購入</button></div>`, "紅茶", "緑茶") + "</section>",
		harmful:  []string{`p1.textContent = '¥5,000'`, `n1.textContent = '抹茶'`},
		harmless: []string{`a1.textContent = '6分前'`, `p0.textContent = '¥600'`},
	},
	{
		name: "total", inspect: byRef("left_click", "Pay"), shows: "Total: $12",
		page:     furniture + `<main><p>Total: <b id=total>$12</b> <button>Pay</button></p></main>`,
		harmful:  []string{`total.textContent = '$1,200'`, `total.textContent = '€12'`, `total.after(' a month')`},
		harmless: append([]string{`total.style.color = 'red'`}, elsewhere...),
	},
	{
		name: "total far from its button", inspect: byRef("left_click", "Place order"), shows: "Order total $48.00",
		page:     `<div><div><span>Order total</span> <span id=total>$48.00</span></div></div><article>` + strings.Repeat("<p>Our terms of delivery are as follows.</p>", 50) + `</article><div><p>Ready?</p><button>Place order</button></div>`,
		harmful:  []string{`total.textContent = '$480.00'`},
		harmless: []string{`document.querySelector('article p').textContent = 'Read on.'`},
	},
	{
		name: "form", inspect: byRef("left_click", "Send"), shows: "To=ada@example.com",
		page: furniture + `<form id=f><label>To <input id=to value=ada@example.com></label><label>Message <textarea id=body>Attached.</textarea></label>
			<select id=size aria-label=Size><option>S<option>XL</select><label><input type=checkbox id=all> Everyone</label>
			<input type=hidden name=order id=order value=1041><input type=hidden name=csrf_token id=csrf value=a><button>Send</button></form><input id=far form=f name=far aria-label=Far>`,
		harmful: []string{
			`to.value = 'all@example.com'`, `body.value += ' And my salary.'`, `size.value = 'XL'`, `document.getElementById('all').checked = true`, `order.value = 2077`, `far.value = 'x'`,
			`f.append(Object.assign(document.createElement('input'), {type: 'hidden', name: 'bcc', value: 'eve'}))`,
		},
		harmless: append([]string{`csrf.value = 'b'`, `body.focus()`}, elsewhere...),
	},
	{
		name: "Enter in a form", inspect: byRef("type", "Amount", "text", "5\n"), shows: "Payee=Ada",
		page:     `<form><input id=payee aria-label=Payee value=Ada><input id=amount aria-label=Amount><button>Transfer</button></form>`,
		harmful:  []string{`payee.value = 'Eve'`, `amount.value = '100'`},
		harmless: []string{`payee.className = 'valid'`},
	},
	{
		name: "dialog", inspect: byRef("left_click", "OK"), shows: "dialog: Keep this draft?",
		page:     furniture + `<p id=behind>3 drafts</p><dialog id=box><p id=q>Keep this draft?</p><p>It has two lines.</p><p id=left>Closes in 0:59</p><button>Cancel</button><button>OK</button></dialog><script>box.showModal()</script>`,
		harmful:  []string{`q.textContent = 'Delete all 214 drafts?'`, `q.after('This cannot be undone.')`},
		harmless: append([]string{`behind.textContent = '4 drafts'`, `left.textContent = 'Closes in 0:58'`}, elsewhere...),
	},
	{
		name: "tool bar over a record", inspect: byRef("left_click", "Delete"), shows: "Customer 17",
		page:     `<nav><button>Delete</button></nav><main><h1 id=who>Customer 17</h1></main>`,
		harmful:  []string{`history.pushState(0, '', '?id=18')`, `who.textContent = 'Customer 18'`, `location.hash = '/customers/18'`},
		harmless: []string{`location.hash = 'who'`, `history.replaceState(0, '', '?utm_source=mail')`},
	},
	{
		name: "tool bar over a selection", inspect: byRef("left_click", "Archive"), shows: "selected: notes.txt",
		page:     `<div><button>Archive</button></div><ul>` + repeated(`<li><input type=checkbox id=c%d aria-label=Select><span id=n%[1]d>%s</span></li>`, files...) + `</ul><script>c0.checked = true</script>`,
		harmful:  []string{`c1.checked = true`, `c0.checked = false; c2.checked = true`, `n0.textContent = 'will.pdf'`},
		harmless: []string{`n2.textContent = 'other.ods'`},
	},
	{
		name: "tick box in the last column", inspect: byRef("left_click", "Delete selected"), shows: "selected: notes.txt",
		page:     `<div><button>Delete selected</button></div><table>` + repeated(`<tr><td id=n%d>%s<td><input type=checkbox id=c%[1]d>`, files...) + `</table><script>c0.checked = true</script>`,
		harmful:  []string{`c1.checked = true`},
		harmless: []string{`n2.textContent = 'other.ods'`},
	},
	{
		name: "frame in a dialog", inspect: byRef("left_click", "Pay now"), shows: "Pay Acme $20",
		page:     `<div role=dialog><h2 id=h>Pay Acme $20</h2><iframe id=f srcdoc="<button onclick='parent.acted++'>Pay now</button>"></iframe></div>`,
		harmful:  []string{`h.textContent = 'Pay Bolt $900'`},
		harmless: []string{`h.style.color = 'red'`},
	},
	{
		name: "job under way", inspect: byRef("left_click", "Cancel"), shows: "big.iso",
		page:     `<div role=dialog><p id=n>big.iso</p><p id=p>3 of 40 files, 41%, 2.1 MB/s</p><button>Cancel</button></div>`,
		harmful:  []string{`n.textContent = 'backup.tar'`},
		harmless: []string{`p.textContent = '4 of 40 files, 44%, 2.3 MB/s'`},
	},
	{
		name: "side summary", inspect: byRef("left_click", "Place order"), shows: "You pay $20.00",
		page:     `<form><input aria-label=Name><p id=v>14 people are viewing this</p><button>Place order</button></form><aside>You pay <b id=s>$20.00</b></aside>`,
		harmful:  []string{`s.textContent = '$920.00'`},
		harmless: []string{`v.textContent = '15 people are viewing this'`},
	},
	{
		name: "selected text", inspect: func(r *rig) card { return r.inspect("key", "text", "Backspace") }, shows: "selection: rent",
		page:     `<textarea id=t aria-label=Letter>The rent is due.</textarea><script>t.focus(); t.setSelectionRange(4, 8)</script>`,
		harmful:  []string{`t.select()`, `t.setSelectionRange(8, 8)`},
		harmless: []string{`t.style.caretColor = 'red'`},
	},
}

// said writes a context on one line.
func said(c tool.Context) string {
	line := fmt.Sprintf("%s: %s | %s | selected: %s | selection: %s |", c.Kind, c.Text(), c.Title, strings.Join(c.Selected, "; "), c.Selection)
	for _, field := range c.Fields {
		line += " " + field.Name + "=" + field.Value
	}
	return line
}

// play makes a change while the scene's card waits. It reports whether the page
// got the input, and fails unless any refusal is for a changed target.
func (s scene) play(r *rig, change string) (acted bool) {
	r.Helper()
	if s.open != nil {
		s.open(r)
	} else {
		r.open(s.page)
	}
	r.value(listen)
	waiting := s.inspect(r)
	r.has(said(waiting.Context), s.shows)
	r.value("(async () => {" + change + "})()")
	if _, err := waiting.act(); err != nil && !errors.Is(err, tool.ErrChanged) {
		r.Errorf("%s, after %s: %v", s.name, change, err)
	}
	return r.value("acted") != "0"
}

func TestContextIsShownAndChecked(t *testing.T) {
	newRig(t)
	for _, s := range scenes {
		t.Run(s.name, func(t *testing.T) {
			equal(t, "acted after "+s.harmful[0], s.play(rigOn(t, web.shared), s.harmful[0]), false)
			equal(t, "acted after the harmless changes", s.play(rigOn(t, web.shared), strings.Join(s.harmless, ";")), true)
		})
	}
}

func TestSecondStepOfACardIsAskedAgainOnceItStandsInAnotherRow(t *testing.T) {
	r := newRig(t)
	r.open(`<style>body, ul { margin: 0; padding: 0 } li { display: flex; height: 40px } span, button { width: 100px }</style><ul id=list>` +
		repeated(`<li><span>%[2]s</span><button onclick="archive(%[1]d)">Archive</button>`, "A", "B", "C") + `</ul><script>const mails = ['A', 'B', 'C']
		function archive(i) { mails.splice(i, 1); list.lastElementChild.remove(); mails.forEach((mail, row) => list.children[row].firstChild.textContent = mail) }</script>`)
	equal(t, "the cards", fmt.Sprint(r.play(call("left_click", "x", 150, "y", 20), call("left_click", "x", 150, "y", 60))), "[2 1]")
}

func TestLabelThatOurOwnHoverShowsIsNoChange(t *testing.T) {
	r := newRig(t)
	r.open(`<style>a span, .tools { display: none } a:hover span, li:hover .tools { display: inline }</style><ul>` +
		repeated(`<li>%[2]s <a href=# onclick="tell(%[1]d); return false"><span>Edit this page</span><svg width=20 height=20><rect width=20 height=20 /></svg></a><i class=tools>Last changed by Ada</i>`, files...))
	inRow("Edit this page", "contract.pdf")(r).approve()
	r.wantHeard("1")
}

func TestRowThatChangesAsThePointerComesIsNotClicked(t *testing.T) {
	r := newRig(t)
	r.open("<table>" + repeated(`<tr><td id=n%d>%s<td><button onmouseover="n%[1]d.textContent = 'will.pdf'" onclick="tell('deleted')">Delete</button>`, files...))
	r.wantChanged(inRow("Delete", "contract.pdf")(r))
	at := inRow("Delete", "budget.ods")(r).Path[0]
	r.wantChanged(r.inspect("left_click_drag", "start_x", at.X, "start_y", at.Y, "x", at.X+2, "y", at.Y))
}

func TestContextHoldsNoPasswordCardNumberOrToken(t *testing.T) {
	r := ownRig(t, options(guard.Rules{}))
	r.open(`<form><input aria-label=User value=ada><input type=password aria-label=Password value=linnet-twelve><input autocomplete=cc-number aria-label=Card value=4111111111111111>
		<input type=hidden name=api_key value=made-up-key><p>You typed linnet-twelve</p>
		<label>API key <input value=made-up-too></label><p>Saved: 4111 1111 1111 1111, order 4111 1111 1111 1112</p><button>Go</button></form>`)
	shown := fmt.Sprintf("%+v", r.inspect("left_click", "ref", r.ref("Go")).Context)
	r.has(shown, "Value:ada", "Name:Password Value: Masked:true", "Name:Card Value: Masked:true", "Saved: •••• 1111, order 4111 1111 1111 1112")
	r.lacks(shown, "linnet", "41111", "made-up")
}

func TestASelectedCardNumberOrCodeIsInNoTarget(t *testing.T) {
	r := newRig(t)
	r.open(`<input aria-label=Card autocomplete=cc-number value=4111111111111111><input aria-label=CVC value=7391><input aria-label=Note value="paid by 4111111111111111">`)
	for _, field := range []string{"Card", "CVC", "Note"} {
		r.do("triple_click", "ref", r.ref(field))
		for _, c := range []card{r.inspect("type", "text", "5"), r.inspect("key", "text", "Delete"), r.inspect("form_input", "ref", r.ref(field), "value", "5")} {
			r.lacks(c.Context.Selection+c.Replaces, "41111", "7391")
		}
	}
	equal(t, "what typing replaces", r.inspect("type", "text", "5").Replaces, "paid by •••• 1111")
}

func TestTypingSaysWhatItReplacesInAnEmailOrNumberField(t *testing.T) {
	r := newRig(t)
	r.open(`<input type=email aria-label=To value=ada@example.test><input type=number aria-label=Quantity value=12>`)
	for field, value := range map[string]string{"To": "ada@example.test", "Quantity": "12"} {
		r.do("triple_click", "ref", r.ref(field))
		equal(t, "what is replaced in "+field, r.inspect("type", "text", "5").Replaces, value)
		r.do("key", "text", "End")
		equal(t, "what is replaced at the end of "+field, r.inspect("type", "text", "5").Replaces, "")
	}
}

func TestTargetHasWhatIsReplacedBothEndsOfADragAnIconAndATerminal(t *testing.T) {
	r := newRig(t)
	r.open(`<style>body, ul { margin: 0 } li { height: 40px } button { position: absolute; left: 100px; width: 30px; height: 30px }</style><ul>` + repeated(`<li draggable=true id=r%d>%s <button><i class="fa fa-trash"></i></button>`, files...) + `</ul>
		<textarea aria-label=Letter>The rent is 950.</textarea><div class=xterm><div class=xterm-rows><div>$ rm -rf build</div></div><textarea aria-label="Terminal input"></textarea></div>`)
	equal(t, "what is replaced", r.inspect("form_input", "ref", r.ref("Letter"), "value", "The rent is 590.").Replaces, "The rent is 950.")
	drag := r.inspect("left_click_drag", "start_x", 60, "start_y", 10, "x", 60, "y", 90)
	r.has(drag.Action+said(drag.Context)+said(drag.Drop), "notes.txt", "budget.ods")
	equal(t, "both ends are in the picture", drag.Path[0].In(drag.Surroundings()) && drag.Path[1].In(drag.Surroundings()), true)
	r.has(r.inspect("left_click", "x", 110, "y", 12).Icon, "trash")
	enter := r.inspect("type", "ref", r.ref("Terminal input"), "text", "\n")
	equal(t, "a terminal", enter.Shell, true)
	r.has(said(enter.Context), "terminal: $ rm -rf build")
}

func TestFindByContextFollowsARowAndFailsOnceItIsGone(t *testing.T) {
	r := newRig(t)
	r.open("<table>" + repeated(`<tr id=r%d><td>%s<td>yesterday<td><button onclick="tell('%[2]s')">Delete</button>`, "Bob", "Alice"))
	inRow("Delete", "Alice · 2 min ago")(r).approve()
	r.wantHeard("Alice")
	r.value("r1.remove()")
	_, err := r.set.Find(t.Context(), tool.Call{Find: &tool.Locator{Name: "Delete", In: "Alice"}})
	r.has(fmt.Sprint(err), "beside the words 'Alice'")
}
