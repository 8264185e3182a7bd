package openaitest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"regexp"
	"slices"
	"strings"
)

// A Request is a valid request, as the model would read it.
type Request struct {
	// Index counts the valid requests from 0.
	Index         int
	Model, System string
	Tools         []string
	// Messages alternate between the user, with the results, and the assistant.
	Messages []Message
	Body     []byte

	declared int // bytes of the tools' declarations
	tokens   int
	past     string // the digest of it all
}

// A Message is one turn. Images are the sizes of its pictures.
type Message struct {
	Role, Text string
	Calls      []Call
	Results    []string
	Images     []image.Point
}

// Last returns the latest message.
func (r Request) Last() Message { return r.Messages[len(r.Messages)-1] }

// Images returns the size of every picture in the request.
func (r Request) Images() (sizes []image.Point) {
	for _, message := range r.Messages {
		sizes = append(sizes, message.Images...)
	}
	return sizes
}

// turn returns the latest message, which it starts if the role has changed.
func (r *Request) turn(role string) *Message {
	if len(r.Messages) == 0 || r.Last().Role != role {
		r.Messages = append(r.Messages, Message{Role: role})
	}
	return &r.Messages[len(r.Messages)-1]
}

func (m *Message) addText(text string) { m.Text = strings.TrimPrefix(m.Text+"\n"+text, "\n") }

func (m *Message) addImage(address string) error {
	encoded, inline := strings.CutPrefix(address, "data:image/jpeg;base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	config, malformed := jpeg.DecodeConfig(bytes.NewReader(data))
	if !inline || err != nil || malformed != nil {
		return errors.New("invalid image data")
	}
	m.Images = append(m.Images, image.Pt(config.Width, config.Height))
	return nil
}

func (r Request) count() int {
	const patch = 32
	text, tokens := len(r.System)+r.declared, 0
	for _, m := range r.Messages {
		text += 16 + len(m.Text) + len(strings.Join(m.Results, " "))
		for _, call := range m.Calls {
			text += len(call.Name) + len(call.Arguments)
		}
		for _, size := range m.Images {
			tokens += (size.X + patch - 1) / patch * ((size.Y + patch - 1) / patch)
		}
	}
	return tokens + text/4
}

type function struct {
	Name, Description string
	Parameters        json.RawMessage
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (r *Request) declare(kind string, f function) error {
	var schema struct{ Type string }
	if kind != "function" || !toolName.MatchString(f.Name) || slices.Contains(r.Tools, f.Name) ||
		json.Unmarshal(f.Parameters, &schema) != nil || schema.Type != "object" {
		return fmt.Errorf("tool %q needs the type function, a unique name that matches %s, and an object's schema", f.Name, toolName)
	}
	r.Tools, r.declared = append(r.Tools, f.Name), r.declared+len(f.Name)+len(f.Description)+len(f.Parameters)
	return nil
}

// pairs matches calls with their results.
type pairs struct{ used, open []string }

func (p *pairs) call(id, arguments string) error {
	if id == "" || slices.Contains(p.used, id) {
		return fmt.Errorf("the call ID %q is missing or not unique", id)
	}
	if !json.Valid([]byte(arguments)) {
		return fmt.Errorf("the arguments of %s are not JSON", id)
	}
	p.used, p.open = append(p.used, id), append(p.open, id)
	return nil
}

func (p *pairs) result(id string) error {
	if len(p.open) == 0 || p.open[0] != id {
		return fmt.Errorf("no call awaits the result %q", id)
	}
	p.open = p.open[1:]
	return nil
}

func (p *pairs) settled() error {
	if len(p.open) > 0 {
		return fmt.Errorf("no result directly follows the call %s", p.open[0])
	}
	return nil
}
