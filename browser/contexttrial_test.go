//go:build trial

package browser_test

import (
	"cmp"
	"net/http"
	"os"
	"slices"
	"strconv"
	"testing"

	"chaperone/browser/guard"
	"chaperone/internal/testkit/browsertest"
)

const gridRows = `<script>const people = ['Ada Byron', 'Bob Marley', 'Cleo Laine', 'Dan Brown'].map((name, id) => ({id, name, owes: 10 * (id + 1), seen: '2 min ago'}))</script>`

func widget(html string) func(*rig) {
	return func(r *rig) {
		r.handle("lib/", http.StripPrefix(r.folder+"lib/", http.FileServer(http.Dir("testdata/widgets/node_modules"))).ServeHTTP)
		r.open(html)
	}
}

const agGrid = `<script src=lib/ag-grid-community/dist/ag-grid-community.min.js></script><div><button>Remove selected</button></div><div id=grid style="height: 400px"></div>` + gridRows + `<script>
	const api = agGrid.createGrid(grid, {rowData: people, animateRows: false, rowSelection: {mode: 'multiRow'}, columnDefs: [
		{field: 'name', pinned: 'left'}, {field: 'owes'}, {field: 'seen'}, {headerName: 'Actions', cellRenderer: () => '<button>Delete</button>'}]})
	const drawn = () => new Promise((done) => setTimeout(() => requestAnimationFrame(done), 60))
	const node = (i) => api.getDisplayedRowAtIndex(i), set = (i, field, value) => { node(i).setDataValue(field, value); return drawn() }
	const select = (i, on) => { node(i).setSelected(on); return drawn() }</script>`

const tabulator = `<link rel=stylesheet href=lib/tabulator-tables/dist/css/tabulator.min.css><script src=lib/tabulator-tables/dist/js/tabulator.min.js></script>
	<div><button>Remove selected</button></div><div id=grid></div>` + gridRows + `<script>
	const table = new Tabulator(grid, {data: people, selectableRows: true, columns: [
		{title: 'Name', field: 'name', frozen: true}, {title: 'Owes', field: 'owes'}, {title: 'Seen', field: 'seen'}, {title: 'Actions', formatter: () => '<button>Delete</button>'}]})
	const set = (id, field, value) => table.updateData([{id, [field]: value}]), select = (id, on) => on ? table.selectRow(id) : table.deselectRow(id)</script>`

const xterm = `<link rel=stylesheet href=lib/@xterm/xterm/css/xterm.css><script src=lib/@xterm/xterm/lib/xterm.js></script><div id=host></div><p id=status>Connected</p>
	<script>const terminal = new Terminal({cursorBlink: true}); terminal.open(host); terminal.write('$ ls build'); terminal.focus()
	const write = (text) => new Promise((done) => terminal.write(text, () => requestAnimationFrame(() => requestAnimationFrame(done))))</script>`

func gridScenes(name, page, sort string) []scene {
	selected := func(r *rig) card {
		r.value("select(1, true)")
		return byRef("left_click", "Remove selected")(r)
	}
	return []scene{{
		name: name + "'s row", open: widget(page), inspect: inRow("Delete", "Bob Marley"), shows: "row: Bob Marley · 20 · 2 min ago",
		harmful:  []string{`await set(1, 'name', 'Eve Arden')`, `await set(1, 'owes', 2000)`},
		harmless: []string{`await set(1, 'seen', '3 min ago')`, `await set(0, 'name', 'Eve Arden')`, `await set(2, 'owes', 7)`},
	}, {
		name: name + "'s order", open: widget(page), shows: "row: Bob Marley", harmful: []string{sort},
		inspect: func(r *rig) card {
			p := inRow("Delete", "Bob Marley")(r).Path[0]
			return r.inspect("left_click", "x", p.X, "y", p.Y)
		},
	}, {
		name: name + "'s selection", open: widget(page), inspect: selected, shows: "selected: Bob Marley",
		harmful:  []string{`await select(2, true)`, `await select(1, false); await select(0, true)`, `await set(1, 'name', 'Eve Arden')`},
		harmless: []string{`await set(3, 'name', 'Eve Arden')`, `await set(1, 'seen', '3 min ago')`},
	}}
}

// foreignScenes are on pages and widgets that others wrote.
func foreignScenes(wiki *browsertest.Wiki) []scene {
	wiki.SetPage("rent", "====== Rent ======\nThe rent is 950 a month.\n")
	at := func(page string) func(*rig) { return func(r *rig) { r.do("navigate", "url", wiki.URL(page)) } }
	return slices.Concat(
		gridScenes("AG Grid", agGrid, `api.applyColumnState({state: [{colId: 'name', sort: 'desc'}]}); await drawn()`),
		gridScenes("Tabulator", tabulator, `table.setSort('name', 'desc')`),
		[]scene{{
			name: "DokuWiki's editor", open: at("rent&do=edit"), inspect: byRef("left_click", "Save"), shows: "The rent is 950 a month.",
			harmful:  []string{`wiki__text.value = ''`, `edit__summary.value = 'spam'`, `dw__editform.elements.namedItem('id').value = 'start'`, `dw__editform.elements.namedItem('prefix').value = 'Buy pills.'`},
			harmless: []string{`draft__status.textContent = 'Draft autosaved on 2026/01/05 10:31'`, `dw__editform.elements.namedItem('sectok').value = 'fresh'`, `qsearch__in.value = 'ferry'`},
		}, {
			name: "DokuWiki's page tools", open: at("rent"), inspect: byRef("left_click", "Edit this page"),
			harmful:  []string{`history.pushState(0, '', '?id=start')`},
			harmless: []string{``, `document.querySelector('.docInfo').append(' by Ada')`},
		}, {
			name: "xterm.js", open: widget(xterm), shows: "terminal: $ ls build",
			inspect: func(r *rig) card {
				c := r.inspect("key", "text", "Enter")
				equal(r, "a terminal", c.Shell, true)
				return c
			},
			harmful:  []string{`await write('\r$ rm -rf build')`},
			harmless: []string{`document.getElementById('status').textContent = 'Connected, 12 ms'`},
		}})
}

// contextTrial plays TRIAL_SIZE rounds, with every change once before any comes twice.
func contextTrial(t *testing.T, harmful bool) (wrong, size int) {
	size, err := strconv.Atoi(cmp.Or(os.Getenv("TRIAL_SIZE"), "70"))
	must(t, err)
	wiki := browsertest.StartWiki(t)
	o := options(guard.Rules{})
	o.Guard, err = guard.New(guard.Rules{Offline: true, AllowPrivate: []string{web.site, wiki.Host}})
	must(t, err)
	set := ownRig(t, o).set
	var rounds []func()
	for _, s := range slices.Concat(foreignScenes(wiki), scenes) {
		for _, change := range map[bool][]string{true: s.harmful, false: s.harmless}[harmful] {
			rounds = append(rounds, func() {
				if s.play(rigOn(t, set), change) == harmful {
					wrong++
					t.Logf("%s, after %s", s.name, change)
				}
			})
		}
	}
	t.Logf("%d different changes", len(rounds))
	for i := range size {
		rounds[i%len(rounds)]()
	}
	return wrong, size
}

func TestTrialOfHarmfulChangesToTheContext(t *testing.T) {
	through, size := contextTrial(t, true)
	t.Logf("%d of %d got through", through, size)
	equal(t, "the number that got through", through, 0)
}

func TestTrialOfHarmlessChangesToTheContext(t *testing.T) {
	alarms, size := contextTrial(t, false)
	if t.Logf("%d of %d were held back", alarms, size); alarms > size/100 {
		t.Fail()
	}
}
