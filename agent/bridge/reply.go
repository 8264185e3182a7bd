package bridge

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // a server's picture may be in any of these formats
	_ "image/png"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	_ "golang.org/x/image/webp" // or in this one

	"chaperone/agent/tool"
	"chaperone/internal/plain"
)

const (
	maxReply  = 50_000 // characters
	maxPixels = 40_000_000
)

var fence = plain.NewFence("server-content")

// resultOf makes a Result of what a server replied to the use of a tool.
func resultOf(used string, reply *mcp.CallToolResult) tool.Result {
	result := tool.Result{Text: "Used " + used + ".", IsError: reply.IsError, Untrusted: true}
	if reply.IsError {
		result.Text = "Failed: " + used + " reported an error."
	}
	var parts []string
	for _, block := range reply.Content {
		if picture, ok := block.(*mcp.ImageContent); ok && result.Frame == nil {
			if result.Frame = frameOf(picture.Data); result.Frame != nil {
				continue
			}
		}
		parts = append(parts, wordsOf(block))
	}
	if len(parts) == 0 && reply.StructuredContent != nil {
		data, _ := json.Marshal(reply.StructuredContent) // it was decoded from JSON
		parts = append(parts, string(data))
	}
	words := plain.Data(strings.ReplaceAll(strings.Join(parts, "\n"), "\r\n", "\n"))
	shown := clip(words)
	if shown != "" {
		result.Text += "\n" + fence.Around(shown)
	}
	if shown != words {
		result.Text += fmt.Sprintf("\nThe reply was cut at %d characters; ask for less.", maxReply)
	}
	return result
}

// clip cuts at a space where there is one: half of a secret would not be known, and so not scrubbed.
func clip(words string) string {
	short := plain.Clip(words, maxReply)
	if end := strings.LastIndexAny(short, " \n"); short != words && end > len(short)/2 {
		return short[:end]
	}
	return short
}

func wordsOf(block mcp.Content) string {
	switch block := block.(type) {
	case *mcp.TextContent:
		return block.Text
	case *mcp.ResourceLink:
		return "[a link to " + block.URI + "]"
	case *mcp.EmbeddedResource:
		if block.Resource != nil && block.Resource.Text != "" {
			return block.Resource.Text
		}
	case *mcp.ImageContent:
		return "[a picture, left out]"
	}
	return "[content that is neither text nor a picture, left out]"
}

// frameOf returns nil for a picture that is damaged or too large.
func frameOf(data []byte) *tool.Frame {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width*size.Height > maxPixels {
		return nil
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil
	}
	paper := image.NewRGBA(picture.Bounds()) // in a JPEG, what is transparent would be black
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(paper, paper.Rect, picture, paper.Rect.Min, draw.Over)
	frame, _ := tool.NewFrame(paper, paper.Rect) // nil if it is empty
	return frame
}
