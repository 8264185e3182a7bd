package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/internal/history"
	"chaperone/internal/testkit/xtest"
)

// A process is what /proc says of one. A zombie has ended, and is left out.
type process struct{ id, parent, name, environment string }

func (p process) is(other process) bool { return p.id == other.id && p.name == other.name }

func processes() (all []process) {
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // it may just have ended
		environment, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "environ"))
		head, rest, ok := strings.Cut(string(stat), ") ")
		if fields := strings.Fields(rest); ok && fields[0] != "Z" {
			id, name, _ := strings.Cut(head, " (")
			all = append(all, process{id, fields[1], name, string(environment)})
		}
	}
	return all
}

// family returns those that descend from a process, or have inherited a mark.
func family(id, mark string) []process {
	all, ids := processes(), map[string]bool{id: true}
	for known := 0; known < len(ids); {
		known = len(ids)
		for _, p := range all {
			if ids[p.parent] || strings.Contains(p.environment, mark) {
				ids[p.id] = true
			}
		}
	}
	return slices.DeleteFunc(all, func(p process) bool { return !ids[p.id] })
}

func (p *program) lastRun() (run history.Run) {
	p.t.Helper()
	must(p.t, json.Unmarshal([]byte(p.do("", 0, "runs", "show", "last", "--json")), &run))
	return run
}

func TestKilledRunLeavesATrueRecordAndNoProcess(t *testing.T) {
	t.Parallel()
	rounds, err := strconv.Atoi(cmp.Or(os.Getenv("TRIAL_SIZE"), "2"))
	must(t, err)
	random, seen := rand.New(rand.NewPCG(1, 6)), map[string]int{}
	for round := range rounds {
		// Moments are spread over the start and the steps, however slow the machine is.
		after, delay := random.IntN(6), time.Duration(random.IntN(500))*time.Millisecond
		t.Run(fmt.Sprint(round), func(t *testing.T) { killAt(t, after, delay, seen) })
	}
	t.Logf("rounds in which each was seen: %v", seen)
}

func killAt(t *testing.T, results int, delay time.Duration, seen map[string]int) {
	var page string
	var calls []string
	for i := range 60 {
		page += fmt.Sprintf(`<button onclick="this.append('!'); fetch('/', {method: 'POST', body: 'B%d'})" aria-label=B%[1]d>B</button>`, i)
		calls = append(calls, clickButton(fmt.Sprint("B", i)))
	}
	host, posted := formSite(t, page)
	p := newProgram(t, nil)
	mark := "KILLED_RUN=" + p.home
	temporary, err := os.MkdirTemp("", "") // A folder with the test's name is too long for the desktop's socket.
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	p.env = append(p.env, mark, "TMPDIR="+temporary)
	p.write("config.yaml", browserSettings(t, "", host))
	p.start("run", "--on", "browser,virtual", "--confirm", "off", "--script", p.browserScript(append([]string{navigate(host)}, calls...)...))
	if results > 0 {
		p.await(agent.EntryResult, results)
	}
	time.Sleep(delay)
	before := family(strconv.Itoa(p.cmd.Process.Pid), mark)
	must(t, p.cmd.Process.Kill())
	p.wantExit(-1)
	xtest.Eventually(t, "its browser and desktop to end", func() bool {
		return !slices.ContainsFunc(processes(), func(left process) bool {
			return strings.Contains(left.environment, mark) || slices.ContainsFunc(before, left.is)
		})
	})
	for _, name := range []string{"chrom", "Xvfb"} {
		if slices.ContainsFunc(before, func(b process) bool { return strings.HasPrefix(b.name, name) }) {
			seen[name]++
		}
	}
	if len(p.files("journal.jsonl")) == 0 {
		wantPosted(t, posted)
		return
	}

	run, outcomes := p.lastRun(), map[string]agent.Fate{}
	for _, step := range run.Steps {
		started := slices.ContainsFunc(p.entries(agent.EntryStart), func(e agent.Entry) bool { return e.Step == step.Number })
		if unknown := started && step.Result == nil; unknown != (step.Outcome == "outcome unknown") {
			t.Errorf("step %d is %q", step.Number, step.Outcome)
		} else if unknown {
			seen["outcome unknown"]++
			wantIn(t, p.do("", 0, "runs", "show", "last"), "outcome unknown")
		}
		if started {
			outcomes[step.Target.Name] = step.Outcome
		}
	}
	for len(posted) > 0 {
		if button := <-posted; outcomes[button] == "" {
			t.Errorf("%s was clicked, and the record has no start of that", button)
		}
	}
	if seen["record"]++; run.Outcome != history.CutOff {
		t.Errorf("the run is %q", run.Outcome)
	}
}

// fillRecord has a run click until its record takes no more, and checks that each click is in it.
func fillRecord(t *testing.T, cause string, limited func(*program) []string) {
	desk := xtest.Start(t, 800, 600)
	probe, p := desk.Probe(xtest.ProbeOptions{}), newProgram(t, desk.Env())
	p.command = append(limited(p), binary)
	p.start("run", "--on", "host", "--host-consent", "--confirm", "off", "--script", p.script(slices.Repeat([]string{clickAt(probe.Centre())}, 99)...))
	p.wantExit(1)
	p.wantSaid(&p.stderr, "the record could not be written", "free space and permissions", cause)
	starts, clicks := len(p.entries(agent.EntryStart)), len(probe.Presses())
	if t.Logf("%d clicks, %d recorded", clicks, starts); clicks != starts || clicks == 0 && cause != "read-only" {
		t.Fail()
	}
}

func TestRecordThatTakesNoMoreStopsTheRunBeforeTheNextAction(t *testing.T) {
	t.Parallel()
	fillRecord(t, "file too large", func(*program) []string {
		return []string{"sh", "-c", `(until grep -qs '"result"' "$CHAPERONE_HOME"/runs/*/journal.jsonl; do sleep 0.05; done; prlimit --pid $$ --fsize=1) & exec "$@"`, "sh"}
	})
}
