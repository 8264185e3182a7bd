package anthropictest_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	api "chaperone/internal/testkit/anthropictest"
)

func post(t *testing.T, s *api.Server, key, body string) (status int, answer string) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/v1/messages", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("X-Api-Key", key)
	req.Header.Set("Anthropic-Version", "2023-06-01")
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		t.Fatal(err)
	}
	return res.StatusCode, string(data)
}

func picture(t *testing.T, width, height int) string {
	t.Helper()
	var buf bytes.Buffer
	if err := jpeg.Encode(&buf, image.NewGray(image.Rect(0, 0, width, height)), nil); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf(`{"type":"image","source":{"type":"base64","media_type":"image/jpeg","data":%q}}`,
		base64.StdEncoding.EncodeToString(buf.Bytes()))
}

const (
	opening = `{"model":"claude-sonnet-5-5","max_tokens":9,"stream":true,"thinking":{"type":"adaptive"},"system":"Be good.",
		"tools":[{"type":"computer_toolset_20260801"},{"name":"note","input_schema":{"type":"object"}}],
		"messages":[{"role":"user","content":[{"type":"text","text":"Look."}]}`
	noteResult = `,{"type":"tool_result","tool_use_id":"toolu_0002","content":"Noted."}`
	mark       = `"cache_control":{"type":"ephemeral"}`
)

// secondRequest returns a server that has replied once, the valid request that
// comes next, and the thinking block in it.
func secondRequest(t *testing.T) (s *api.Server, request, thinking string) {
	t.Helper()
	s = api.NewFunc(t, func(api.Request) api.Reply {
		return api.Reply{Thinking: "Hmm.", Calls: []api.Call{api.Computer("screenshot", ""), api.Tool("note", "{}")}}
	})
	_, stream := post(t, s, api.Key, opening+"]}")
	signature := regexp.MustCompile(`"signature":("[^"]+")`).FindStringSubmatch(stream)
	if signature == nil {
		t.Fatalf("no signature in %s", stream)
	}
	thinking = `{"type":"thinking","thinking":"Hmm.","signature":` + signature[1] + `},`
	return s, opening + `,{"role":"assistant","content":[` + thinking + `
		{"type":"tool_use","id":"toolu_0001","toolset_name":"computer","name":"screenshot","input":{}},
		{"type":"tool_use","id":"toolu_0002","name":"note","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"toolu_0001","toolset_name":"computer","content":[` +
		picture(t, 40, 30) + `]}` + noteResult + `]}]}`, thinking
}

func TestValidRequestIsAcceptedWhereverItsCacheMarksAre(t *testing.T) {
	s, request, _ := secondRequest(t)
	if status, answer := post(t, s, api.Key, strings.Replace(request, `"Look."`, `"Look.",`+mark, 1)); status != http.StatusOK {
		t.Fatal(answer)
	}
	got := s.Requests()[1]
	if results := got.Last().Results; got.System != "Be good." || got.Messages[0].Text != "Look." ||
		len(results) != 2 || results[0].Toolset != "computer" || results[1].Text != "Noted." {
		t.Errorf("got %+v", got.Messages)
	}
	if pixels, err := got.Images()[0].Decode(); err != nil || pixels.Bounds().Dx() != 40 {
		t.Errorf("the image was not decoded: %v", err)
	}
}

func TestEachBrokenRuleIsRejected(t *testing.T) {
	s, valid, thinking := secondRequest(t)
	cases := []struct{ name, old, new, want string }{
		{"unanswered call", noteResult, "", "without tool_result blocks"},
		{"result without a call", `"tool_use_id":"toolu_0002"`, `"tool_use_id":"other"`, "unexpected tool_use_id"},
		{"second result", noteResult, noteResult + noteResult, "unexpected tool_use_id"},
		{"results not first", noteResult, `,{"type":"text","text":"Hi."}` + noteResult, "must come first"},
		{"missing toolset_name", `"toolset_name":"computer","content"`, `"content"`, `toolset_name must be "computer"`},
		{"surplus toolset_name", `"content":"Noted."`, `"content":"Noted.","toolset_name":"computer"`, "not permitted"},
		{"image too wide", picture(t, 40, 30), picture(t, 2600, 8), "exceeds the maximum size"},
		{"image of too many tokens", picture(t, 40, 30), picture(t, 2000, 2000), "exceeds the maximum size"},
		{"many large images", picture(t, 40, 30), strings.Repeat(picture(t, 8, 8)+",", 20) + picture(t, 2001, 8), "many-image"},
		{"wrong media type", "image/jpeg", "image/png", "media type"},
		{"image in an error", `"computer","content"`, `"computer","is_error":true,"content"`, "must be type `text`"},
		{"empty error", `"content":"Noted."`, `"is_error":true`, "cannot be empty"},
		{"edited system", "Be good.", "Be bad.", "invalid signature"},
		{"edited tools", `"note","input_schema"`, `"note","description":"New.","input_schema"`, "invalid signature"},
		{"edited message", "Look.", "See.", "invalid signature"},
		{"edited thinking", "Hmm.", "Aha.", "invalid signature"},
		{"removed thinking", thinking, "", "was removed"},
		{"five cache marks", noteResult, noteResult + strings.Repeat(`,{"type":"text","text":"a",`+mark+`}`, 5), "found 5"},
		{"empty text", noteResult, noteResult + `,{"type":"text","text":" "}`, "non-whitespace"},
		{"empty message", `[{"type":"text","text":"Look."}]`, `[]`, "non-empty content"},
		{"input that is no object", `"note","input":{}`, `"note","input":[]`, "valid dictionary"},
		{"unknown field", `"content":"Noted."`, `"content":"Noted.","extra":1`, "Extra inputs"},
		{"clashing tool", `"note","input_schema"`, `"computer","input_schema"`, "clashes"},
		{"toolset on an older model", "claude-sonnet-5-5", "claude-sonnet-4-6", "does not support the tool type"},
		{"adaptive thinking on an older model", "claude-sonnet-5-5", "claude-haiku-4-5", "adaptive thinking"},
		{"prefill", noteResult + "]}", noteResult + `]},{"role":"assistant","content":"So"}`, "prefill"},
	}
	for _, c := range cases {
		status, answer := post(t, s, api.Key, strings.Replace(valid, c.old, c.new, 1))
		if status != http.StatusBadRequest || !strings.Contains(strings.ReplaceAll(answer, `\"`, `"`), c.want) {
			t.Errorf("%s: got %d %.200s, want 400 with %q", c.name, status, answer, c.want)
		}
	}
	if rejected, accepted := len(s.Rejections()), len(s.Requests()); rejected != len(cases) || accepted != 1 {
		t.Errorf("%d requests were rejected and %d accepted", rejected, accepted)
	}
}

func TestWrongKeyUnknownModelAndHugeBodyHaveTheirOwnStatus(t *testing.T) {
	s, valid := api.New(t), opening+"]}"
	for want, c := range map[int]struct{ key, body string }{
		http.StatusUnauthorized:          {"other", valid},
		http.StatusNotFound:              {api.Key, strings.Replace(valid, "sonnet", "sonet", 1)},
		http.StatusRequestEntityTooLarge: {api.Key, valid + strings.Repeat(" ", 32<<20)},
	} {
		if status, answer := post(t, s, c.key, c.body); status != want {
			t.Errorf("got %d %s, want %d", status, answer, want)
		}
	}
}
