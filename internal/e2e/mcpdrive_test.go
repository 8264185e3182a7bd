package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"chaperone/internal/testkit/xtest"
)

// A driver works the TypeScript client of testdata/mcpclient/drive.js.
type driver struct {
	*program
	heard int
}

func (p *program) drive(args ...string) *driver {
	p.command = []string{"node", "testdata/mcpclient/drive.js", binary, "mcp"}
	p.start(args...)
	return &driver{program: p}
}

func (d *driver) send(format string, args ...any) {
	_, err := fmt.Fprintf(d.stdin, format+"\n", args...)
	must(d.t, err)
}

func (d *driver) call(tool, args string) { d.send(`{"tool": %q, "args": %s}`, tool, args) }
func (d *driver) answer(action string)   { d.send(`{"answer": {"action": %q}}`, action) }

func (d *driver) giveUp() {
	d.t.Helper()
	d.send(`{"giveUp": true}`)
	d.want("gave-up")
}

// want checks the next thing that the server does, progress aside.
func (d *driver) want(kind string, texts ...string) {
	d.t.Helper()
	var lines []string
	xtest.Eventually(d.t, "the client's line "+kind, func() bool {
		lines = slices.DeleteFunc(slices.Collect(strings.Lines(d.stdout.String())), func(line string) bool {
			return strings.HasPrefix(line, "progress") || !strings.HasSuffix(line, "\n")
		})
		return len(lines) > d.heard
	})
	got, quoted, _ := strings.Cut(lines[d.heard], " ")
	d.heard++
	var said string
	must(d.t, json.Unmarshal([]byte(quoted), &said))
	if got != kind || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
		d.t.Fatalf("got %s: %s\nwant %s with %q", got, said, kind, texts)
	}
}

func (d *driver) leave() {
	d.t.Helper()
	must(d.t, d.stdin.Close())
	d.wantExit(0)
}
