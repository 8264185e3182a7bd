package browser

import (
	"context"
	"errors"
	"image"
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/toolarg"
)

// A handler is the two halves of a tool, which stand one after the other in the
// file of its family. measure fills in a plan for [Set.Inspect] and sends no
// input. do carries that plan out for [Set.Act], once it has been checked again.
type handler struct {
	measure func(*plan, context.Context) error
	do      func(*plan, context.Context, *report) error
}

// handlers has no run_script, as the agent takes its steps along the path one by one.
var handlers = map[string]handler{
	"navigate":        {(*plan).measureNavigate, (*plan).doNavigate},
	"new_tab":         {(*plan).measureNewTab, (*plan).doNewTab},
	fetchTool:         {(*plan).measureFetch, (*plan).doFetch},
	"list_tabs":       {(*plan).measureListTabs, (*plan).doListTabs},
	"switch_tab":      {(*plan).measureSwitchTab, (*plan).doSwitchTab},
	"close_tab":       {(*plan).measureCloseTab, (*plan).doCloseTab},
	"dialog":          {(*plan).measureDialog, (*plan).doDialog},
	"read_page":       {(*plan).measureReadPage, (*plan).doReadPage},
	"find":            {(*plan).measureFind, (*plan).doFind},
	"get_page_text":   {(*plan).measurePageText, (*plan).doPageText},
	"wait":            {(*plan).measureWait, (*plan).doWait},
	"screenshot":      {(*plan).measureScreenshot, (*plan).doScreenshot},
	"zoom":            {(*plan).measureZoom, (*plan).doZoom},
	"read_console":    {(*plan).measureConsole, (*plan).doConsole},
	"read_network":    {(*plan).measureNetwork, (*plan).doNetwork},
	"hover":           {(*plan).measureHover, (*plan).doHover},
	"mouse_move":      {(*plan).measureHover, (*plan).doHover},
	"scroll":          {(*plan).measureScroll, (*plan).doScroll},
	"scroll_to":       {(*plan).measureScrollTo, (*plan).doScrollTo},
	"left_click":      {(*plan).measureClick, (*plan).doClick},
	"right_click":     {(*plan).measureClick, (*plan).doClick},
	"middle_click":    {(*plan).measureClick, (*plan).doClick},
	"double_click":    {(*plan).measureClick, (*plan).doClick},
	"triple_click":    {(*plan).measureClick, (*plan).doClick},
	"left_click_drag": {(*plan).measureDrag, (*plan).doDrag},
	"left_mouse_down": {(*plan).measureMouseDown, (*plan).doMouseDown},
	"left_mouse_up":   {(*plan).measureMouseUp, (*plan).doDrag},
	"type":            {(*plan).measureTypeText, (*plan).doTypeText},
	"key":             {(*plan).measurePressKeys, (*plan).doPressKeys},
	"hold_key":        {(*plan).measurePressKeys, (*plan).doPressKeys},
	"form_input":      {(*plan).measureFormInput, (*plan).doFormInput},
	"pdf":             {(*plan).measurePDF, (*plan).doPDF},
	"download":        {(*plan).measureDownload, (*plan).doDownload},
	"file_upload":     {(*plan).measureUpload, (*plan).doUpload},
	"javascript_exec": {(*plan).measureScript, (*plan).doScript},
}

// A request is a call's name, without the prefix, and the arguments of all tools.
type request struct {
	name     string
	lookOnly bool
	picked   []string

	toolarg.Args
	TabID  string   `json:"tab_id"`
	URL    string   `json:"url"`
	Value  string   `json:"value"`
	Filter string   `json:"filter"`
	Depth  int      `json:"depth"`
	Query  string   `json:"query"`
	Offset int      `json:"offset"`
	Save   bool     `json:"save"`
	Accept bool     `json:"accept"`
	Paths  []string `json:"paths"`
}

func (s *Set) read(call tool.Call) (request, error) {
	r, lookOnly, err := toolarg.Read[request]("browser", s.specs, call)
	r.name, r.lookOnly, r.picked = strings.TrimPrefix(call.Name, prefix), lookOnly, call.Picked
	return r, err
}

// viewportPoint turns a pair of arguments into a point of the viewport.
func viewportPoint(layout *tool.Frame, x, y *int) (image.Point, error) {
	if x == nil || y == nil {
		return image.Point{}, errors.New("give a ref, or both x and y")
	}
	return toolarg.Point(layout, *x, *y)
}
