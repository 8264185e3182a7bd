package journal_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/tool"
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

func TestRunWhoseFirstEntryCannotBeWrittenLeavesNothing(t *testing.T) {
	runs := t.TempDir()
	err := journal.New(runs).Append(agent.Entry{Frames: []*tool.Frame{{ID: "no id"}}})
	if left, _ := os.ReadDir(runs); err == nil || errors.Is(err, os.ErrClosed) || len(left) > 0 {
		t.Errorf("got %v, and %v is left", err, left)
	}
}
