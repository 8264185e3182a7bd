package e2e

import (
	"fmt"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/openaitest"
)

func TestCostLimitHoldsForEveryHostedModelAndLocalOnesAreFree(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		model   string
		server  openaitest.Options
		stopped bool
	}{
		"no known price": {"provider: openai, name: gpt-6.2-sol}", openaitest.Options{}, true},
		"no usage":       {"provider: chat, name: local-vision}\nprices: {local-vision: {input: 15, output: 75}}", openaitest.Options{Keyless: true, NoUsage: true}, true},
		"local":          {"provider: chat, name: local-vision}", openaitest.Options{Keyless: true}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, list := newProgram(t, nil), plays("browser_list_tabs", "{}")
			server := openaitest.New(t, c.server, playing(list, list, list))
			p.write("config.yaml", fmt.Sprintf("model: {base_url: %q, %s\nlimits: {max_cost: 0.02}\n%s", server.URL, c.model, browserSettings(t, "")))
			p.env = append(p.env, "OPENAI_API_KEY="+openaitest.Key)
			if !c.stopped {
				if out := p.do("", 0, "run", "--confirm", "off", "look"); strings.Contains(out, "price") {
					t.Errorf("a local model is given a price:\n%s", out)
				}
				return
			}
			wantIn(t, p.do("", 3, "run", "--confirm", "off", "look"), "the cost limit of $0.02 was reached, by an estimate that errs high")
			if replies := len(p.entries(agent.EntryReply)); replies != 1 {
				t.Errorf("the model was asked %d times", replies)
			}
		})
	}
}
