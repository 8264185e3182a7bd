package anthropic_test

import (
	"image"
	"strings"
	"testing"

	"chaperone/agent/model"
	"chaperone/agent/model/anthropic"
	"chaperone/agent/tool"
	api "chaperone/internal/testkit/anthropictest"
)

const sonnet = "claude-sonnet-5-5"

// A talk is a conversation between the real adapter and the stand-in.
type talk struct {
	t       *testing.T
	server  *api.Server
	model   *anthropic.Model
	request model.Request
	pieces  []string
}

func newTalk(t *testing.T, replies ...api.Reply) *talk {
	c := &talk{t: t, server: api.New(t, replies...)}
	c.use(anthropic.Options{Name: sonnet, APIKey: api.Key})
	c.request = model.Request{
		System:   "Be careful.",
		Tools:    specs("computer_screenshot computer_left_click ask_user"),
		Messages: []model.Message{{Role: model.User, Text: "Save the file."}},
		OnText:   func(piece string) { c.pieces = append(c.pieces, piece) },
	}
	return c
}

func (c *talk) use(options anthropic.Options) {
	if options.BaseURL == "" {
		options.BaseURL = c.server.URL
	}
	c.model = anthropic.New(options)
}

// next gets a reply, which must succeed, and adds it to the conversation.
func (c *talk) next() model.Reply {
	c.t.Helper()
	reply, err := c.model.Respond(c.t.Context(), c.request)
	if err != nil {
		c.t.Fatal(err)
	}
	c.request.Messages = append(c.request.Messages, reply.Message)
	return reply
}

func (c *talk) say(text string) {
	c.request.Messages = append(c.request.Messages, model.Message{Role: model.User, Text: text})
}

// answer gives the latest calls their results, in order.
func (c *talk) answer(results ...model.Result) {
	for i := len(c.request.Messages) - 1; i >= 0; i-- {
		if m := c.request.Messages[i]; m.Role == model.Assistant {
			for j := range results {
				results[j].Call = m.Calls[j]
			}
			break
		}
	}
	c.request.Messages = append(c.request.Messages, model.Message{Role: model.User, Results: results})
}

func (c *talk) sent() api.Request {
	requests := c.server.Requests()
	return requests[len(requests)-1]
}

func specs(names string) []tool.Spec {
	var list []tool.Spec
	for name := range strings.FieldsSeq(names) {
		list = append(list, tool.Spec{Name: name, Description: "Does " + name, Params: []tool.Param{
			{Name: "x", Kind: tool.Integer}, {Name: "y", Kind: tool.Integer},
		}})
	}
	return list
}

func calls(list ...api.Call) api.Reply { return api.Reply{Calls: list} }

func result(text string, frame *tool.Frame, failed bool) model.Result {
	return model.Result{Result: tool.Result{Text: text, Frame: frame, IsError: failed}}
}

func frame(t *testing.T, width, height int) *tool.Frame {
	t.Helper()
	area := image.Rect(0, 0, width, height)
	f, err := tool.NewFrame(image.NewGray(area), area)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

var (
	screenshot = api.Computer("screenshot", "")
	done       = api.Reply{Text: "Done."}
)
