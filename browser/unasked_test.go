package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

const draftPage = `<title>Post</title><textarea aria-label=Draft></textarea><select aria-label=Topic><option>None<option>Birds</select>
	<script>let edited; oninput = () => edited = true; addEventListener('beforeunload', (e) => edited && e.preventDefault())</script>`

func TestTabWithUnsavedWorkStaysOpen(t *testing.T) {
	for _, edit := range [][4]string{
		{"type", "Draft", "text", "Dear all"}, {"form_input", "Draft", "value", "Dear all"}, {"form_input", "Topic", "value", "Birds"},
	} {
		t.Run(edit[0]+" into "+edit[1], func(t *testing.T) {
			r := newRig(t)
			id := active(r.open(draftPage)).ID
			r.do(edit[0], "ref", r.ref(edit[1]), edit[2], edit[3])
			r.do("new_tab")
			r.has(r.refused("close_tab", "tab_id", id), "stays open", "Leave this page?")
			r.do("dialog", "accept", false)
			r.has(r.do("read_page").Text, `value="`+edit[3]+`"`)

			r.refused("close_tab", "tab_id", id)
			equal(t, "Discards, on closing under the question", r.inspect("close_tab", "tab_id", id).Discards, true)
			equal(t, "Discards, on staying", r.inspect("dialog", "accept", false).Discards, false)
			leave := r.inspect("dialog", "accept", true)
			equal(t, "Discards, on leaving", leave.Discards, true)
			leave.approve()
			r.eventually("the tab closes", func() bool { return len(r.do("list_tabs").Tabs) == 1 })
		})
	}
}

func TestTabWithNothingToLoseCloses(t *testing.T) {
	r := newRig(t)
	closing := r.inspect("close_tab", "tab_id", active(r.open(draftPage)).ID)
	equal(t, "Discards", closing.Discards, false)
	r.has(closing.approve().Text, "Closed tab")
}

func TestScrollingChangesNoValue(t *testing.T) {
	const number = `<input aria-label=Amount type=number value=10 onwheel="" oninput="tell(value)">`
	for name, control := range map[string]string{
		"number field":   number,
		"in a frame":     `<iframe src="OTHER/inner"></iframe>`,
		"slider":         `<div role=slider aria-label=Amount tabindex=0 aria-valuenow=3 onwheel="tell('slid'); return false">3</div>`,
		"select":         `<select aria-label=Amount onwheel="selectedIndex++; tell(value)"><option>1<option>2</select>`,
		"stepper button": `<div onwheel="tell('stepped'); return false"><input value=1><button aria-label=Amount>+</button></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.serve("inner", number)
			r.open(control + `<div style="height: 3000px"></div>`)
			if name != "select" {
				r.click("Amount")
			}
			r.has(r.do("scroll", "ref", r.ref("Amount"), "direction", "down").Text, "300 pixels of the page are above")
			r.wantHeard()
		})
	}
}

func TestScrollingOverAFieldMovesTheListThatHoldsIt(t *testing.T) {
	r := newRig(t)
	r.open(`<form id=list style="height: 200px; overflow: auto"><input aria-label=First><div style="height: 900px"></div></form>
		<div style="height: 200px" onwheel="tell('grid', event.deltaY); return false"><input aria-label=Second></div><div style="height: 3000px"></div>`)
	r.do("scroll", "ref", r.ref("First"), "direction", "down")
	r.do("scroll", "ref", r.ref("Second"), "direction", "down")
	r.wantHeard("grid 300")
	equal(t, "how far the list and the page moved", r.value(`list.scrollTop * 1000 + scrollY`), "300000")
}

// saver gives a page save(), which begins downloads one after another.
const saver = `<script>async function save(name, n) {
	for (let i = 0; i < n; i++) {
		Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob([i])), download: name + i + '.txt'}).click();
		await new Promise((done) => setTimeout(done, 120)); // Chromium drops those that come faster
	}
}</script>`

func TestPageCannotFillTheFolderByItself(t *testing.T) {
	r := newRig(t)
	refusal, prefix := regexp.MustCompile(`(\d+) (was|were) refused`), fmt.Sprint("flood", web.rigs)
	// settled waits until so many downloads are saved or refused, and counts the files.
	settled := func(text, name string, n int) (saved int) {
		refused := 0
		r.eventually("every download is accounted for", func() bool {
			if m := refusal.FindStringSubmatch(text); m != nil {
				more, _ := strconv.Atoi(m[1])
				refused += more
			}
			files, _ := filepath.Glob(filepath.Join(web.files, prefix+name+"*.txt"))
			if saved = len(files); saved+refused < n {
				text = r.do("wait", "duration", 0.1).Text
			}
			return saved+refused >= n
		})
		return saved
	}
	opened := r.open(saver + fmt.Sprintf(`<button onclick="save('%[1]smore', 5)">More</button><button onclick="save('%[1]sall', 6)">All</button>
		<button>Nothing</button><script>save('%[1]sown', 8)</script>`, prefix))
	equal(t, "the files that the page saved by itself", settled(opened.Text, "own", 8), 3)
	equal(t, "the files of a click on such a page", settled(r.click("More").Text, "more", 5), 3)
	r.click("Nothing")
	equal(t, "the files of a click once it has stopped", settled(r.click("All").Text, "all", 6), 6)
	content, err := os.ReadFile(filepath.Join(web.files, prefix+"own2.txt"))
	must(t, err)
	equal(t, "the last file that was allowed", string(content), "2")
}
