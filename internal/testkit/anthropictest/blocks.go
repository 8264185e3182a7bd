package anthropictest

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
)

// blockTypes lists what each place may hold, and blockKeys what each type may.
var (
	blockTypes = map[string][]string{
		"system":      {"text"},
		"user":        {"text", "image", "tool_result"},
		"assistant":   {"text", "thinking", "redacted_thinking", "tool_use"},
		"tool_result": {"text", "image", "browser_state"},
	}
	blockKeys = map[string][]string{
		"text":              {"type", "text", "citations"},
		"image":             {"type", "source", "transformations"},
		"thinking":          {"type", "thinking", "signature"},
		"redacted_thinking": {"type", "data"},
		"tool_use":          {"type", "id", "name", "input", "toolset_name", "caller"},
		"tool_result":       {"type", "tool_use_id", "content", "is_error", "toolset_name"},
		"browser_state":     {"type", "tabs", "state_changes"},
	}
)

// A census checks blocks one by one, and counts what has a limit per request.
type census struct {
	model                      abilities
	marks, images, longestSide int
}

func (w *wireRequest) checkBlocks() error {
	c := census{model: models[w.Model]}
	c.count(w.CacheControl)
	for _, t := range w.Tools {
		c.count(t.CacheControl)
	}
	if err := c.checkAll("system", w.System); err != nil {
		return fmt.Errorf("system.%w", err)
	}
	for i, m := range w.Messages {
		if len(m.Content) == 0 {
			return fmt.Errorf("messages.%d: all messages must have non-empty content", i)
		}
		if err := c.checkAll(m.Role, m.Content); err != nil {
			return fmt.Errorf("messages.%d.content.%w", i, err)
		}
	}
	switch {
	case c.marks > 4:
		return fmt.Errorf("a maximum of 4 blocks with cache_control may be provided; found %d", c.marks)
	case c.images > 600:
		return fmt.Errorf("too much media: %d images > 600", c.images)
	case c.images > 20 && c.longestSide > 2000:
		return errors.New("an image exceeds the maximum size for many-image requests: 2000 pixels")
	}
	return nil
}

func (c *census) count(cacheControl object) {
	if cacheControl != nil {
		c.marks++
	}
}

func (c *census) checkAll(place string, blocks content) error {
	for i, b := range blocks {
		if err := c.check(place, b); err != nil {
			return fmt.Errorf("%d: %w", i, err)
		}
	}
	return nil
}

func (c *census) check(place string, b block) error {
	if !slices.Contains(blockTypes[place], b.Type) {
		return fmt.Errorf("a block of type %q is not permitted in %s content", b.Type, place)
	}
	for key := range b.whole {
		if !slices.Contains(blockKeys[b.Type], key) {
			return fmt.Errorf("%s: Extra inputs are not permitted", key)
		}
	}
	c.count(b.CacheControl)
	switch {
	case b.isThinking() && b.CacheControl != nil:
		return errors.New("cache_control cannot be set on a thinking block")
	case b.Type == "text" && strings.TrimSpace(b.Text) == "":
		return errors.New("text content blocks must contain non-whitespace text")
	case b.Type == "tool_use" && !bytes.HasPrefix(b.Input, []byte("{")):
		return errors.New("tool_use.input: Input should be a valid dictionary")
	case b.Type == "image":
		return c.checkImage(b)
	case b.IsError && len(b.Content) == 0:
		return errors.New("tool_result: content cannot be empty if `is_error` is true")
	case b.IsError && slices.ContainsFunc(b.Content, func(b block) bool { return b.Type != "text" }):
		return errors.New("tool_result: all content must be type `text` if `is_error` is true")
	}
	return c.checkAll("tool_result", b.Content)
}

// checkImage also refuses the oversized images that the API would scale down
// without a word, since that would shift every coordinate.
func (c *census) checkImage(b block) error {
	config, format, err := image.DecodeConfig(bytes.NewReader(b.Source.Data))
	if err != nil || "image/"+format != b.Source.MediaType {
		return fmt.Errorf("the image does not match the media type %q", b.Source.MediaType)
	}
	const patch = 28
	side := max(config.Width, config.Height)
	tokens := ((config.Width + patch - 1) / patch) * ((config.Height + patch - 1) / patch)
	if side > c.model.imageSide || tokens > c.model.imageTokens || len(b.Source.Data) > 10<<20 {
		return fmt.Errorf("the image of %dx%d exceeds the maximum size for this model", config.Width, config.Height)
	}
	c.images++
	c.longestSide = max(c.longestSide, side)
	return nil
}
