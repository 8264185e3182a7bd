//go:build trial

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/xtest"
)

const ollamaTemplate = `{{ if .Tools }}<|im_start|>system
<tools>{{ range .Tools }}{{ . }}{{ end }}</tools><|im_end|>
{{ end }}{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ end }}<|im_start|>assistant
`

// serveModel starts a real server, which `make servers` installs, with a model and a context.
func serveModel(t *testing.T, server string, model []byte, context int) (address string) {
	home, listener := t.TempDir(), mustListen(t)
	address = listener.Addr().String()
	must(t, listener.Close())
	file := filepath.Join(home, "tiny.gguf")
	must(t, os.WriteFile(file, model, 0o600))
	command := func(name string, args ...string) *exec.Cmd {
		path, err := filepath.Abs(filepath.Join("../../bin", server, "bin", name))
		must(t, err)
		cmd := exec.Command(path, args...)
		cmd.Env = []string{"HOME=" + home, "OLLAMA_HOST=" + address, "OLLAMA_NO_CLOUD=1", fmt.Sprint("OLLAMA_CONTEXT_LENGTH=", context), "HTTPS_PROXY=" + address}
		return cmd
	}
	host, port, _ := net.SplitHostPort(address)
	cmd := command("llama-server", "--offline", "--jinja", "--host", host, "--port", port, "--parallel", "1", "--ctx-size", fmt.Sprint(context), "--model", file)
	if server == "ollama" {
		cmd = command("ollama", "serve")
	}
	xtest.Spawn(t, cmd)
	xtest.Eventually(t, server, func() bool {
		response, err := http.Get("http://" + address + "/v1/models")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	if server == "ollama" {
		recipe := filepath.Join(home, "Modelfile")
		must(t, os.WriteFile(recipe, []byte("FROM "+file+"\nTEMPLATE \"\"\""+ollamaTemplate+`"""`), 0o600))
		if out, err := command("ollama", "create", "tiny", "--file", recipe).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	return address
}

func mustListen(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener
}

func TestRealServerOrdersCoffeeAndItsLimitsAreExplainedBeforeAnyStep(t *testing.T) {
	for _, server := range []string{"llama.cpp", "ollama"} {
		t.Run(server, func(t *testing.T) {
			shop := openShop(t)
			on := func(tool, name, args string) string {
				return fmt.Sprintf(`{"tool": %q, "args": %s, "find": {"name": %q}}`, "browser_"+tool, args, name)
			}
			model := modeltest.GGUF(modeltest.Call{Name: "run_steps", Arguments: `{"steps": [` + strings.Join([]string{
				`{"tool": "browser_navigate", "args": {"url": "http://` + shop.Host + `/"}}`,
				on("left_click", "Add House blend to cart", "{}"), on("left_click", "Cart", "{}"),
				on("form_input", "Name", `{"value": "Ada"}`), on("form_input", "Address", `{"value": "12 Sample Street"}`), on("left_click", "Place order", "{}"),
			}, ", ") + `]}`}, "/thanks", "The coffee is ordered.")
			run := func(context, status int) (*program, string) {
				p := newProgram(t, nil)
				p.write("config.yaml", fmt.Sprintf("model: {provider: chat, name: tiny, base_url: %q}\n%s",
					"http://"+serveModel(t, server, model, context), browserSettings(t, "", shop.Host)))
				return p, p.do("", status, "run", "--confirm", "off", "order coffee")
			}

			p, said := run(4096, 1)
			if wantIn(t, said, "a context of 4096 tokens", "32,000 or more"); len(p.entries(agent.EntryCall)) > 0 {
				t.Error("a step was made")
			}
			p, said = run(100_000, 0)
			wantIn(t, said, "The coffee is ordered.")
			if before, _, _ := strings.Cut(said, "Step "); !strings.Contains(before, "tiny cannot see pictures") {
				t.Errorf("it was not said first that the model sees no pictures:\n%s", said)
			}
			if p.wantNoFailedStep(); len(shop.Orders()) != 1 {
				t.Errorf("the shop has %v", shop.Orders())
			}
		})
	}
}
