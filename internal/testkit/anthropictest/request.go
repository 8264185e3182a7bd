package anthropictest

import (
	"bytes"
	"cmp"
	"image"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
	"net/http"
	"strings"
)

// A Request is a valid request, as the model would read it.
type Request struct {
	// Index is the request's place in Server.Requests.
	Index         int
	Model, System string
	// Tools has the name of each ordinary tool and the type of each toolset.
	Tools []string
	// Members has the enabled members of each toolset, as in "browser_navigate".
	Members  []string
	Messages []Message
	Header   http.Header
	Body     []byte
}

// A Message is one turn. Text and Images are those outside its Results.
type Message struct {
	Role, Text string
	Images     []Image
	Calls      []Call
	Results    []Result
}

// A Result is a tool_result block.
type Result struct {
	Toolset, Text string
	IsError       bool
	Images        []Image
	// State is nil if the result has no browser_state block.
	State *BrowserState
}

// An Image is a picture in a request.
type Image struct {
	Size image.Point
	Data []byte
}

// Decode returns the picture's pixels.
func (i Image) Decode() (image.Image, error) {
	picture, _, err := image.Decode(bytes.NewReader(i.Data))
	return picture, err
}

// Last returns the latest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// Images returns every picture in the request, oldest first.
func (r Request) Images() []Image {
	var images []Image
	for _, message := range r.Messages {
		for _, result := range message.Results {
			images = append(images, result.Images...)
		}
		images = append(images, message.Images...)
	}
	return images
}

func (w *wireRequest) view(header http.Header, body []byte) Request {
	r := Request{Model: w.Model, System: w.System.text(), Header: header, Body: body}
	for _, t := range w.Tools {
		r.Tools = append(r.Tools, cmp.Or(t.Name, t.Type))
		r.Members = append(r.Members, toolsets[t.Type].enabled(t.Configs)...)
	}
	for _, m := range w.Messages {
		message := Message{Role: m.Role, Text: m.Content.text(), Images: m.Content.images()}
		for _, b := range m.Content {
			switch b.Type {
			case "tool_use":
				message.Calls = append(message.Calls, Call{Toolset: b.toolset(), Name: b.Name, Input: string(b.Input)})
			case "tool_result":
				message.Results = append(message.Results, Result{
					Toolset: b.toolset(), Text: b.Content.text(), IsError: b.IsError, Images: b.Content.images(), State: b.Content.state(),
				})
			}
		}
		r.Messages = append(r.Messages, message)
	}
	return r
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (c content) images() []Image {
	var images []Image
	for _, b := range c {
		if b.Type == "image" {
			config, _, _ := image.DecodeConfig(bytes.NewReader(b.Source.Data)) // checkImage has passed it
			images = append(images, Image{Size: image.Pt(config.Width, config.Height), Data: b.Source.Data})
		}
	}
	return images
}
