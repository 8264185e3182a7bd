package x11

import (
	"os"
	"strconv"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// A terminal says which windows may show this process's terminal. The zero
// terminal has none.
type terminal struct {
	client xproto.Window
	pid    int
	// anywhere is set when it could be the window of any terminal emulator.
	anywhere bool
}

func (t terminal) owns(w window) bool {
	return w.client == t.client || t.pid != 0 && w.pid == t.pid || t.anywhere && screen.IsEmulator(w.class)
}

func (f *windowFinder) findTerminal() terminal {
	var t terminal
	if id, err := strconv.ParseUint(os.Getenv("WINDOWID"), 0, 32); err == nil {
		t.client = f.identify(f.conn.Top(xproto.Window(id))).client
	}
	if t.client == 0 {
		t.pid = f.ancestorWithWindows()
	}
	t.anywhere = screen.TerminalIsUnknown(t != terminal{})
	return t
}

func (f *windowFinder) ancestorWithWindows() int {
	owners := map[int]bool{}
	for _, frame := range f.conn.Children(f.conn.Root) {
		if client := f.clientIn(frame); f.ordinary(client) {
			owners[int(f.conn.Number(client, "_NET_WM_PID"))] = true
		}
	}
	return screen.NearestAncestor(func(pid int) bool { return owners[pid] })
}
