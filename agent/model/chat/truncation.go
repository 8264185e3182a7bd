package chat

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"chaperone/agent/model"
)

// truncated reports whether the server has dropped part of the request without
// a word, as Ollama does. The only sign is the number of tokens that it read.
func (m *Model) truncated(req model.Request, read int64) bool {
	var words, size int64
	count := func(text string) {
		words, size = words+int64(len(strings.Fields(text))), size+int64(len(text))
	}
	count(req.System)
	for _, spec := range req.Tools {
		count(spec.Description)
		count(string(spec.Schema()))
	}
	for _, message := range req.Messages {
		count(message.Text)
		for _, result := range message.Results {
			count(result.Text)
		}
	}
	const smallestContext = 1024
	switch {
	case read < smallestContext: // or it counts nothing, or only what it had not cached
		return false
	case read < words*3/4: // a word takes at least a token
		return true
	case m.service.Key != "": // a router's providers each count in their own way
		return false
	case read < leastPrompt(req.Messages):
		return true
	}
	// Ollama cuts to its context, or to half of it and a few tokens.
	return read-1<<(bits.Len64(uint64(read))-1) <= 3 && read < size/5
}

// leastPrompt returns how many tokens the server read last time, less those of
// the reasoning that a template may drop now that the user has spoken again.
func leastPrompt(messages []model.Message) (least int64) {
	var reasoning int64 // since the user last spoke
	for _, message := range messages {
		switch {
		case message.Role == model.Assistant:
			least, reasoning = nativeOf(message).Prompt, reasoning+int64(len(message.Thinking))/2
		case message.Text != "" || slices.ContainsFunc(message.Results, func(r model.Result) bool { return r.Frame != nil }):
			least, reasoning = least-reasoning, 0
		}
	}
	return least
}

func (m *Model) truncation(read int64) error {
	return &model.Error{
		Problem: model.Rejected,
		Message: fmt.Sprintf("%s read only %d tokens of the conversation and dropped the rest, so its reply was not used.", m.service.Host(), read),
		Remedy:  "Give the model a context of 32,000 tokens or more; for Ollama, in its settings or with OLLAMA_CONTEXT_LENGTH. Then try again.",
		Err:     model.ErrTooLarge,
	}
}
