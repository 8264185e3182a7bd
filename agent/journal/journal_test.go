package journal_test

import (
	"bytes"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/tool"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, runs string, entries ...agent.Entry) string {
	t.Helper()
	w := journal.New(runs)
	for _, e := range entries {
		must(t, w.Append(e))
	}
	must(t, w.Close())
	return w.Dir()
}

func TestRecordIsPrivateAndReadsBackWithEachFrameOnce(t *testing.T) {
	area := image.Rect(0, 0, 20, 10)
	frame, err := tool.NewFrame(image.NewGray(area), area)
	must(t, err)
	runs := filepath.Join(t.TempDir(), "runs")
	dir := write(t, runs,
		agent.Entry{Kind: agent.EntryTarget, Target: &tool.Target{Frame: frame, Path: []image.Point{{3, 4}}}},
		agent.Entry{Kind: agent.EntrySent, Frames: []*tool.Frame{frame}, To: "provider.test"})

	entries, err := journal.Read(dir)
	must(t, err)
	loaded, err := journal.LoadFrame(dir, entries[0].Target.Frame)
	must(t, err)
	if len(entries) != 2 || entries[0].Target.Path[0] != image.Pt(3, 4) || loaded.Area != area || !bytes.Equal(loaded.JPEG, frame.JPEG) {
		t.Errorf("read back %+v", entries)
	}
	if data, _ := os.ReadFile(filepath.Join(dir, "journal.jsonl")); !bytes.HasPrefix(data, []byte(`{"format":1,`)) {
		t.Errorf("the journal starts %.40s", data)
	}
	files := 0
	must(t, filepath.Walk(runs, func(path string, info fs.FileInfo, err error) error {
		if files++; err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
	if files != 4 {
		t.Errorf("%d files and folders, want runs, the run, its journal and one frame", files)
	}
}

func TestRecordCutAtAnyByteKeepsItsWholeLines(t *testing.T) {
	dir := write(t, t.TempDir(), agent.Entry{Kind: agent.EntryRun, Text: "a\nb"}, agent.Entry{Kind: agent.EntryEnd})
	path := filepath.Join(dir, "journal.jsonl")
	data, err := os.ReadFile(path)
	must(t, err)
	for n := range len(data) + 1 {
		must(t, os.WriteFile(path, data[:n], 0o600))
		entries, err := journal.Read(dir)
		if want := max(0, bytes.Count(data[:n], []byte("\n"))-1); err != nil || len(entries) != want {
			t.Fatalf("cut at %d: %d entries, %v; want %d", n, len(entries), err, want)
		}
	}
}

func TestFrameIDCannotLeaveTheFolderAndAFailureIsFinal(t *testing.T) {
	w := journal.New(t.TempDir())
	defer w.Close()
	if w.Append(agent.Entry{Frames: []*tool.Frame{{ID: "../x"}}}) == nil || w.Append(agent.Entry{}) == nil {
		t.Fatal("both entries should fail")
	}
}
