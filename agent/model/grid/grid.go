// Package grid adapts a model that gives points on a grid from 0 to 1000, as
// Gemini and Qwen3-VL do, to tools that work in pixels.
package grid

import (
	"context"
	"image"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

const side = 1000

const guide = "Wherever a tool speaks of pixels or coordinates, use a grid from 0 to 1000 across and down the whole " +
	"screenshot: 0, 0 is its top left corner and 1000, 1000 its bottom right."

// Wrap returns a model that sees only the grid, while its calls are in pixels.
func Wrap(m model.Bounded) model.Bounded { return adapter{m} }

type adapter struct{ model.Bounded }

func (a adapter) Respond(ctx context.Context, req model.Request) (model.Reply, error) {
	tools := toolsByName(req.Tools)
	req.Tools = slices.Clone(req.Tools)
	for i, spec := range req.Tools {
		if spec.Surface != "" {
			req.Tools[i] = describe(spec)
		}
	}
	req.System += "\n\n" + guide

	// Each result is converted by the screenshots up to it, so history never changes.
	sizes := map[tool.Surface]image.Point{}
	req.Messages = slices.Clone(req.Messages)
	for i := range req.Messages {
		results := slices.Clone(req.Messages[i].Results)
		for j, result := range results {
			surface := tools.surfaceOf(result.Call)
			if surface != "" && showsAll(result) {
				sizes[surface] = result.Frame.Size
			}
			if size, known := sizes[surface]; known {
				results[j].Text = textOnGrid(result, size)
			}
		}
		req.Messages[i].Results = results
	}

	reply, err := a.Bounded.Respond(ctx, req)
	for i, call := range reply.Message.Calls {
		if call.Fault != "" {
			continue
		}
		if args, fault := tools.inPixels(call, sizes); fault != nil {
			reply.Message.Calls[i].Fault = fault.Error()
		} else {
			reply.Message.Calls[i].Args = args
		}
	}
	return reply, err
}

var zoomStep = regexp.MustCompile(`"tool\\?":\s*\\?"\w*zoom`)

// showsAll reports whether a result has a whole screenshot, and not a zoom.
func showsAll(result model.Result) bool {
	return result.Frame != nil && !strings.HasSuffix(result.Call.Name, "_zoom") && !zoomStep.Match(result.Call.Args)
}

var wording = strings.NewReplacer(
	"Pixels from", "0 to 1000, from", "pixels from", "0 to 1000, from",
	"in the screenshot's pixels", "each from 0 to 1000", "is a pixel of it", "is from 0 to 1000 across or down it",
)

func describe(spec tool.Spec) tool.Spec {
	spec.Description, spec.Params = wording.Replace(spec.Description), slices.Clone(spec.Params)
	for i := range spec.Params {
		spec.Params[i].Description = wording.Replace(spec.Params[i].Description)
	}
	return spec
}
