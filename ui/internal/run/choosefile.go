package run

import (
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"chaperone/agent"
	"chaperone/internal/card"
)

// chooseFile shows a chooser inside the run's window, where the agent can neither
// see nor reach it. It begins in the folder of a file, if that has one. The path is empty for no choice.
func (ctl *controller) chooseFile(near string, chosen func(path string)) (dismiss func()) {
	window := ctl.window()
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, _ error) {
		if file == nil {
			chosen("")
			return
		}
		_ = file.Close() // It was only opened.
		chosen(filepath.FromSlash(file.URI().Path()))
	}, window)
	if info, err := os.Stat(filepath.Dir(near)); err == nil && info.IsDir() && filepath.IsAbs(near) {
		if folder, err := storage.ListerForURI(storage.NewFileURI(filepath.Dir(near))); err == nil {
			chooser.SetLocation(folder)
		}
	}
	chooser.SetView(dialog.ListView)
	chooser.SetConfirmText("Upload")
	chooser.Show()
	chooser.Resize(window.Canvas().Size().Min(fyne.NewSize(760, 560)))
	return chooser.Hide
}

// chooseFile has the user pick the file of an upload, which approves it.
func (q *question) chooseFile() {
	if !q.open() || q.dismissChooser != nil {
		return
	}
	step := q.request.Steps[0]
	q.ctl.run.Extend(q.request.ID)
	first, _, _ := strings.Cut(step.Target.Text, "\n")
	q.dismissChooser = q.ctl.chooseFile(first, func(path string) {
		if q.dismissChooser = nil; path != "" && q.open() {
			q.give(agent.Answer{Choice: agent.Yes, Edited: card.WithFile(step, path)}, 0)
		}
	})
}
