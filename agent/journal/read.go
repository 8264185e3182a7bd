package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// Read returns the entries of the run in a folder. A last line that a crash
// tore is left out, and so are passwords. Frames come without their pictures;
// see LoadFrame.
func Read(dir string) ([]agent.Entry, error) {
	entries, err := read(dir)
	return agent.WithoutPasswords(entries), err
}

func read(dir string) ([]agent.Entry, error) {
	path := filepath.Join(dir, fileName)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var entries []agent.Entry
	number := 0
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		if number++; number == 1 {
			var h header
			if json.Unmarshal(line, &h) != nil || h.Format != format {
				return nil, fmt.Errorf("%s is not a record of format %d; a newer Chaperone may open it", path, format)
			}
			continue
		}
		var e agent.Entry
		if err := json.Unmarshal(line, &e); err != nil {
			return entries, fmt.Errorf("%s:%d: the line is damaged: %w", path, number, err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// LoadFrame returns a frame of the run in a folder, with its picture.
func LoadFrame(dir string, frame *tool.Frame) (*tool.Frame, error) {
	path, err := framePath(dir, frame)
	if err != nil {
		return nil, err
	}
	loaded := *frame
	if loaded.JPEG, err = os.ReadFile(path); err != nil {
		return nil, err
	}
	return &loaded, nil
}
