package openaitest

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestRequestsThatTheAPIsRefuseAreRefused(t *testing.T) {
	const (
		responses = `/responses {"model": "gpt-6.2-sol", "stream": true, "store": false, "input": [`
		asked     = `{"type": "message", "role": "user", "content": [{"type": "input_text", "text": "Go."}]}`
		chat      = `/chat/completions {"model": "local-vision", "stream": true, "messages": [{"role": "user", "content": "Go."}`
		calls     = `, {"role": "assistant", "content": "", "tool_calls": [{"id": "a", "function": {"name": "f", "arguments": "{}"}}]}`
		result    = `, {"role": "tool", "tool_call_id": "a", "content": "Done."}`
	)
	server := New(t, Options{Keyless: true}, func(Request) Reply { return Reply{Thinking: "Hm.", Text: "Yes."} })
	// In order: a valid request gets thinking, which later ones then lack.
	for _, c := range [][2]string{
		{responses + asked + `]}`, ""},
		{strings.Replace(responses, `"store": false,`, "", 1) + asked + `]}`, "store off"},
		{responses + asked + `, {"type": "function_call", "id": "fc", "call_id": "a", "arguments": "{}"}]}`, "required reasoning item"},
		{responses + asked + `, {"type": "reasoning", "id": "rs", "summary": []}]}`, "not persisted"},
		{responses + asked + `, {"type": "reasoning", "id": "rs", "summary": [], "encrypted_content": "x"}]}`, "could not be verified"},
		{responses + asked + `, {"type": "function_call", "call_id": "a", "arguments": "{}"}]}`, "no result"},
		{chat + calls + `, {"role": "user", "content": "A picture."}` + result + `]}`, "no result directly follows"},
		{chat + calls + `, {"role": "tool", "tool_call_id": "a", "content": [{"type": "image_url"}]}]}`, "must be text"},
		{chat + calls + result + calls + result + `]}`, "not unique"},
		{chat + `], "max_tokens": 9}`, "unknown field"},
		{chat + `]}`, ""},
		{chat + calls + result + `]}`, "reasoning or thought signature is missing"},
	} {
		path, body, _ := strings.Cut(c[0], " ")
		before := len(server.Rejections())
		res, err := http.Post(server.URL+path, "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.Copy(io.Discard, res.Body)
		res.Body.Close()
		if got := strings.Join(server.Rejections()[before:], ""); !strings.Contains(got, c[1]) || c[1] == "" && got != "" {
			t.Errorf("%s\ngot %q, want %q", c[0], got, c[1])
		}
	}
}
