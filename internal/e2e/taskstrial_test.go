//go:build trial

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const newRule = "function fee(total) {\n  if (total > 50) {\n    return 0;\n  }\n  return [5, 7][+(total < 10)];\n}\n"

// ownTasks follow commonTasks, which have signed in.
var ownTasks = []task{{
	"phpMyAdmin: change a cell, and run a query", func(w *worker, s *sites) {
		w.goTo(s.database.Host, "/index.php?route=/sql&db=shop&table=leaves")
		w.our("find", map[string]string{"query": "price cell of Sencha"})
		w.our("double_click", map[string]string{"ref": w.pick(w.seen, `\[(ref_\d+)\] column="price"`)})
		w.fill("textbox", "6.40")
		w.our("key", map[string]string{"text": "Enter"})
		w.expect("1 row affected")
		w.press("link SQL")
		w.fill("textbox", "DELETE FROM leaves\nWHERE (name = 'Rooibos')")
		w.press("button Go")
		w.our("dialog", map[string]string{"accept": "true"})
	}, func(s *sites) (string, string) {
		return s.database.Query("SELECT name, price FROM shop.leaves"), "Assam\t4.50\nSencha\t6.40"
	},
}, {
	"Roundcube: drag a mail to Junk, and draft a reply from another", func(w *worker, s *sites) {
		w.goTo(s.mail.Host, "/?_task=mail")
		w.our("left_click_drag", map[string]string{"start_ref": w.ref("link You have won"), "ref": w.ref("treeitem Junk")})
		w.press("link Your tickets")
		w.expect("Your booking code is")
		code := w.pick(w.seen, `code is (\S+)\.`)
		w.press("link Which code")
		w.expect("What is our booking code")
		w.press(`menuitem Reply`)
		w.our("type", map[string]string{"ref": w.ref("textbox Message Body"), "text": "It is " + code})
		w.press("menuitem Save")
		w.expect("saved to Drafts")
	}, func(s *sites) (string, string) {
		has := func(folder, words string) bool {
			return strings.Contains(strings.Join(s.mail.Folder(folder), ""), words)
		}
		return fmt.Sprint(has("Junk", "You have won"), has("Drafts", "It is QX-481")), "true true"
	},
}, {
	"AG Grid: fill an empty cell of a far row", func(w *worker, s *sites) {
		w.goTo(s.widgets, "/grid.html")
		w.pick(w.seen, `(has 500\d rows)`)
		w.fill("textbox Part Filter", "Part 4321")
		w.do(w.wait, "Part 4321")
		w.our("find", map[string]string{"query": "Here cell of Part 4321"})
		w.do(w.click, w.pick(w.seen, `\[(ref_\d+)\] column="Here"`))
		w.our("type", map[string]string{"text": "17\n"})
	}, saved(`{"part":"Part 4321","here":"17","ordered":0}`),
}, {
	"Quill: write a letter with a bold line", func(w *worker, s *sites) {
		w.goTo(s.widgets, "/letter.html")
		w.fill("textbox", "Dear Bo,\nSee you on Friday.")
		w.pick(w.seen, `(value="Dear Bo,\\nSee you)`)
		w.our("key", map[string]string{"text": "shift+Home"})
		w.press("button bold")
		w.press("button Save")
	}, saved("<p>Dear Bo,</p><p><strong>See you on Friday.</strong></p>"),
}, {
	"Monaco: replace a function", func(w *worker, s *sites) {
		w.goTo(s.widgets, "/code.html")
		w.expect("return 5")
		w.fill("textbox Editor", newRule)
		w.press("button Save")
	}, saved(newRule),
}, {
	"Tom Select: set a value", func(w *worker, s *sites) {
		w.goTo(s.widgets, "/booking.html")
		w.fill("combobox Port", "Gdańsk")
		w.press("button Book")
	}, saved("port=1&day=2031-04-28"),
}, {
	"SortableJS: move cards, by HTML's drag and drop", moveCards("/board.html"), saved(movedCards),
}, {
	"SortableJS: move cards, by the pointer's events", moveCards("/board.html?pointer"), saved(movedCards),
}}

const movedCards = `[["Buy paint"],["Call the plumber","Fix the roof"],["Sand the door"]]`

func moveCards(path string) func(*worker, *sites) {
	return func(w *worker, s *sites) {
		s.saved.Store(new(""))
		w.goTo(s.widgets, path)
		w.our("left_click_drag", map[string]string{"start_ref": w.ref("clickable Sand"), "ref": w.ref("clickable Done")})
		w.our("left_click_drag", map[string]string{"start_ref": w.ref("clickable Call"), "ref": w.ref("clickable Fix")})
	}
}

func TestTasksInRealApplications(t *testing.T) {
	s, p := startSites(t), newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", s.hosts()...))
	w := &worker{client: p.serve("--confirm", "off"), dialect: ourDialect}
	for _, task := range slices.Concat(commonTasks, ownTasks) {
		t.Run(task.name, func(t *testing.T) {
			w.t, w.spent, w.read = t, 0, 0
			task.play(t, w, s)
			t.Logf("%.1f s in tools, %d characters read", w.spent.Seconds(), w.read)
		})
	}
}
