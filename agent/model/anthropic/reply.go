package anthropic

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
)

// A draft is a reply that is still arriving.
type draft struct {
	message sdk.Message
	// inputs holds each call's arguments by block. The SDK turns broken JSON
	// into {}, which would make a cut-off click a click at the pointer.
	inputs map[int64][]byte
	text   strings.Builder
	// textBlock is the block that the latest text came from.
	textBlock int64
}

func readReply(stream *ssestream.Stream[sdk.MessageStreamEventUnion], onText func(string)) (model.Reply, error) {
	d := draft{inputs: map[int64][]byte{}}
	for stream.Next() {
		event := stream.Current()
		if err := d.message.Accumulate(event); err != nil {
			return model.Reply{}, service.Unusable(err)
		}
		if event.Type == "message_stop" {
			return d.finish()
		}
		if event.Delta.PartialJSON != "" {
			d.inputs[event.Index] = append(d.inputs[event.Index], event.Delta.PartialJSON...)
		}
		if piece := d.addText(event.Index, event.ContentBlock.Text+event.Delta.Text); piece != "" && onText != nil {
			onText(piece)
		}
	}
	// The SDK takes a stream that just stops for a complete one.
	return model.Reply{}, cmp.Or(stream.Err(), io.ErrUnexpectedEOF)
}

// addText returns what it added, which has a paragraph break before a new block.
func (d *draft) addText(index int64, piece string) string {
	if piece == "" {
		return ""
	}
	if d.text.Len() > 0 && index != d.textBlock {
		piece = "\n\n" + piece
	}
	d.textBlock = index
	d.text.WriteString(piece)
	return piece
}

func (d *draft) finish() (model.Reply, error) {
	usage := d.message.Usage
	reply := model.Reply{Usage: model.Usage{
		Input:      usage.InputTokens,
		CacheWrite: usage.CacheCreationInputTokens,
		CacheRead:  usage.CacheReadInputTokens,
		Output:     usage.OutputTokens,
	}}
	switch d.message.StopReason {
	case sdk.StopReasonEndTurn, sdk.StopReasonStopSequence, sdk.StopReasonToolUse:
		reply.Stop = model.Done
	case sdk.StopReasonPauseTurn:
		reply.Stop = model.Unfinished
	case sdk.StopReasonMaxTokens:
		reply.Stop = model.CutOff
	case sdk.StopReasonModelContextWindowExceeded:
		reply.Stop = model.ContextFull
	case sdk.StopReasonRefusal:
		reply.Stop = model.Refused
		reply.Explanation = cmp.Or(d.message.StopDetails.Explanation, string(d.message.StopDetails.Category))
	default: // schema_enforcement_failed, whose reply is to be discarded, or a reason from the future
		return model.Reply{}, service.UnknownStop(string(d.message.StopReason))
	}

	var err error
	if reply.Message, err = d.assemble(reply.Stop); err != nil {
		return model.Reply{}, service.Unusable(err)
	}
	if len(reply.Message.Calls) > 0 && reply.Stop != model.CutOff {
		reply.Stop = model.ToolUse
	}
	return reply, nil
}

// assemble makes the message. Its Native form holds only blocks that the API
// takes back, and one tool_use for each of its Calls.
func (d *draft) assemble(stop model.Stop) (model.Message, error) {
	message := model.Message{Role: model.Assistant, Text: d.text.String()}
	native := []block{}
	var thoughts []string
	keep := 0 // a message may not end in thinking
	for i, content := range d.message.Content {
		out := content.ToParam()
		switch content.Type {
		case "thinking", "redacted_thinking":
			if !blank(content.Thinking) {
				thoughts = append(thoughts, content.Thinking)
			}
			if content.Signature != "" || content.Data != "" {
				native = append(native, out)
			}
			continue
		case "text":
			if blank(content.Text) {
				continue
			}
		case "tool_use":
			if stop == model.Refused || stop == model.ContextFull {
				continue // the task ends here, so the call would never be answered
			}
			input, streamed := d.inputs[int64(i)]
			if !streamed {
				input = content.Input
			}
			call := readCall(content, input)
			if call.Args == nil {
				out.OfToolUse.Input = json.RawMessage("{}")
			}
			if stop == model.CutOff {
				call.Fault = service.CutOff
			}
			message.Calls = append(message.Calls, call)
		}
		native = append(native, out)
		keep = len(native)
	}
	message.Thinking = strings.Join(thoughts, "\n\n")
	var err error
	message.Native, err = json.Marshal(native[:keep])
	return message, err
}
