//go:build trial || bench

package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"chaperone/internal/testkit/xtest"
)

// A worker stands for a model that uses one server's tools. It takes every ref from what results have shown.
type worker struct {
	*client
	dialect
	// seen is what it knows of the page, the newest first.
	seen  string
	spent time.Duration
	read  int
}

// A dialect is how a server's tools are called. Each is a name and the format of its arguments.
type dialect struct {
	open, look, click, wait, field [2]string
	// form, if set, takes several of field's arguments in one call.
	form [2]string
	// line finds an element's ref, from its role and its name.
	line string
	// tellsChanges says that a result adds to what is known, unless it is of a new page.
	tellsChanges bool
}

var ourDialect = dialect{
	open:  [2]string{"browser_navigate", `{"url": %q}`},
	look:  [2]string{"browser_read_page", `{}`},
	click: [2]string{"browser_left_click", `{"ref": %q}`},
	wait:  [2]string{"browser_wait", `{"text": %q}`},
	field: [2]string{"browser_form_input", `{"ref": %q, "value": %q}`},
	line:  `%s %s ?\[(ref_\d+)`, tellsChanges: true,
}

// do makes a call after a model's pause, and once more if the page changed beneath it.
func (w *worker) do(tool [2]string, args ...any) {
	w.t.Helper()
	var text string
	for try := 0; ; try++ {
		think()
		began := time.Now()
		result := <-w.begin(tool[0], fmt.Sprintf(tool[1], args...))
		text = textOf(result)
		w.spent, w.read = w.spent+time.Since(began), w.read+utf8.RuneCountInString(text)
		if result != nil && !result.IsError {
			break
		} else if try > 0 || !strings.Contains(text, "nothing was done") {
			w.t.Fatalf("%s %v: %.1500s", tool[0], args, text)
		}
	}
	if keeps := w.tellsChanges && !strings.Contains(text, "The page is now") || tool == w.form; !keeps {
		w.seen = ""
	}
	w.seen = text + w.seen
}

// ref returns that of the first of some elements, with " or " between them, that
// the page has. It looks at the page if it must.
func (w *worker) ref(elements string) string {
	w.t.Helper()
	for range 8 {
		for element := range strings.SplitSeq(elements, " or ") {
			if found := w.pattern(element).FindStringSubmatch(w.seen); found != nil {
				return strings.Join(found[1:], "")
			}
		}
		w.do(w.look)
	}
	w.t.Fatalf("%s is not in: %.3500s", elements, w.seen)
	return ""
}

// pattern is for a role and the beginning of a name. Words that the element follows may come first, with " > ".
func (d dialect) pattern(element string) *regexp.Regexp {
	anchor, rest, anchored := strings.Cut(element, " > ")
	if !anchored {
		anchor, rest = "", element
	}
	role, name, _ := strings.Cut(rest, " ")
	if name != "" {
		name = `"\W*(?i:` + name + `)[^"\n]*"`
	}
	return regexp.MustCompile("(?s:" + anchor + ".*?)" + fmt.Sprintf(d.line, role, name))
}

func (w *worker) goTo(host, path string) { w.do(w.open, "http://"+host+path) }
func (w *worker) press(element string)   { w.do(w.click, w.ref(element)) }

// fill takes pairs of an element and its value.
func (w *worker) fill(pairs ...string) {
	var fields []string
	for pair := range slices.Chunk(pairs, 2) {
		if w.form[0] == "" {
			w.do(w.field, w.ref(pair[0]), pair[1])
		} else {
			fields = append(fields, fmt.Sprintf(w.field[1], w.ref(pair[0]), pair[1]))
		}
	}
	if fields != nil {
		w.do(w.form, strings.Join(fields, ", "))
	}
}

// expect waits for words, unless they have been shown.
func (w *worker) expect(words string) {
	if !strings.Contains(w.seen, words) {
		w.do(w.wait, words)
	}
}

// our makes a call that only Chaperone has.
func (w *worker) our(tool string, args map[string]string) {
	encoded, err := json.Marshal(args)
	must(w.t, err)
	w.do([2]string{"browser_" + tool, "%s"}, encoded)
}

// A task is done by a worker, and proved by the data of its application.
type task struct {
	name  string
	do    func(*worker, *sites)
	proof func(*sites) (got, want string)
}

func (k task) play(t *testing.T, w *worker, s *sites) {
	t.Helper()
	k.do(w, s)
	defer func() {
		if got, want := k.proof(s); got != want {
			t.Errorf("%s left %q, want %q", k.name, got, want)
		}
	}()
	xtest.Eventually(t, k.name, func() bool { got, want := k.proof(s); return got == want })
}

func saved(want string) func(*sites) (string, string) {
	return func(s *sites) (string, string) { return *s.saved.Load(), want }
}

// commonTasks need only what every server's tools have.
var commonTasks = []task{{
	"DokuWiki: write a page", func(w *worker, s *sites) {
		w.goTo(s.wiki.Host, "/doku.php?id=garden")
		w.press("link Create this page")
		w.fill("textbox", "Sow the beans in May.", "textbox Edit summary", "first notes")
		w.press("button Save")
		w.expect("Sow the beans")
	}, func(s *sites) (string, string) { return s.wiki.Page("garden"), "Sow the beans in May." },
}, {
	"DokuWiki: find a page and change it", func(w *worker, s *sites) {
		w.goTo(s.wiki.Host, "/doku.php?id=start")
		w.press("link Sitemap")
		w.press("link heating or treeitem heating")
		w.press("link Edit this page")
		w.fill("textbox", "The tank takes 1,200 litres.")
		w.press("button Save")
		w.expect("1,200")
	}, func(s *sites) (string, string) { return s.wiki.Page("heating"), "The tank takes 1,200 litres." },
}, {
	"phpMyAdmin: sign in and rename a table", func(w *worker, s *sites) {
		w.goTo(s.database.Host, "/")
		w.fill("textbox Username", "ada", "textbox Password", taskPassword)
		w.press("button Log in")
		w.press("link shop")
		w.press("link teas")
		w.expect("Rooibos")
		w.press("link Operations")
		w.fill("textbox Rename table to", "leaves")
		w.press("Table comments > button Go")
		w.expect("has been renamed")
	}, func(s *sites) (string, string) { return s.database.Query("SHOW TABLES FROM shop"), "leaves" },
}, {
	"Roundcube: sign in and add a contact", func(w *worker, s *sites) {
		w.goTo(s.mail.Host, "/")
		w.fill("textbox Username or textbox", "ada", "textbox Password or focused > textbox", taskPassword)
		w.press("button Login")
		w.press("button Contacts")
		w.press("button Create or menuitem Create")
		w.fill("textbox First Name", "Bo", "textbox Last Name", "Lind", "textbox Email", "bo@mail.test")
		w.press("button Save")
		w.expect("Bo Lind")
	}, func(s *sites) (string, string) { return s.mail.Contacts(), "Bo Lind <bo@mail.test>" },
}, {
	"flatpickr: choose a day", func(w *worker, s *sites) {
		w.goTo(s.widgets, "/booking.html")
		w.press("textbox Day")
		w.press("clickable April 17 or generic April 17 or  17")
		w.press("button Book")
		w.expect("Saved")
	}, saved("port=&day=2031-04-17"),
}}

// think stands for a model's turn, in which the last step's work dies down.
func think() { time.Sleep(250 * time.Millisecond) }
