package anthropictest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// abilities are what a model accepts.
type abilities struct {
	toolset, adaptiveThinking bool
	imageSide, imageTokens    int
}

var (
	current = abilities{toolset: true, adaptiveThinking: true, imageSide: 2576, imageTokens: 4784}
	models  = map[string]abilities{
		"claude-fable-5-2": current, "claude-opus-5-5": current, "claude-sonnet-5-5": current,
		"claude-haiku-5-5": current, "claude-opus-5": current, "claude-opus-4-8": current,
		"claude-opus-4-7":           {adaptiveThinking: true, imageSide: 2576, imageTokens: 4784},
		"claude-sonnet-4-6":         {adaptiveThinking: true, imageSide: 1568, imageTokens: 1568},
		"claude-haiku-4-5":          {imageSide: 1568, imageTokens: 1568},
		"claude-haiku-4-5-20251001": {imageSide: 1568, imageTokens: 1568},
	}

	toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,128}$`)
)

// check returns the first rule that the request breaks. thoughtful holds the
// calls that followed thinking, and paused says that the last reply may be
// sent back to be continued.
func (w *wireRequest) check(thoughtful map[string]bool, paused bool) error {
	switch {
	case w.MaxTokens < 1:
		return errors.New("max_tokens: Field required")
	case !w.Stream:
		return errors.New("stream: this server only streams")
	case w.Thinking.Type == "adaptive" && !models[w.Model].adaptiveThinking:
		return errors.New("adaptive thinking is not supported on this model")
	case len(w.Messages) == 0 || w.Messages[0].Role != "user":
		return errors.New(`messages: first message must use the "user" role`)
	}
	err := cmp.Or(w.checkTools(), w.checkBlocks(), w.checkPairs(), w.checkThinking(thoughtful))
	if err == nil && w.Messages[len(w.Messages)-1].Role != "user" && !paused {
		return errors.New("messages: this model does not support prefill; the conversation must end with a user message")
	}
	return err
}

func (w *wireRequest) checkTools() error {
	names := map[string]bool{}
	for i, t := range w.Tools {
		name := t.Name
		switch set, isToolset := toolsets[t.Type]; {
		case isToolset:
			if !models[w.Model].toolset {
				return fmt.Errorf("tools.%d: %s does not support the tool type %s", i, w.Model, t.Type)
			}
			for field := range t.whole {
				if field != "type" && field != "configs" {
					return fmt.Errorf("tools.%d.%s: Extra inputs are not permitted", i, field)
				}
			}
			for member := range t.Configs {
				if !slices.Contains(set.members, member) && !slices.Contains(set.optIn, member) {
					return fmt.Errorf("tools.%d.configs.%s: Extra inputs are not permitted", i, member)
				}
			}
			name = set.name
		case t.Type == "" || t.Type == "custom":
			if !toolName.MatchString(name) || t.InputSchema["type"] != "object" {
				return fmt.Errorf("tools.%d: a tool needs a name that matches %s and an input_schema of type object", i, toolName)
			}
		default:
			return fmt.Errorf("tools.%d: unknown tool type %q", i, t.Type)
		}
		if names[name] {
			return fmt.Errorf("tools.%d: the name %q clashes with another tool or toolset", i, name)
		}
		names[name] = true
	}
	return nil
}

// checkPairs matches calls with results. It is stricter than the API in wanting
// roles to alternate, which the API achieves by merging.
func (w *wireRequest) checkPairs() error {
	used := map[string]bool{}
	open := map[string]block{}
	for i, m := range w.Messages {
		if want := []string{"user", "assistant"}[i%2]; m.Role != want {
			return fmt.Errorf("messages.%d: roles must alternate between user and assistant", i)
		}
		for j, b := range m.Content {
			switch call, isOpen := open[b.ToolUseID]; {
			case b.Type == "tool_use":
				if used[b.ID] || b.ID == "" {
					return fmt.Errorf("messages.%d.content.%d: tool_use ids must be unique", i, j)
				}
				used[b.ID], open[b.ID] = true, b
			case b.Type != "tool_result":
			case j > 0 && m.Content[j-1].Type != "tool_result":
				return fmt.Errorf("messages.%d.content.%d: tool_result blocks must come first in their message", i, j)
			case !isOpen:
				return fmt.Errorf("messages.%d.content.%d: unexpected tool_use_id %q; each tool_result must have "+
					"a corresponding tool_use in the previous message", i, j, b.ToolUseID)
			case call.ToolsetName == nil && b.ToolsetName != nil:
				return fmt.Errorf("messages.%d.content.%d: toolset_name is not permitted on the result of an ordinary tool", i, j)
			case call.toolset() != b.toolset():
				return fmt.Errorf("messages.%d.content.%d: toolset_name must be %q, as in the tool_use", i, j, call.toolset())
			default:
				if err := checkState(call, b); err != nil {
					return fmt.Errorf("messages.%d.content.%d: %w", i, j, err)
				}
				delete(open, b.ToolUseID)
			}
		}
		if len(open) > 0 && (m.Role == "user" || i == len(w.Messages)-1) {
			return fmt.Errorf("messages.%d: tool_use ids were found without tool_result blocks immediately after: %s",
				i, strings.Join(slices.Sorted(maps.Keys(open)), ", "))
		}
	}
	return nil
}

func (w *wireRequest) checkThinking(thoughtful map[string]bool) error {
	past := w.preamble()
	for i, m := range w.Messages {
		for j, b := range m.Content {
			switch {
			case b.isThinking() && cmp.Or(b.Signature, b.Data) != past.sign(b.Thinking):
				return fmt.Errorf("messages.%d.content.%d: invalid signature in thinking block; "+
					"the block, or the system prompt, tools or messages before it, were changed", i, j)
			case b.isThinking() && j == len(m.Content)-1:
				return fmt.Errorf("messages.%d: the final block in an assistant message cannot be thinking", i)
			case b.Type == "tool_use" && thoughtful[b.ID] && !slices.ContainsFunc(m.Content[:j], block.isThinking):
				return fmt.Errorf("messages.%d.content.%d: the thinking block before this tool_use was removed", i, j)
			}
			past.add(m.Role, b.whole)
		}
	}
	return nil
}
