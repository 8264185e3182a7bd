package browser_test

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// both checks the page's lines and its text.
func (r *rig) both(parts ...string) {
	r.Helper()
	r.has(r.do("read_page").Text, parts...)
	r.has(r.do("get_page_text").Text, parts...)
}

func TestEachValueOfATableCanBeCountedToItsColumn(t *testing.T) {
	r := newRig(t)
	r.open(`<table><tr><th>Month<th>Item<th>Out<th>In
		<tr><td rowspan=2>May<td><div>Gas</div><td>40<td>
		<tr><td>Refund<td> <td><p>40</p>
		<tr><td><td><td><td>
		<tr><td colspan=3>Balance<td>0</table>
		<table><tr><td></td><td>Only laid out</table>`)
	r.both("Month | Item | Out | In", "May | Gas | 40 | (empty)", "(as above) | Refund | (empty) | 40", "Balance (3 columns) | 0")
	r.lacks(r.do("read_page").Text, "(empty) | (empty)", "| Only")
}

func TestGridIsReadByRowsWithItsTrueSizeAndItsCellsAreFound(t *testing.T) {
	r := newRig(t)
	row := func(index int, cells ...string) string {
		return fmt.Sprintf(`<div role=row aria-rowindex=%d style="top: %[1]d0mm"><div role=gridcell><div>%s</div></div></div>`, index, strings.Join(cells, "</div></div><div role=gridcell><div>"))
	}
	r.open(`<style>[role=row] { position: absolute; display: flex } [role=row] > * { width: 90px }</style>
		<div role=grid aria-label=Stock aria-rowcount=812 onclick="tell(event.target.closest('[role=row]').ariaRowIndex, event.clientX > 180)">
		<div role=row aria-rowindex=1><div role=columnheader>Part</div><div role=columnheader>Here</div><div role=columnheader>Ordered</div></div>` +
		row(3, "Washer", "", "70") + row(2, "Bolt", "70", "") + `</div>`)
	r.both("has 812 rows, and only 3 are drawn", "Part | Here | Ordered", "Bolt | 70 | (empty)", "Washer | (empty) | 70")
	if text := r.do("get_page_text").Text; strings.Index(text, "Bolt") > strings.Index(text, "Washer") {
		t.Errorf("the rows are not in the order in which they are seen:\n%s", text)
	}
	r.do("left_click", "ref", r.refIn(r.do("find", "query", "Ordered cell of Bolt").Text, "["))
	r.wantHeard("2 true")
}

func TestControlsWithNoNameOrAnotherNameCanBeToldApart(t *testing.T) {
	r := newRig(t)
	text := r.open(`<style>i, svg, img { display: inline-block; width: 16px; height: 16px }</style>
		<button class="btn btn-sm"><i class="fa-solid fa-floppy-disk fa-lg"></i></button><button><svg><use href="sprite.svg#share"/></svg></button>
		<button><img src="img/bin.png?v=2" alt=""></button><a href=/help><i></i></a><button><span aria-hidden=true class=material-icons>zoom_in</span></button>
		<button aria-label="Book">Window seat, €30</button><button aria-label="Book" onclick="tell('aisle')">Aisle seat, €20</button><button aria-label="Close dialog">Close</button>`).Text
	r.has(text, `hint="floppy-disk"`, `hint="share"`, `hint="bin"`, `hint="/help"`, "zoom_in", `shows="Window seat, €30"`)
	r.lacks(text, `shows="Close"`)
	r.has(r.do("find", "query", "share button").Text, `hint="share"`)
	r.do("left_click", "ref", r.refIn(r.do("find", "query", "Aisle").Text, "["))
	r.wantHeard("aisle")
}

func TestRowIsFoundAnywhereInALongListAndAHugePageGivesABoundedAnswer(t *testing.T) {
	for _, rows := range []int{900, 20_000} {
		r := newRig(t)
		r.open(fmt.Sprintf(`<div id=list></div><button>Done</button><script>list.innerHTML = Array.from({ length: %d }, (_, i) =>
			'<p><input type=checkbox id=c' + i + '><label for=c' + i + '>Guest</label> <span>' + i + '</span> <b>7</b> <button onclick="tell(' + i + ')">Seat</button>').join('')</script>`, rows))
		all := r.do("read_page", "filter", "all").Text
		equal(t, "that the page is called too large", strings.Contains(all, "too large to be listed whole"), rows > 1000)
		if len(all) > 50_000 {
			t.Errorf("the list has %d characters", len(all))
		}
		for _, guest := range []int{85, rows - 12} {
			r.do("left_click", "ref", r.refIn(r.do("find", "query", fmt.Sprintf("Seat button for guest %d", guest)).Text, "button"))
			r.wantHeard(fmt.Sprint(guest))
		}
		r.has(r.click("Done").Text, "Clicked")
	}
}

const invoice = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R 5 0 R]/Count 2/MediaBox[0 0 600 800]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj
4 0 obj <</Length 41>> stream
BT /F 12 Tf 50 700 Td (Three lamps) Tj ET
endstream endobj
5 0 obj <</Type/Page/Parent 2 0 R/Contents 6 0 R>> endobj
6 0 obj <</Length 41>> stream
BT /F 12 Tf 50 700 Td (Pay 129 EUR) Tj ET
endstream endobj
trailer <</Root 1 0 R>>`

func TestPDFIsReadAsText(t *testing.T) {
	r := newRig(t)
	r.handle("bill.pdf", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, invoice) })
	r.open(`<button onclick="location = window.URL.createObjectURL(new Blob([source.text], { type: 'application/pdf' }))">Bill</button>
		<script id=source type=text/plain>` + invoice + `</script>`)
	r.has(r.click("Bill").Text, "is a PDF", "get_page_text")
	r.has(r.do("get_page_text").Text, "Three lamps", "Pay 129 EUR")
	r.has(r.do("read_page").Text, "is a PDF", "get_page_text")
	r.has(r.do("find", "query", "lamps").Text, "is a PDF", "get_page_text")
	r.do("navigate", "url", r.url("bill.pdf"))
	r.has(r.do("get_page_text").Text, "Three lamps", "Pay 129 EUR")
	for _, tag := range []string{"iframe src", "object data", "embed src"} {
		r.serve(tag[:3], "<"+tag+"=bill.pdf width=500 height=300>")
		r.do("navigate", "url", r.url(tag[:3]))
		r.has(r.do("wait", "text", "Three lamps").Text+r.do("read_page").Text, "shows a PDF")
	}
	r.has(r.do("fetch_webpage_rendered", "url", r.url("bill.pdf")).Text, "Pay 129 EUR")
}

func TestItemsOfAListThatListensForThemHaveRefsAndTheirNewOrderIsTold(t *testing.T) {
	r := newRig(t)
	r.open(`<h2>Queue</h2><ul id=list><li>Ada<li>Bo<li>Cy<li>Di</ul><script>list.addEventListener('click', (e) => list.prepend(e.target))</script>`)
	text := r.click("Cy").Text
	if names := regexp.MustCompile(`"(\w+)"`).FindAllString(text, -1); strings.Join(names, " ") != `"Queue" "Cy" "Ada" "Bo"` {
		t.Errorf("the result is %s", text)
	}
}

func TestIconThatRepeatsItsLinksWordsIsSaidOnceAndIsStillFoundByBoth(t *testing.T) {
	r := newRig(t)
	r.has(r.open(`<a href=#x><img alt=Export width=9 height=9> Export</a>`).Text, `link "Export"`)
	equal(t, "the ref", r.ref("Export Export"), r.ref("Export"))
}

func TestCellsWithNoTextAndMarkedFiguresKeepTheirMeaning(t *testing.T) {
	r := newRig(t)
	r.open(`<table><tr><th>Name<th>Paid<th>Note<tr><td>Ann<td><i class="fa fa-check"></i><td>late<tr><td>Bo<td><input type=checkbox checked><td><input value=soon></table>
		<div role=grid><table role=presentation><tr role=row><td role=gridcell>Nut<td role=gridcell><td role=gridcell>4</table></div>
		<p>Was <s>$30</s>, now $19<sup>99</sup></p><input type=checkbox id=all aria-label=All><script>all.indeterminate = true</script>`)
	r.both("Ann | (icon check) | late", "Nut | (empty) | 4", "Was (struck out: $30), now $19^99")
	r.has(r.do("get_page_text").Text, "Bo | (checked) | soon")
	r.has(r.do("read_page").Text, "partly checked")
}

func TestDropDownOfDivsIsNamedByItsLabelOrItsFaceAndOpensByItsFrame(t *testing.T) {
	r := newRig(t)
	text := r.open(`<label>Labels</label><div style="cursor: pointer; position: relative; height: 30px"><input type=hidden>Choose
		<input role=combobox style="position: absolute; inset: 0; width: 100%; opacity: .1" onclick="tell('opened')"></div>
		<button role=menu aria-controls=items>Add file<div id=items><a role=menuitem href=/new>New</a></div></button>
		<p><b>Severity</b>: <select><option>Minor</select></p><div role=combobox tabindex=0 aria-expanded=true>Author<div role=listbox><div role=option>Ada</div></div></div>`).Text
	r.has(text, `combobox "Labels"`, `menu "Add file"`, `combobox "Severity"`, `value="Author"`)
	r.has(r.do("left_click", "ref", r.refIn(text, `clickable "Choose"`)).Text, "Clicked combobox 'Labels'")
	r.wantHeard("opened")
}

func TestControlsThatAHoverBringsOntoThePageAreListed(t *testing.T) {
	r := newRig(t)
	text := r.open(`<style>span { position: relative; left: -9999em } p:hover span { position: static }</style>
		<p><a href=/post>Hello</a> <span><button onclick="tell('trashed')">Trash</button></span></p>`).Text
	r.has(r.do("find", "query", "trash").Text, "hover over its row first")
	r.do("left_click", "ref", r.refIn(r.do("hover", "ref", r.refIn(text, "Hello")).Text, `button "Trash"`))
	r.wantHeard("trashed")
}

func TestEnterReachesAFieldThatTypingHasRenamed(t *testing.T) {
	r := newRig(t)
	r.open(`<p contenteditable aria-label="Empty block" oninput="this.ariaLabel = 'Paragraph'" onkeydown="event.key == 'Enter' && tell(this.innerText)"></p>`)
	r.do("type", "ref", r.ref("Empty block"), "text", "Tea\n")
	r.wantHeard("Tea")
}

func TestGroupOfAFormIsNoRowAndAPartOfADialogIsNoDialog(t *testing.T) {
	r := newRig(t)
	r.open(`<form><div class=field><input aria-label=User value=ada></div><div class=field><a href=/help>Forgot it?</a><input aria-label=Code></div><button>Go</button></form>
		<div role=dialog aria-label="Save your changes"><div class=dialog-actions style="position: absolute; right: 0"><button>Save page</button></div>
		<input aria-label=Summary value=Draft></div>`)
	sending, saving := r.inspect("type", "ref", r.ref("Code"), "text", "7\n"), r.inspect("left_click", "ref", r.ref("Save page"))
	r.has(fmt.Sprint(sending.Context.Kind, sending.Context.Fields), "form", "User ada")
	r.has(fmt.Sprint(saving.Context.Title, saving.Context.Fields), "Save your changes", "Summary Draft")
}
