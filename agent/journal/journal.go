// Package journal keeps the record of a run: a folder with journal.jsonl, one
// JSON object a line, and the frames, each named by its content.
package journal

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/store"
)

const (
	format   = 1
	fileName = "journal.jsonl"
	lockName = "live.lock"
	idLayout = "20060102-150405"
)

// header is the first line of a journal.
type header struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
}

// A Writer records one run. It is an agent.Recorder, and is not safe for
// concurrent use.
type Writer struct {
	dir    string
	file   *os.File
	lock   *flock.Flock
	frames map[string]bool
	err    error
}

// New returns a Writer for a new run in the folder of all runs. Nothing is
// created before the first entry. Only the user can read what is.
func New(runs string) *Writer {
	id := time.Now().UTC().Format(idLayout) + "-" + strings.ToLower(rand.Text()[:6])
	return &Writer{dir: filepath.Join(runs, id), frames: map[string]bool{}}
}

// Dir returns the run's folder, whose name is the run's ID.
func (w *Writer) Dir() string { return w.dir }

// Append writes the entry's frames and then the entry. After one failure every
// call fails, so that a record never has a hole in the middle.
func (w *Writer) Append(e agent.Entry) error {
	if w.err == nil {
		first := w.lock == nil
		err := w.append(e)
		if err != nil && first { // On a full disk each try would leave an empty run.
			_ = errors.Join(w.Close(), os.RemoveAll(w.dir))
		}
		w.err = err
	}
	return w.err
}

func (w *Writer) append(e agent.Entry) error {
	if w.file == nil {
		if err := w.create(); err != nil {
			return err
		}
	}
	for _, frame := range framesOf(e) {
		if err := w.storeFrame(frame); err != nil {
			return err
		}
	}
	// An encoder writes a line in one piece, so a crash can tear only the last.
	if err := json.NewEncoder(w.file).Encode(e); err != nil {
		return err
	}
	switch e.Kind {
	case agent.EntryCall, agent.EntryTarget, agent.EntryVerdict, agent.EntryReply, agent.EntryForecast:
		return nil // flushed with the start or the result that follows, before any action
	default:
		return w.file.Sync()
	}
}

// Rewrite implements agent.Rewriter. A crash leaves the old record or the new one.
func (w *Writer) Rewrite(change func(agent.Entry) agent.Entry) error {
	if w.err == nil && w.file != nil {
		w.err = w.rewrite(change)
	}
	return w.err
}

func (w *Writer) rewrite(change func(agent.Entry) agent.Entry) error {
	entries, err := read(w.dir)
	if err != nil {
		return err
	}
	var changed []agent.Entry
	for _, e := range entries {
		changed = append(changed, change(e))
	}
	if reflect.DeepEqual(entries, changed) {
		return nil
	}
	path := filepath.Join(w.dir, fileName)
	if err := store.Replace(path, func(file io.Writer) error {
		lines := json.NewEncoder(file)
		err := lines.Encode(header{format, filepath.Base(w.dir)})
		for _, e := range changed {
			err = cmp.Or(err, lines.Encode(e))
		}
		return errors.Join(err, w.file.Close()) // Windows replaces no file that is open
	}); err != nil {
		return err
	}
	w.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return errors.Join(err, syncDir(w.dir))
}

func (w *Writer) create() (err error) {
	if err := os.MkdirAll(w.dir, 0o700); err != nil {
		return err
	}
	w.lock = flock.New(filepath.Join(w.dir, lockName))
	_ = w.lock.Lock() // where a file system has no locks, the run only seems to have ended
	if w.file, err = os.OpenFile(filepath.Join(w.dir, fileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
		return err
	}
	if err := json.NewEncoder(w.file).Encode(header{format, filepath.Base(w.dir)}); err != nil {
		return err
	}
	return errors.Join(syncDir(w.dir), syncDir(filepath.Dir(w.dir)))
}

func framesOf(e agent.Entry) []*tool.Frame {
	switch {
	case e.Target != nil && e.Target.Frame != nil:
		return []*tool.Frame{e.Target.Frame}
	case e.Result != nil && e.Result.Frame != nil:
		return []*tool.Frame{e.Result.Frame}
	default:
		return e.Frames
	}
}

func framePath(dir string, frame *tool.Frame) (string, error) {
	if frame.ID == "" || strings.Trim(frame.ID, "0123456789abcdef") != "" {
		return "", fmt.Errorf("%.40q is not the ID of a frame", frame.ID)
	}
	return filepath.Join(dir, frame.ID+".jpg"), nil
}

func (w *Writer) storeFrame(frame *tool.Frame) error {
	if w.frames[frame.ID] {
		return nil
	}
	path, err := framePath(w.dir, frame)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(frame.JPEG)
	w.frames[frame.ID] = true
	return errors.Join(err, file.Sync(), file.Close(), syncDir(w.dir))
}

// syncDir makes the names in a folder survive a power cut.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // a folder cannot be flushed there, and NTFS journals names itself
	}
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	_ = file.Sync() // some network file systems refuse it, and the data is still safe
	return file.Close()
}

// Close ends the record.
func (w *Writer) Close() error {
	if lock := w.lock; lock != nil {
		w.lock = nil
		defer os.Remove(lock.Path())
		defer lock.Close()
	}
	file := w.file
	w.file, w.err = nil, os.ErrClosed
	if file == nil {
		return nil
	}
	return errors.Join(file.Sync(), file.Close())
}

// Exists reports whether a folder has a record, whole or not.
func Exists(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, fileName))
	return !errors.Is(err, os.ErrNotExist)
}
