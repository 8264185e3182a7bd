package demo

import "image"

// PracticeTitle is the practice window's title, and so its class: it is not Chaperone's, which
// is why the agent may see and use the window.
const PracticeTitle = "Practice window"

// PracticeReady is the line that the window writes once it is drawn. After it comes a
// line for each press of its button, with the text that it shows.
const PracticeReady = "ready"

// PracticeSize and the controls' places are in logical pixels. The window is not resizable.
var (
	PracticeSize  = image.Pt(440, 350)
	NameField     = image.Rect(24, 96, 416, 134)
	NewsletterBox = image.Rect(18, 144, 260, 180)
	TicketsSlider = image.Rect(18, 214, 422, 244)
	BookButton    = image.Rect(24, 256, 184, 296)
)
