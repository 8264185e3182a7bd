package ui

import (
	"fmt"
	"image"
	"io"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"chaperone/internal/demo"
	"chaperone/ui/internal/fynefix"
	"chaperone/ui/internal/kit"
)

// Practice shows the demo's practice window until in is closed, and reports on
// out as package demo describes.
func Practice(in io.Reader, out io.Writer) {
	a := newFyneApp()
	w := a.NewWindow(demo.PracticeTitle)

	name, newsletter := widget.NewEntry(), widget.NewCheck("Send me the newsletter", nil)
	count, tickets := kit.Label("Tickets: 1", kit.Quiet), widget.NewSlider(1, 6)
	tickets.OnChanged = func(n float64) { count.Set(fmt.Sprintf("Tickets: %.0f", n)) }
	status := kit.Wrapped("Nothing here is real, saved or sent.", kit.Quiet)
	book := kit.NewButton("Book", kit.Look{Fill: kit.GreenFill, Ink: kit.Green}, func() {
		text := booking(name.Text, int(tickets.Value), newsletter.Checked)
		status.Set(text)
		fmt.Fprintln(out, text)
	})

	content := container.NewWithoutLayout()
	put := func(o fyne.CanvasObject, r image.Rectangle) {
		content.Add(kit.Place(o, fyne.NewPos(float32(r.Min.X), float32(r.Min.Y)), fyne.NewSize(float32(r.Dx()), float32(r.Dy()))))
	}
	put(kit.Box(kit.Style{Fill: kit.Paper}, kit.OnPainted(func() { fmt.Fprintln(out, demo.PracticeReady) })), image.Rectangle{Max: demo.PracticeSize})
	put(kit.Label("An evening of engines", kit.Title), image.Rect(24, 22, 416, 50))
	put(kit.Label("Name", kit.Quiet), image.Rect(24, 72, 416, 92))
	put(name, demo.NameField)
	put(newsletter, demo.NewsletterBox)
	put(count, image.Rect(24, 192, 416, 212))
	put(tickets, demo.TicketsSlider)
	put(book, demo.BookButton)
	put(status, image.Rect(24, 308, 416, 348))

	w.SetPadded(false)
	w.SetContent(content)
	w.Resize(fyne.NewSize(float32(demo.PracticeSize.X), float32(demo.PracticeSize.Y)))
	w.SetFixedSize(true)
	if w, ok := w.(desktop.Window); ok {
		w.RequestPosition(160, 160) // This is clear of the panel, which docks on the right.
	}
	go func() {
		_, _ = io.Copy(io.Discard, in) // However it ends, the parent has gone.
		fyne.Do(a.Quit)
	}()
	w.Show()
	fynefix.Run(a, func() {})
}

func booking(name string, tickets int, newsletter bool) string {
	if name = strings.TrimSpace(name); name == "" {
		return "Not booked: the name is missing."
	}
	plural, subscribed := "s", "no"
	if tickets == 1 {
		plural = ""
	}
	if newsletter {
		subscribed = "with"
	}
	return fmt.Sprintf("Booked %d ticket%s for %s, %s newsletter.", tickets, plural, name, subscribed)
}
