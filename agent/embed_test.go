package agent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestProgramInAnotherModuleBuildsWithoutCgoAndApprovesARun(t *testing.T) {
	t.Parallel()
	root, dir := orPanic(filepath.Abs("..")), t.TempDir()
	read := func(name string) string { return string(orPanic(os.ReadFile(filepath.Join(root, name)))) }
	program := read("agent/testdata/embedder/main.go")
	if _, code, _ := strings.Cut(program, "\n"); !strings.Contains(read("docs/api.md"), code) {
		t.Error("docs/api.md shows another program than the one that is tested")
	}
	// With our requirements and sums, all that it needs is in the module cache.
	module := strings.Replace(read("go.mod"), "module chaperone", "module example.test/embedder", 1) +
		fmt.Sprintf("\nrequire chaperone v0.0.0\nreplace chaperone => %q\n", root)
	for name, text := range map[string]string{"main.go": program, "go.mod": module, "go.sum": read("go.sum")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOPROXY=off", "GOWORK=off", "GOFLAGS=")
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != "Approving: Use greet\nHello, Ada\nDone. <nil>\n" {
		t.Errorf("the program ended with %v, and said:\n%s", err, out)
	}
}
