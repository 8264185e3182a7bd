// Package e2e tests the built program as a user would meet it: on a real X
// desktop, with real clicks on its real buttons.
package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

var binary string

func TestMain(m *testing.M) {
	if binary = os.Getenv("E2E_PROGRAM"); binary != "" { // There is no Go where the tests run.
		os.Exit(m.Run())
	}
	dir, err := os.MkdirTemp("", "chaperone-e2e")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "chaperone")
	status := 1
	if out, err := exec.Command("go", "build", "-o", binary, "chaperone/cmd/chaperone").CombinedOutput(); err != nil {
		fmt.Printf("building the program: %v\n%s", err, out)
	} else {
		status = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(status)
}

// A program is one start of Chaperone, with a home of its own.
type program struct {
	t    *testing.T
	home string
	env  []string
	// command is the program, or a client that starts it.
	command []string

	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr output
	exited         chan struct{}
}

type output struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buf.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProgram prepares a start with no key. With no environment it has no display.
func newProgram(t *testing.T, env []string) *program {
	p := &program{t: t, home: t.TempDir(), command: []string{binary}, exited: make(chan struct{})}
	if env == nil {
		env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(p.home, "no-bus")}
	}
	p.env = slices.Concat(env, []string{"CHAPERONE_HOME=" + p.home, "ANTHROPIC_API_KEY=", "CHAPERONE_LOCAL_SERVERS=", "FYNE_THEME=dark", "LP_NUM_THREADS=1"})
	return p
}

func (p *program) write(name, text string) string {
	path := filepath.Join(p.home, name)
	must(p.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// useModel points the settings at a stand-in.
func (p *program) useModel(url string) {
	p.write("config.yaml", "model:\n  base_url: "+url)
	p.env = append(p.env, "ANTHROPIC_API_KEY="+anthropictest.Key)
}

// script writes a script with one call a turn, each as `left_click {"x": 1, "y": 2}`.
func (p *program) script(calls ...string) string {
	var turns []string
	for _, call := range calls {
		name, args, ok := strings.Cut(call, " ")
		if !ok {
			args = "{}"
		}
		turns = append(turns, fmt.Sprintf(`{"say": "Next.", "calls": [{"tool": "computer_%s", "args": %s}]}`, name, args))
	}
	return p.write("script.json", `{"turns": [`+strings.Join(append(turns, `{"say": "All done."}`), ",\n")+`]}`)
}

func (p *program) start(args ...string) {
	p.t.Helper()
	p.cmd = exec.Command(p.command[0], slices.Concat(p.command[1:], args)...)
	p.cmd.Env, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = p.env, &p.stdout, &p.stderr, time.Second
	var err error
	p.stdin, err = p.cmd.StdinPipe()
	must(p.t, err)
	must(p.t, p.cmd.Start())
	go func() {
		_ = p.cmd.Wait()
		close(p.exited)
	}()
	p.t.Cleanup(func() {
		_ = p.cmd.Process.Signal(syscall.SIGTERM)
		select {
		case <-p.exited:
		case <-time.After(xtest.Timeout):
			p.t.Error("the program ignored SIGTERM")
			_ = p.cmd.Process.Signal(syscall.SIGABRT) // prints the goroutines
			<-p.exited
		}
		if p.t.Failed() {
			p.t.Logf("stderr:\n%s\nrecord:\n%s", p.stderr.String(), p.summary())
		}
	})
}

func (p *program) wantExit(status int) {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(2 * xtest.Timeout):
		p.t.Fatal("the program did not exit")
	}
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("exit status %d, want %d", got, status)
	}
}

func (p *program) wantSaid(stream *output, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		if !strings.Contains(stream.String(), text) {
			p.t.Errorf("the output lacks %q:\n%s", text, stream.String())
		}
	}
}

func (p *program) files(pattern string) []string {
	files, err := filepath.Glob(filepath.Join(p.home, "runs", "*", pattern))
	must(p.t, err)
	return files
}

// entries returns the entries of one kind, or of all, from every run in order of time.
func (p *program) entries(kind agent.EntryKind) []agent.Entry {
	var all []agent.Entry
	for _, file := range p.files("journal.jsonl") {
		entries, err := journal.Read(filepath.Dir(file))
		must(p.t, err)
		all = append(all, entries...)
	}
	slices.SortStableFunc(all, func(a, b agent.Entry) int { return a.Time.Compare(b.Time) })
	return slices.DeleteFunc(all, func(e agent.Entry) bool { return kind != "" && e.Kind != kind })
}

// await waits for the nth entry of a kind, counted from 1.
func (p *program) await(kind agent.EntryKind, n int) agent.Entry {
	p.t.Helper()
	xtest.Eventually(p.t, fmt.Sprintf("%s entry number %d", kind, n), func() bool { return len(p.entries(kind)) >= n })
	return p.entries(kind)[n-1]
}

// wantVerdicts takes each verdict as "fate by whom".
func (p *program) wantVerdicts(want ...string) {
	p.t.Helper()
	var got []string
	for _, e := range p.entries(agent.EntryVerdict) {
		got = append(got, fmt.Sprintf("%s by %s", e.Fate, e.By))
	}
	if !slices.Equal(got, want) {
		p.t.Fatalf("verdicts: %q\nwant:     %q", got, want)
	}
}

func (p *program) summary() string {
	var b strings.Builder
	for _, e := range p.entries("") {
		line, _ := json.Marshal(e)
		fmt.Fprintf(&b, "%.400s\n", line)
	}
	return b.String()
}
