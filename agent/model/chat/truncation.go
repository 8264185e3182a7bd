package chat

import (
	"fmt"
	"math/bits"
	"strings"

	"chaperone/agent/model"
)

// truncated reports whether the server has dropped part of the request without
// a word, as Ollama does. The only sign is the number of tokens that it read.
func (m *Model) truncated(req model.Request, read int64) bool {
	var words, size, earlier, reasoning int64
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
		earlier, reasoning = max(earlier, nativeOf(message).Prompt), reasoning+int64(len(message.Thinking))
	}
	const smallestContext = 1024
	switch {
	case read < smallestContext: // or it counts nothing, or only what it had not cached
		return false
	case read < words*3/4: // a word takes at least a token
		return true
	case m.service.Key != "": // a router's providers each count in their own way
		return false
	case read < earlier-reasoning: // a template may drop old reasoning, but nothing else
		return true
	}
	// Ollama cuts to its context, or to half of it and a few tokens.
	return read-1<<(bits.Len64(uint64(read))-1) <= 3 && read < size/5
}

func (m *Model) truncation(read int64) error {
	return &model.Error{
		Problem: model.Rejected,
		Message: fmt.Sprintf("%s read only %d tokens of the conversation and dropped the rest, so its reply was not used.", m.service.Host(), read),
		Remedy:  "Give the model a context of 32,000 tokens or more; for Ollama, in its settings or with OLLAMA_CONTEXT_LENGTH. Then try again.",
		Err:     model.ErrTooLarge,
	}
}
