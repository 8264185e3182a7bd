//go:build trial

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// A realClient is an agent from npm, which `make clients` installs, and the API that it speaks.
type realClient struct {
	name string
	// args run a task with no terminal, and env points it at a server.
	args, env func(server string) []string
	// files are the settings that it had before Chaperone was added.
	files map[string]string
	// result stands once in a request for each result of a tool.
	result string
	// reply returns the events of a call, or of a last word if tool is empty.
	reply func(id int, tool, args string) []string
}

var realClients = []realClient{{
	name: "claude", result: `"tool_result"`,
	args: func(string) []string { return []string{"-p", "Open the pages", "--allowedTools", "mcp__chaperone"} },
	env: func(server string) []string {
		return []string{"ANTHROPIC_BASE_URL=" + server, "ANTHROPIC_API_KEY=made-up", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"}
	},
	reply: func(id int, tool, args string) []string {
		block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"All done."}`, "end_turn"
		if tool != "" {
			block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, id, tool)
			delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, args), "tool_use"
		}
		return []string{
			fmt.Sprintf(`{"type":"message_start","message":{"id":"msg_%d","type":"message","role":"assistant","model":"m","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`, id),
			`{"type":"content_block_start","index":0,"content_block":` + block + `}`, `{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
			`{"type":"content_block_stop","index":0}`, `{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`, `{"type":"message_stop"}`,
		}
	},
}, {
	name: "codex", result: `"function_call_output"`,
	files: map[string]string{".codex/config.toml": "check_for_update_on_startup = false\n[analytics]\nenabled = false\n[features]\nplugins = false\n"},
	args: func(server string) []string {
		provider := fmt.Sprintf(`model_providers.own={name="own", base_url=%q, wire_api="responses"}`, server)
		return []string{"exec", "--skip-git-repo-check", "-m", "own", "-c", `model_provider="own"`, "-c", provider, "Open the pages"}
	},
	env: func(string) []string { return nil },
	reply: func(id int, tool, args string) []string {
		item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"All done."}]}`
		if tool != "" {
			item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","namespace":"mcp__chaperone","name":%q,"arguments":%q}`, id, tool, args)
		}
		return []string{`{"type":"response.output_item.done","item":` + item + `}`, fmt.Sprintf(`{"type":"response.completed","response":{"id":"resp_%d"}}`, id)}
	},
}, {
	name: "gemini", result: `"functionResponse"`,
	files: map[string]string{".gemini/settings.json": `{"security": {"auth": {"selectedType": "gemini-api-key"}},
		"privacy": {"usageStatisticsEnabled": false}, "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}`},
	args: func(string) []string { return []string{"-m", "gemini-2.5-flash", "-p", "Open the pages"} },
	env: func(server string) []string {
		return []string{"GOOGLE_GEMINI_BASE_URL=" + server, "GEMINI_API_KEY=made-up", "GEMINI_CLI_TRUST_WORKSPACE=true"}
	},
	reply: func(_ int, tool, args string) []string {
		part := `{"text":"All done."}`
		if tool != "" {
			part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, tool, args)
		}
		return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
	},
}}

// serveCalls stands in for the client's model. It opens each site, by the tool's name in the request, and keeps the last request.
func (c realClient) serveCalls(t *testing.T, sites ...string) (address string, last *atomic.Pointer[string]) {
	last = new(atomic.Pointer[string])
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		offered := regexp.MustCompile(`"name": ?"(\w*browser_navigate)"`).FindSubmatch(body)
		if offered == nil { // As the clients' proxy, it ends here all that they would send elsewhere.
			http.Error(w, "Chaperone's tools were not offered", http.StatusBadRequest)
			return
		}
		last.Store(new(string(body)))
		done := strings.Count(string(body), c.result)
		events := c.reply(done, "", "")
		if done < len(sites) {
			events = c.reply(done, string(offered[1]), `{"url": "http://`+sites[done]+`/page"}`)
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range events {
			var kind struct{ Type string }
			if json.Unmarshal([]byte(event), &kind) == nil && kind.Type != "" {
				_, _ = fmt.Fprintf(w, "event: %s\n", kind.Type)
			}
			_, _ = fmt.Fprintf(w, "data: %s\n\n", event)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, last
}

func TestRealClientWaitsOverAMinuteAndGetsAnApprovalAndADecline(t *testing.T) {
	programs, err := filepath.Abs("../../bin/clients/node_modules/.bin")
	must(t, err)
	for _, c := range realClients {
		t.Run(c.name, func(t *testing.T) {
			approved, visits := site(t, "<title>The first page</title>")
			declined, intrusions := site(t, "")
			server, last := c.serveCalls(t, approved, declined)
			s, home := newSeat(t), xtest.ShortTempDir(t)
			s.wide = true
			s.write("config.yaml", browserSettings(t, "", approved, declined))
			s.env = slices.Concat(s.env, c.env(server), []string{"HOME=" + home, "PATH=" + programs + ":" + os.Getenv("PATH"), "HTTPS_PROXY=" + server, "NO_PROXY=127.0.0.1"})
			for name, text := range c.files {
				must(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
				must(t, os.WriteFile(filepath.Join(home, name), []byte(text), 0o600))
			}
			if c.name == "claude" {
				line := exec.Command("sh", "-c", regexp.MustCompile(`claude mcp add.*`).FindString(s.do("", 0, "mcp", "--setup")))
				line.Env, line.Dir = s.env, home
				if out, err := line.CombinedOutput(); err != nil {
					t.Fatalf("%v: %s", err, out)
				}
			} else {
				s.do("y\n", 0, "mcp", "--add", c.name)
			}

			s.command = []string{"env", "-C", home, c.name}
			s.start(c.args(server)...)
			must(t, s.stdin.Close())
			approve, _ := s.card()
			time.Sleep(70 * time.Second) // The wait is what is tested.
			s.user.Click(approve)
			s.await(agent.EntryResult, 1)
			_, decline := s.card()
			s.user.Click(decline)
			xtest.Eventually(t, "the client's last word", func() bool { return strings.Contains(s.stdout.String(), "All done.") })
			s.wantExit(0)
			s.await(agent.EntryEnd, 1)
			s.wantVerdicts("allowed by user", "declined by user")
			if wantIn(t, *last.Load(), "The first page", "Declined"); visits.Load() != 1 || intrusions.Load() != 0 {
				t.Errorf("the sites had %d and %d visits", visits.Load(), intrusions.Load())
			}
		})
	}
}
