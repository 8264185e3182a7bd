package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"chaperone/internal/history"
	"chaperone/internal/testkit/xtest"
)

// age makes a run so many days old, and gives it a frame of a size that takes no room on the disk.
func (p *program) age(from string, days int, bytes int64) (id string) {
	then := time.Now().AddDate(0, 0, -days)
	id = then.UTC().Format("20060102-150405") + "-aged"
	dir := filepath.Join(p.home, "runs", id)
	must(p.t, os.CopyFS(dir, os.DirFS(from)))
	must(p.t, os.Truncate(p.write(filepath.Join("runs", id, strings.Repeat("0", 32)+".jpg"), ""), bytes))
	must(p.t, os.Chtimes(filepath.Join(dir, "journal.jsonl"), then, then))
	return id
}

func (p *program) agedRuns() []string {
	ids, err := history.Runs(filepath.Join(p.home, "runs")).IDs()
	must(p.t, err)
	return slices.DeleteFunc(ids, func(id string) bool { return !strings.HasSuffix(id, "-aged") })
}

func (p *program) wantAgedRuns(want ...string) {
	p.t.Helper()
	if got := p.agedRuns(); !slices.Equal(got, want) {
		p.t.Fatalf("the old runs are %q, want %q", got, want)
	}
}

func TestOnlyALimitOfTheUsersDeletesRunsAndItSaysWhich(t *testing.T) {
	t.Parallel()
	host, _ := site(t, "<h1>Hello</h1>")
	p, settings := newProgram(t, nil), browserSettings(t, "", host)
	p.write("config.yaml", settings+"\nrecord: {keep_days: 0}")
	run := []string{"run", "--confirm", "off", "--script", p.browserScript(navigate(host))}
	p.do("", 0, run...)
	first := p.lastRun().Dir
	recent, replayed, oldest := p.age(first, 10, 3e9), p.age(first, 40, 0), p.age(first, 400, 0)

	other := p.write("other.yaml", settings)
	p.do("", 0, append(run, "--config", other)...)
	p.do("", 0, "runs", "replay", replayed, "--confirm", "off", "--config", other)
	p.wantAgedRuns(recent, replayed, oldest)

	p.write("config.yaml", settings+"\nrecord: {keep_days: 30}")
	wantIn(t, p.do("", 0, "runs", "replay", replayed, "--confirm", "off"),
		"Deleted 1 run of "+time.Now().AddDate(0, 0, -400).Format(time.DateOnly), "30 days (record.keep_days)")
	p.wantAgedRuns(recent, replayed)

	p.write("config.yaml", settings+"\nrecord: {max_megabytes: 500}")
	wantIn(t, p.do("", 0, run...), "Deleted 2 runs from", "(3.0 GB)", "500 MB of runs (record.max_megabytes)")
	p.wantAgedRuns()
}

func TestWindowOffersToClearALargeHistoryAndDeletesNothingUnasked(t *testing.T) {
	s := newSeat(t)
	var ids []string
	for days := 1; days <= 5; days++ {
		ids = append(ids, s.age("../history/testdata/format1/20261201-090000-sample", 20*days, 450e6))
	}
	s.start()
	amber := near(color.RGBA{R: 0x47, G: 0x36, B: 0x0a}, 2)
	s.awaitStart(true)
	window, warning := s.button(false, amber)
	s.wantAgedRuns(ids...)
	s.user.Click(image.Pt(window.Centre().X+330, warning.Y)) // Clear old runs…
	_, confirm := s.button(false, danger)
	s.wantAgedRuns(ids...)
	s.user.Click(confirm)
	xtest.Eventually(t, fmt.Sprint("only ", ids[:2]), func() bool { return slices.Equal(s.agedRuns(), ids[:2]) })
}
