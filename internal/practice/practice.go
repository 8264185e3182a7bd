// Package practice describes the demo's practice window, for the process that
// draws it and for the script that aims at it.
package practice

import "image"

// Title is the window's title, and so its class: it is not Chaperone's, which
// is why the agent may see and use the window.
const Title = "Practice window"

// Ready is the line that the window writes once it is drawn. After it comes a
// line for each press of its button, with the text that it shows.
const Ready = "ready"

// Size and the controls' places are in logical pixels. The window is not resizable.
var (
	Size       = image.Pt(440, 350)
	Name       = image.Rect(24, 96, 416, 134)
	Newsletter = image.Rect(18, 144, 260, 180)
	Tickets    = image.Rect(18, 214, 422, 244)
	Book       = image.Rect(24, 256, 184, 296)
)
