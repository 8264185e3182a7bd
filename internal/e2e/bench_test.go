//go:build bench

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
)

// rounds is how often each thing is timed, after one round that warms up.
const rounds = 15

// A timing holds one contender's times.
type timing struct {
	who   string
	times []time.Duration
}

func (m *timing) add(d time.Duration) { m.times = append(m.times, d) }

func (m *timing) time(work func()) {
	began := time.Now()
	work()
	m.add(time.Since(began))
}

// median is in milliseconds.
func (m *timing) median() float64 {
	warm := slices.Sorted(slices.Values(m.times[1:]))
	return float64(warm[len(warm)/2].Microseconds()) / 1000
}

// A scoreboard prints its rows when the test ends. A missed target fails nothing.
type scoreboard struct{ *tabwriter.Writer }

func newScoreboard(t *testing.T) scoreboard {
	b := scoreboard{tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	fmt.Fprintln(b, "work\tChaperone\tothers\tratio\ttarget\t")
	t.Cleanup(func() { _ = b.Flush() })
	return b
}

// row compares with the fastest of the others.
func (b scoreboard) row(work string, target float64, ours *timing, others ...*timing) {
	best, listed := others[0].median(), ""
	for _, other := range others {
		best, listed = min(best, other.median()), listed+fmt.Sprintf("%s %.0f ms  ", other.who, other.median())
	}
	ratio := ours.median() / best
	fmt.Fprintf(b, "%s\t%.0f ms\t%s\t%.2f\t%.2f\t%s\n", work, ours.median(), listed, ratio, target, metIf(ratio <= target))
}

func metIf(met bool) string { return map[bool]string{true: "met", false: "MISSED"}[met] }

// peer starts one of the servers of testdata/peers.
func peer(t *testing.T, env []string, name string, args ...string) *client {
	path, err := filepath.Abs(filepath.Join("testdata/peers/node_modules/.bin", name))
	must(t, err)
	cmd := exec.Command(path, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(env, "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	return dial(t, cmd)
}
