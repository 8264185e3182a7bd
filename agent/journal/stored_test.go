package journal_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/journal"
)

func TestOnlyARecordsOwnFilesAreMeasuredAndDeleted(t *testing.T) {
	runs, entry := t.TempDir(), agent.Entry{Text: strings.Repeat("x", 1000)}
	live := journal.New(runs)
	must(t, live.Append(entry))
	defer live.Close()
	ended := filepath.Join(runs, "20200102-000000-a")
	must(t, os.Rename(write(t, runs, entry), ended))
	download := filepath.Join(ended, "photo.jpg")
	must(t, os.WriteFile(download, make([]byte, 5000), 0o600))
	must(t, os.Mkdir(filepath.Join(runs, "holiday photos"), 0o700))

	stored, err := journal.Measure(runs)
	if err != nil || len(stored) != 2 || !stored[0].Live || stored[1].Live || stored[1].Bytes/1000 != 1 || stored[1].Written.Year() == 2020 {
		t.Fatalf("measured %+v, %v", stored, err)
	}
	if err := journal.Delete(live.Dir()); err == nil || !strings.Contains(err.Error(), "still going") {
		t.Errorf("deleting a live run: %v", err)
	}
	must(t, journal.Delete(ended))
	stored, _ = journal.Measure(runs)
	if _, err := os.Stat(download); err != nil || len(stored) != 1 {
		t.Errorf("%+v are left, and the download: %v", stored, err)
	}
}

func TestEndsAreFoundWhateverTheLinesLength(t *testing.T) {
	for _, length := range []int{1, 40_000} {
		dir := write(t, t.TempDir(), agent.Entry{Text: "first"}, agent.Entry{Text: "middle"}, agent.Entry{Text: strings.Repeat("z", length)})
		file, err := os.OpenFile(filepath.Join(dir, "journal.jsonl"), os.O_APPEND|os.O_WRONLY, 0)
		must(t, err)
		_, err = file.WriteString(`{"kind": "torn`)
		must(t, err)
		must(t, file.Close())
		if first, last, err := journal.Ends(dir); err != nil || first.Text != "first" || len(last.Text) != length {
			t.Errorf("%q, %d characters, %v", first.Text, len(last.Text), err)
		}
	}
}
