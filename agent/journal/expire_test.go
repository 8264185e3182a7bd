package journal_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
)

func TestTrimDeletesTheOldestButNoLiveRunAndNoDownload(t *testing.T) {
	runs, entry := t.TempDir(), agent.Entry{Text: strings.Repeat("x", 1000)}
	live := journal.New(runs)
	must(t, live.Append(entry))
	defer live.Close()
	ids := []string{"20200101-000000-live", "20200102-000000-a", "20200103-000000-b", "20200104-000000-c", "20200105-000000-d"}
	must(t, os.Rename(live.Dir(), filepath.Join(runs, ids[0])))
	for _, id := range ids[1:] {
		must(t, os.Rename(write(t, runs, entry), filepath.Join(runs, id)))
	}
	download := filepath.Join(runs, ids[1], "photo.jpg")
	must(t, os.WriteFile(download, nil, 0o600))

	must(t, journal.Trim(runs, 2500))
	kept, _ := filepath.Glob(filepath.Join(runs, "*", "journal.jsonl"))
	for i, path := range kept {
		kept[i] = filepath.Base(filepath.Dir(path))
	}
	if _, err := os.Stat(download); err != nil || !slices.Equal(kept, []string{ids[0], ids[3], ids[4]}) {
		t.Errorf("kept %v, and the download: %v", kept, err)
	}
	must(t, journal.Expire(runs, time.Now().Add(time.Hour)))
	if err := journal.Delete(filepath.Join(runs, ids[0])); err == nil || !strings.Contains(err.Error(), "still going") {
		t.Errorf("deleting a live run: %v", err)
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
