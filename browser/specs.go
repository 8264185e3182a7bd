package browser

import (
	"slices"

	"chaperone/agent/tool"
	"chaperone/internal/toolarg"
)

const (
	prefix    = "browser_"
	fetchTool = "fetch_webpage_rendered"

	maxURL     = 8_000
	maxScript  = 100_000
	maxMatches = 20
	maxUploads = 20
	maxSteps   = 50
)

var optIn = []string{"file_upload", "javascript_exec", "run_script"}

// Specs lists the tools. It starts nothing.
func (s *Set) Specs() []tool.Spec { return slices.Clone(s.specs) }

func declare(options Options) []tool.Spec {
	specs := slices.DeleteFunc(slices.Concat(tabSpecs(), lookSpecs(), inputSpecs(), fileSpecs()), func(spec tool.Spec) bool {
		return slices.Contains(optIn, spec.Name) && spec.Name != "file_upload" && !slices.Contains(options.Enable, spec.Name)
	})
	for i := range specs {
		spec := &specs[i]
		if spec.Surface = tool.Browser; options.CDPURL != "" {
			spec.Surface = tool.UserBrowser
		}
		if !slices.ContainsFunc(spec.Params, func(p tool.Param) bool { return p.Name == "tab_id" }) {
			spec.Params = append(slices.Clip(spec.Params), optional(word("tab_id", 40, "The tab, if not the current one.")))
		}
		if spec.Name != fetchTool {
			spec.Name = prefix + spec.Name
		}
	}
	return specs
}

func word(name string, limit float64, description string) tool.Param {
	return tool.Param{Name: name, Kind: tool.String, Required: true, Min: 1, Max: limit, Description: description}
}

func optional(p tool.Param) tool.Param {
	p.Required, p.Min = false, 0
	return p
}

func params(list ...tool.Param) []tool.Param { return list }

var (
	refParam       = word("ref", 40, "An element's ref, such as ref_7.")
	modifiersParam = optional(word("modifiers", toolarg.MaxKeyText, "Keys to hold meanwhile, such as ctrl+shift. Any of ctrl, alt, shift and super."))
)

// placeParams name an element or a point.
func placeParams(more ...tool.Param) []tool.Param {
	return append(params(
		optional(refParam),
		tool.Param{Name: "x", Kind: tool.Integer, Description: "Instead of ref: pixels from the screenshot's left edge."},
		tool.Param{Name: "y", Kind: tool.Integer, Description: "Instead of ref: pixels from the screenshot's top edge."},
	), more...)
}

func tabSpecs() []tool.Spec {
	id := word("tab_id", 40, "A tab's id, from browser_list_tabs.")
	return []tool.Spec{
		{Name: "navigate", Description: "Open an address, and see the top of its page.", Params: params(
			word("url", maxURL, "The address; with no scheme, https. Or one of back, forward and reload."),
		)},
		{Name: "new_tab", Description: "Open a tab and make it the current one.", Params: params(
			optional(word("url", maxURL, "The address; left out, the tab is blank.")),
		)},
		{Name: "list_tabs", LookOnly: true, Description: "List the tabs."},
		{Name: "switch_tab", LookOnly: true, Description: "Make a tab the current one.", Params: params(id)},
		{Name: "close_tab", LookOnly: true, Description: "Close a tab that you opened.", Params: params(id)},
		{Name: "dialog", Description: "Answer the alert, confirm or prompt that a page has opened.", Params: params(
			tool.Param{Name: "accept", Kind: tool.Boolean, Required: true, Description: "True for OK, false for Cancel."},
			optional(word("text", toolarg.MaxText, "The answer to a prompt.")),
		)},
		{Name: fetchTool, Description: "Read a page's text, after its scripts have run, in a throwaway tab. Up to 20,000 characters.", Params: params(
			word("url", maxURL, "The address; with no scheme, https."),
		)},
	}
}

func lookSpecs() []tool.Spec {
	specs := []tool.Spec{
		{Name: "read_page", Description: "List the page's elements with their refs. With no arguments: the controls and text " +
			"in view, in up to 8,000 characters. Otherwise up to 50,000.", Params: params(
			tool.Param{Name: "filter", Kind: tool.String, Enum: []string{"interactive", "all"}, Description: "The whole page's controls, or its text as well."},
			optional(word("ref", 40, "Read only what is inside this element.")),
			tool.Param{Name: "depth", Kind: tool.Integer, Min: 1, Max: 100, Description: "How many levels of the list to give."},
		)},
		{Name: "find", Description: "Find up to 20 elements anywhere on the page, the best match first.", Params: params(
			word("query", toolarg.MaxKeyText, "Words that the element or its row shows, and what it is, such as: add to cart button for the blue mug."),
		)},
		{Name: "get_page_text", Description: "Read the whole page's text, 20,000 characters at a time.", Params: params(
			tool.Param{Name: "offset", Kind: tool.Integer, Max: 1e9, Description: "The character to start at."},
		)},
		{Name: "screenshot", Description: "Take a screenshot of the viewport. Every coordinate is a pixel of it.", Params: params(
			tool.Param{Name: "save", Kind: tool.Boolean, Description: "Also save it for the user, as a PNG."},
		)},
		{Name: "zoom", Description: "Look at part of the viewport, enlarged.", Params: params(tool.Param{
			Name: "region", Kind: tool.Integers, Required: true, Min: 4, Max: 4,
			Description: "[x0, y0, x1, y1]: the top left and bottom right corners, in the screenshot's pixels.",
		})},
		{Name: "wait", Description: "Wait for text to appear, or for a time, and see what changed.", Params: params(
			optional(word("text", toolarg.MaxKeyText, "Text to wait for, in any case.")),
			tool.Param{Name: "duration", Kind: tool.Number, Max: toolarg.MaxSeconds, Description: "Seconds, up to 100. With text, the longest wait; 10 if left out."},
		)},
		{Name: "hover", Description: "Rest the pointer on an element or a point.", Params: placeParams()},
		{Name: "mouse_move", Description: "Move the pointer, also during a drag.", Params: placeParams()},
		{Name: "scroll", Description: "Turn the mouse wheel over an element, a point or else the middle of the page.", Params: placeParams(
			tool.Param{Name: "direction", Kind: tool.String, Required: true, Enum: []string{"up", "down", "left", "right"}},
			tool.Param{Name: "amount", Kind: tool.Integer, Min: 1, Max: toolarg.MaxNotches, Description: "Notches of 100 pixels; 3 if left out."},
		)},
		{Name: "scroll_to", Description: "Scroll an element into view.", Params: params(refParam)},
		{Name: "read_console", Description: "Read the console's lines since you last did, up to 200."},
		{Name: "read_network", Description: "List the page's requests since you last did, up to 200."},
	}
	for i := range specs {
		specs[i].LookOnly = true
	}
	return specs
}

func inputSpecs() []tool.Spec {
	corner := func(name, description string) tool.Param {
		return tool.Param{Name: name, Kind: tool.Integer, Description: description}
	}
	return []tool.Spec{
		{Name: "left_click", Description: "Click an element or a point.", Params: placeParams(modifiersParam, toolarg.HoldParam)},
		{Name: "right_click", Description: "Click with the right mouse button.", Params: placeParams(modifiersParam, toolarg.HoldParam)},
		{Name: "middle_click", Description: "Click with the middle mouse button.", Params: placeParams(modifiersParam, toolarg.HoldParam)},
		{Name: "double_click", Description: "Double-click an element or a point.", Params: placeParams(modifiersParam, toolarg.HoldParam)},
		{Name: "triple_click", Description: "Triple-click, as to select a line.", Params: placeParams(modifiersParam, toolarg.HoldParam)},
		{Name: "left_click_drag", Description: "Drag in a straight line, to an element or a point.", Params: placeParams(
			optional(word("start_ref", 40, "The element to drag.")),
			corner("start_x", "Instead of start_ref: pixels from the screenshot's left edge to the start."),
			corner("start_y", "Instead of start_ref: pixels from the screenshot's top edge to the start."), modifiersParam, toolarg.PauseParam,
		)},
		{Name: "left_mouse_down", Params: placeParams(), Description: "Begin a drag. Follow it with mouse_move and left_mouse_up. " +
			"Nothing reaches the page until left_mouse_up, and any other action drops the drag."},
		{Name: "left_mouse_up", Description: "Perform the drag begun with left_mouse_down, and release the button.", Params: placeParams()},
		{Name: "type", Description: "Type text, after whatever a field already holds.", Params: params(
			word("text", toolarg.MaxText, "Any text of up to 10,000 characters. A newline presses Enter, and a tab presses Tab."),
			optional(word("ref", 40, "The field, if not the one that has the focus.")),
		)},
		{Name: "key", Description: "Press keys in the element that has the focus.", Params: params(
			word("text", toolarg.MaxKeyText, "A key or chord such as Enter, Page_Down or ctrl+a, or several with spaces between them."),
			tool.Param{Name: "repeat", Kind: tool.Integer, Min: 1, Max: toolarg.MaxRepeat, Description: "How many times; once if left out."},
		)},
		{Name: "hold_key", Description: "Hold down a key or chord for a time.", Params: params(
			word("text", toolarg.MaxKeyText, "One key or chord, such as shift or ctrl+Down."),
			tool.Param{Name: "duration", Kind: tool.Number, Required: true, Max: toolarg.MaxSeconds, Description: "Seconds, up to 100."},
		)},
		{Name: "form_input", Description: "Set a field, select, checkbox or radio button, replacing what it holds.", Params: params(
			refParam, tool.Param{
				Name: "value", Kind: tool.String, Required: true, Max: toolarg.MaxText,
				Description: "Text of up to 10,000 characters, an option's label, true or false, or a date such as 2031-12-24.",
			},
		)},
	}
}

func fileSpecs() []tool.Spec {
	return []tool.Spec{
		{Name: "pdf", Description: "Save the page for the user, as a PDF."},
		{Name: "download", Description: "Save a file of up to 2 GiB for the user.", Params: params(
			optional(word("url", maxURL, "The file's address.")),
			optional(word("ref", 40, "Instead of url: the link or button that gives the file.")),
		)},
		{Name: "file_upload", Description: "Give files to a file input, or to the button that opens a file chooser.", Params: params(
			refParam, tool.Param{
				Name: "paths", Kind: tool.Strings, Max: maxUploads,
				Description: "Up to 20 files, in the folders that the user has named for uploads. Leave it out to have the user choose a file.",
			},
		)},
		{Name: "javascript_exec", Description: "Run JavaScript in the page, and get the value of its last expression.", Params: params(
			word("text", maxScript, "The script. It may use await. Up to 20,000 characters of its value come back."),
		)},
		{Name: "run_script", Description: "Make several browser calls in order, stopping at the first that fails.", Params: params(
			tool.Param{Name: "steps", Kind: tool.Calls, Required: true, Min: 1, Max: maxSteps, Description: "Up to 50 calls, each judged by itself."},
		)},
	}
}
