package wayland

import (
	"os"
	"path/filepath"
	"strconv"
)

// notes keeps a file for each window in a folder that, like the windows, ends with the
// user's session. Neither desktop gives a later window the same id.
type notes struct{}

func notesFolder() string { return filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "chaperone-notes") }

// SetNote implements [screen.Annotator].
func (notes) SetNote(window uint64, note string) {
	if dir := notesFolder(); filepath.IsAbs(dir) && os.MkdirAll(dir, 0o700) == nil {
		_ = os.WriteFile(filepath.Join(dir, strconv.FormatUint(window, 10)), []byte(note), 0o600) // This run still knows.
	}
}

// Notes implements [screen.Annotator].
func (notes) Notes() map[uint64]string {
	all := map[uint64]string{}
	files, _ := os.ReadDir(notesFolder())
	for _, file := range files {
		id, err := strconv.ParseUint(file.Name(), 10, 64)
		if note, _ := os.ReadFile(filepath.Join(notesFolder(), file.Name())); err == nil && len(note) > 0 {
			all[id] = string(note)
		}
	}
	return all
}
