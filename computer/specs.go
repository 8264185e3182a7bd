package computer

import (
	"errors"
	"image"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/toolarg"
)

const prefix = "computer_"

// Specs lists the tools. It reads nothing from the screen.
func (s *Set) Specs() []tool.Spec {
	point := func(x, y, what string, required bool) []tool.Param {
		return []tool.Param{
			{Name: x, Kind: tool.Integer, Required: required, Description: "Pixels from the screenshot's left edge" + what},
			{Name: y, Kind: tool.Integer, Required: required, Description: "Pixels from the screenshot's top edge" + what},
		}
	}
	modifiers := tool.Param{
		Name: "modifiers", Kind: tool.String, Max: toolarg.MaxKeyText,
		Description: "Keys to hold meanwhile, such as ctrl+shift. Any of ctrl, alt, shift and super.",
	}
	duration := tool.Param{Name: "duration", Kind: tool.Number, Required: true, Max: toolarg.MaxSeconds, Description: "Seconds, up to 100."}
	text := func(limit float64, description string) tool.Param {
		return tool.Param{Name: "text", Kind: tool.String, Required: true, Min: 1, Max: limit, Description: description}
	}
	word := func(name string, required bool, description string) tool.Param {
		return tool.Param{Name: name, Kind: tool.String, Required: required, Max: toolarg.MaxKeyText, Description: description}
	}
	window := word("window", false, "Its id, or its application's name. Left out, the open menu or else the focused window.")
	ref := word("ref", false, "An element's ref, such as ref_7, in place of x and y.")
	place := append(point("x", "y", ". With no ref, x and y, it is where you last put the pointer.", false), ref, modifiers)
	click := func() []tool.Param { return append(slices.Clip(place), toolarg.HoldParam) }

	specs := []tool.Spec{
		{Name: "screenshot", LookOnly: true, Description: "Take a screenshot. Every coordinate is a pixel of it."},
		{Name: "cursor_position", LookOnly: true, Description: "Say where you last put the pointer."},
		{Name: "zoom", LookOnly: true, Description: "Look at part of the screen at its full resolution.", Params: []tool.Param{{
			Name: "region", Kind: tool.Integers, Required: true, Min: 4, Max: 4,
			Description: "[x0, y0, x1, y1]: the top left and bottom right corners, in the screenshot's pixels.",
		}}},
		{Name: "wait", LookOnly: true, Description: "Wait, as for an application to start.", Params: []tool.Param{duration}},
		{Name: "list_windows", LookOnly: true, Description: "List the windows on the screen, and say which has the focus."},
		{Name: "read_window", LookOnly: true, Description: "List the elements that a window has in view, with their refs, in up to 8,000 characters.", Params: []tool.Param{
			window,
			{Name: "filter", Kind: tool.String, Enum: []string{"interactive", "all"}, Description: "Only the controls, or all, in up to 50,000."},
			word("ref", false, "Read only this element, with more of its value, and what is inside it."),
		}},
		{Name: "find", LookOnly: true, Description: "Find up to 20 elements in view in a window, the best match first.", Params: []tool.Param{
			word("query", true, "Words that the element or its row shows, and what it is, such as: Save button. For a sheet's cell, its name, such as B2."), window,
		}},
		{Name: "focus_window", Description: "Raise a window, and give it the focus.", Params: []tool.Param{word("window", true, "Its id, or its application's name.")}},
		{Name: "launch", Description: "Start an installed application.", Params: []tool.Param{word("app", true, "Its name in the desktop's menu, such as LibreOffice Calc.")}},
		{Name: "left_click", Description: "Click the left mouse button.", Params: click()},
		{Name: "right_click", Description: "Click the right mouse button.", Params: click()},
		{Name: "middle_click", Description: "Click the middle mouse button.", Params: click()},
		{Name: "double_click", Description: "Double-click the left mouse button.", Params: click()},
		{Name: "triple_click", Description: "Triple-click the left mouse button, as to select a line.", Params: click()},
		{Name: "mouse_move", Description: "Move the pointer.", Params: append(point("x", "y", ".", false), ref)},
		{Name: "left_mouse_down", Description: "Begin a drag where you last put the pointer. Follow it with mouse_move and " +
			"left_mouse_up. Nothing happens on screen until left_mouse_up, and any other action drops the drag."},
		{Name: "left_mouse_up", Description: "Perform the drag begun with left_mouse_down, and release the button."},
		{
			Name: "left_click_drag", Description: "Drag in a straight line with the left mouse button held.",
			Params: append(slices.Concat(point("start_x", "start_y", " to the start.", false), point("x", "y", " to the end.", false)),
				word("start_ref", false, "The element to drag, in place of start_x and start_y."), word("ref", false, "The element to drop it on, in place of x and y."),
				modifiers, toolarg.PauseParam),
		},
		{Name: "scroll", Description: "Turn the mouse wheel over a point.", Params: append(slices.Clip(place),
			tool.Param{Name: "direction", Kind: tool.String, Required: true, Enum: []string{"up", "down", "left", "right"}},
			tool.Param{Name: "amount", Kind: tool.Integer, Min: 1, Max: toolarg.MaxNotches, Description: "Notches of the wheel; 3 if left out."},
		)},
		{Name: "type", Description: "Type text into the focused window.", Params: []tool.Param{
			text(toolarg.MaxText, "Any text of up to 10,000 characters. A newline presses Enter, and a tab presses Tab."),
			word("ref", false, "The field or cell, if not the one that has the focus. It is clicked first."),
		}},
		{Name: "key", Description: "Press keys in the focused window.", Params: []tool.Param{
			text(toolarg.MaxKeyText, "A key or chord such as Return, Page_Down or ctrl+s, or several with spaces between them."),
			{Name: "repeat", Kind: tool.Integer, Min: 1, Max: toolarg.MaxRepeat, Description: "How many times; once if left out."},
		}},
		{Name: "hold_key", Description: "Hold down a key or chord for a time.", Params: []tool.Param{
			text(toolarg.MaxKeyText, "One key or chord, such as shift or ctrl+Down."), duration,
		}},
	}
	for i := range specs {
		specs[i].Name, specs[i].Surface, specs[i].Unconfined = prefix+specs[i].Name, s.surface, s.unconfined
	}
	return specs
}

// A request is a call's name, without the prefix, and the arguments of all tools.
type request struct {
	name string
	toolarg.Args
	Window, Filter, Query, App string
}

func (s *Set) read(call tool.Call) (r request, lookOnly bool, err error) {
	r, lookOnly, err = toolarg.Read[request]("desktop", s.Specs(), call)
	r.name = strings.TrimPrefix(call.Name, prefix)
	return r, lookOnly, err
}

// surfacePoint turns a pair of arguments into a point of the surface.
func surfacePoint(layout *tool.Frame, x, y *int) (image.Point, error) {
	if x == nil || y == nil {
		return image.Point{}, errors.New("give both x and y, or neither to stay where you last put the pointer")
	}
	return toolarg.Point(layout, *x, *y)
}
