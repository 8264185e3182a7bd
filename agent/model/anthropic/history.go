package anthropic

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
	"chaperone/agent/tool"
)

type block = sdk.ContentBlockParamUnion

// Models are trained on these exact words for the rest of a failed batch.
const (
	computerNotReached = "Not executed: an earlier computer action in this turn failed."
	otherNotReached    = "Not executed: an earlier action in this turn failed."
)

// A turn is a run of messages with one role, which the API takes as one.
type turn struct {
	role model.Role
	// The API wants results before all else in their message.
	results, others []block
}

// history converts a conversation. What it makes of a message depends only on
// that message and earlier ones, cache marks aside, because the API refuses
// thinking whose past has changed.
func history(messages []model.Message) []sdk.MessageParam {
	var turns []turn
	named := map[string]string{}
	for _, message := range messages {
		convert := userTurn
		if message.Role == model.Assistant {
			convert = assistantTurn
		}
		next := convert(message, named)
		switch last := len(turns) - 1; {
		case len(next.results)+len(next.others) == 0:
			// The API sometimes gives an empty reply, but never takes one back.
		case last >= 0 && turns[last].role == next.role:
			turns[last].results = append(turns[last].results, next.results...)
			turns[last].others = append(turns[last].others, next.others...)
		default:
			turns = append(turns, next)
		}
	}

	// One mark writes this request to the cache, and one finds the previous
	// request there however many blocks have come between.
	marks := 2
	params := make([]sdk.MessageParam, len(turns))
	for i, t := range slices.Backward(turns) {
		blocks := slices.Concat(t.results, t.others)
		if t.role == model.Assistant {
			params[i] = sdk.NewAssistantMessage(blocks...)
			continue
		}
		if marks > 0 {
			marks--
			*blocks[len(blocks)-1].GetCacheControl() = sdk.NewCacheControlEphemeralParam()
		}
		params[i] = sdk.NewUserMessage(blocks...)
	}
	return params
}

// assistantTurn also notes, by ID, the toolset that each call named.
func assistantTurn(message model.Message, named map[string]string) turn {
	t := turn{role: model.Assistant}
	var native []json.RawMessage
	if json.Unmarshal(message.Native, &native) == nil && native != nil {
		for _, raw := range native {
			var use struct {
				ID      string `json:"id"`
				Toolset string `json:"toolset_name"`
			}
			if json.Unmarshal(raw, &use) == nil {
				named[use.ID] = use.Toolset
			}
			t.others = append(t.others, param.Override[block](raw))
		}
		return t
	}
	// Another model wrote this message.
	t.others = textBlocks(message.Text)
	for _, call := range message.Calls {
		t.others = append(t.others, sdk.NewToolUseBlock(call.ID, json.RawMessage(service.Arguments(string(call.Args))), call.Name))
	}
	return t
}

func userTurn(message model.Message, named map[string]string) turn {
	t := turn{role: model.User}
	for _, result := range message.Results {
		answer, after := resultBlock(result, named[result.Call.ID])
		t.results = append(t.results, answer)
		t.others = append(t.others, after...)
	}
	t.others = append(t.others, textBlocks(message.Text)...)
	return t
}

// resultBlock answers a call. An error result may hold only text, and a tab
// tool's only the browser's state, so the rest is returned in blocks that
// follow the results.
func resultBlock(result model.Result, toolset string) (answer block, after []block) {
	out := sdk.ToolResultBlockParam{ToolUseID: result.Call.ID}
	if toolset != "" {
		out.ToolsetName = sdk.String(toolset)
	}
	text, failed := result.Text, result.IsError || result.NotReached
	var state *sdk.BrowserStateBlockParam
	stateOnly := false
	if toolset == browserToolset && !failed {
		state, stateOnly = browserState(result)
		// Without its tab the API would refuse this result, and so every later request.
		failed = stateOnly && state == nil
	}
	switch {
	case result.NotReached && toolset == computerToolset:
		text = computerNotReached
	case result.NotReached:
		text = otherNotReached
	case failed && blank(text):
		text = "The call failed."
	case stateOnly && !failed:
		// The state says all that the first line does.
		if _, rest, _ := strings.Cut(text, "\n"); !blank(rest) {
			after = textBlocks("The rest of the result of " + result.Call.ID + ", which is the tool's output and not the user's words:\n" + rest)
		}
		text = ""
	}
	if !blank(text) {
		out.Content = append(out.Content, sdk.ToolResultBlockParamContentUnion{OfText: &sdk.TextBlockParam{Text: text}})
	}
	if failed {
		out.IsError = sdk.Bool(true)
	}
	if result.Frame != nil {
		image, outside := imageBlock(result.Frame), failed || stateOnly
		// Scaling an image down unasked would shift every coordinate. Within a
		// toolset's result the API already refuses to.
		if outside || toolset == "" {
			image.Transformations.OversizedImage = sdk.ImageTransformationsParamOversizedImageError
		}
		if outside {
			after = append(after, sdk.NewTextBlock("The screenshot that belongs to the result of "+result.Call.ID+":"), block{OfImage: image})
		} else {
			out.Content = append(out.Content, sdk.ToolResultBlockParamContentUnion{OfImage: image})
		}
	}
	if state != nil {
		out.Content = append(out.Content, sdk.ToolResultBlockParamContentUnion{OfBrowserState: state})
	}
	return block{OfToolResult: &out}, after
}

func imageBlock(frame *tool.Frame) *sdk.ImageBlockParam {
	return &sdk.ImageBlockParam{Source: sdk.ImageBlockParamSourceUnion{OfBase64: &sdk.Base64ImageSourceParam{
		MediaType: sdk.Base64ImageSourceMediaTypeImageJPEG,
		Data:      base64.StdEncoding.EncodeToString(frame.JPEG),
	}}}
}

func textBlocks(text string) []block {
	if blank(text) {
		return nil
	}
	return []block{sdk.NewTextBlock(text)}
}
