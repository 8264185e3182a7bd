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
			spec.Params = append(slices.Clip(spec.Params), optional(word("tab_id", 40, "")))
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

// A model reads the list of tools in every turn. So what many of them have is explained
// once, in left_click and list_tabs, and limits are left to the errors that name them.
var (
	refParam    = word("ref", 40, "")
	clickParams = placeParams(optional(word("modifiers", toolarg.MaxKeyText, "")), unexplained(toolarg.HoldParam))
)

func unexplained(p tool.Param) tool.Param {
	p.Description = ""
	return p
}

func pixel(name string) tool.Param { return tool.Param{Name: name, Kind: tool.Integer} }

// placeParams name an element or a point.
func placeParams(more ...tool.Param) []tool.Param {
	return append(params(optional(refParam), pixel("x"), pixel("y")), more...)
}

func tabSpecs() []tool.Spec {
	id := word("tab_id", 40, "")
	return []tool.Spec{
		{Name: "navigate", Description: "Open an address, and see the top of its page.", Params: params(
			word("url", maxURL, "Or back, forward or reload."),
		)},
		{Name: "new_tab", Description: "Open a tab and make it the current one.", Params: params(
			optional(word("url", maxURL, "")),
		)},
		{Name: "list_tabs", LookOnly: true, Description: "List the tabs. Any tool takes a tab_id, for one other than the current."},
		{Name: "switch_tab", LookOnly: true, Description: "Make a tab the current one.", Params: params(id)},
		{Name: "close_tab", LookOnly: true, Description: "Close a tab that you opened.", Params: params(id)},
		{Name: "dialog", Description: "Answer an alert, confirm or prompt.", Params: params(
			tool.Param{Name: "accept", Kind: tool.Boolean, Required: true},
			optional(word("text", toolarg.MaxText, "")),
		)},
		{Name: fetchTool, Description: "Read a page's text in a throwaway tab.", Params: params(
			word("url", maxURL, ""),
		)},
	}
}

func lookSpecs() []tool.Spec {
	specs := []tool.Spec{
		{Name: "read_page", Description: "List the elements and text in view, with refs.", Params: params(
			tool.Param{Name: "filter", Kind: tool.String, Enum: []string{"interactive", "all"}, Description: "The whole page's controls, or its text as well."},
			optional(word("ref", 40, "Only what is inside it.")),
			tool.Param{Name: "depth", Kind: tool.Integer, Min: 1, Max: 100},
		)},
		{Name: "find", Description: "Find elements or a grid's cells anywhere on the page.", Params: params(
			word("query", toolarg.MaxKeyText, "Words that it or its row shows: cart button for the blue mug."),
		)},
		{Name: "get_page_text", Description: "Read the whole text of a page or PDF.", Params: params(
			tool.Param{Name: "offset", Kind: tool.Integer, Max: 1e9},
		)},
		{Name: "screenshot", Description: "Take a screenshot. Every x and y is a pixel of it.", Params: params(
			tool.Param{Name: "save", Kind: tool.Boolean, Description: "Also as a file."},
		)},
		{Name: "zoom", Description: "Look at part of the viewport, enlarged.", Params: params(tool.Param{
			Name: "region", Kind: tool.Integers, Required: true, Min: 4, Max: 4,
			Description: "[x0, y0, x1, y1]",
		})},
		{Name: "wait", Description: "Wait for text to appear, or for some seconds.", Params: params(
			optional(word("text", toolarg.MaxKeyText, "")),
			tool.Param{Name: "duration", Kind: tool.Number, Max: toolarg.MaxSeconds},
		)},
		{Name: "hover", Description: "Rest the pointer somewhere.", Params: placeParams()},
		{Name: "mouse_move", Description: "Move the pointer, also during a drag.", Params: placeParams()},
		{Name: "scroll", Description: "Scroll the page, or what is at a ref or point.", Params: placeParams(
			tool.Param{Name: "direction", Kind: tool.String, Required: true, Enum: []string{"up", "down", "left", "right"}},
			tool.Param{Name: "amount", Kind: tool.Integer, Min: 1, Max: toolarg.MaxNotches, Description: "Times 100 pixels."},
		)},
		{Name: "scroll_to", Description: "Scroll an element into view.", Params: params(refParam)},
		{Name: "read_console", Description: "Read the console's new lines."},
		{Name: "read_network", Description: "List the page's new requests."},
	}
	for i := range specs {
		specs[i].LookOnly = true
	}
	return specs
}

func inputSpecs() []tool.Spec {
	return []tool.Spec{
		{Name: "left_click", Params: clickParams, Description: "Click a ref such as ref_7, or else x and y. " +
			"modifiers are keys to hold, such as ctrl+shift. duration holds the button for some seconds."},
		{Name: "right_click", Description: "Right-click.", Params: clickParams},
		{Name: "middle_click", Description: "Middle-click.", Params: clickParams},
		{Name: "double_click", Description: "Double-click.", Params: clickParams},
		{Name: "triple_click", Description: "Triple-click.", Params: clickParams},
		{
			Name: "left_click_drag", Description: "Drag from the start to ref, or to x and y. duration is a pause before moving.",
			Params: slices.Concat(clickParams, params(optional(word("start_ref", 40, "")), pixel("start_x"), pixel("start_y"))),
		},
		{Name: "left_mouse_down", Description: "Begin a drag, of mouse_move and wait. Nothing is sent until left_mouse_up.", Params: placeParams()},
		{Name: "left_mouse_up", Description: "Perform that drag.", Params: placeParams()},
		{Name: "type", Description: "Type after what a field holds; with no ref, where the focus is. A newline is Enter.", Params: params(
			word("text", toolarg.MaxText, ""), optional(refParam),
		)},
		{Name: "key", Description: "Press keys, such as Enter or ctrl+a, with spaces between them.", Params: params(
			word("text", toolarg.MaxKeyText, ""), tool.Param{Name: "repeat", Kind: tool.Integer, Min: 1, Max: toolarg.MaxRepeat},
		)},
		{Name: "hold_key", Description: "Hold a key or chord for some seconds.", Params: params(
			word("text", toolarg.MaxKeyText, ""), tool.Param{Name: "duration", Kind: tool.Number, Required: true, Max: toolarg.MaxSeconds},
		)},
		{Name: "form_input", Description: "Set a field, editor, select or checkbox, replacing what it holds.", Params: params(
			refParam, tool.Param{Name: "value", Kind: tool.String, Required: true, Max: toolarg.MaxText, Description: "Text, an option's label, true, false or 2031-12-24."},
		)},
	}
}

func fileSpecs() []tool.Spec {
	return []tool.Spec{
		{Name: "pdf", Description: "Save the page for the user, as a PDF."},
		{Name: "download", Description: "Save a file for the user, by its address or its link or button.", Params: params(
			optional(word("url", maxURL, "")),
			optional(refParam),
		)},
		{Name: "file_upload", Description: "Give files to a file input or its button.", Params: params(
			refParam, tool.Param{
				Name: "paths", Kind: tool.Strings, Max: maxUploads,
				Description: "Leave it out to have the user choose.",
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
