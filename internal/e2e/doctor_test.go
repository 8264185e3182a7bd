package e2e

import (
	"os"
	"path/filepath"
	"testing"

	api "chaperone/internal/testkit/anthropictest"
)

func TestDoctorPassesAWorkingSetUpAndNamesEachRemedy(t *testing.T) {
	t.Parallel()
	p, server := newProgram(t, nil), api.New(t, does(api.Tool("confirm", "{}")))
	p.useModel(server.URL)
	wantIn(t, p.do("", 0, "doctor"), "ok       Browser", "ok       Separate desktop", "ok       Model", "warning  Window", "--confirm terminal")
	if len(server.Requests()) != 1 || len(p.files("*")) > 0 {
		t.Errorf("%d requests, and the files %v", len(server.Requests()), p.files("*"))
	}

	p.env = append(p.env, "ANTHROPIC_API_KEY=")
	p.write("config.yaml", "browser: {path: "+filepath.Join(p.home, "none")+"}")
	p.write("runs", "not a folder")
	wantIn(t, p.do("", 1, "doctor", "--offline"), "problem  Browser", "browser.path", "problem  Folders", "problem  Model", "ANTHROPIC_API_KEY")

	must(t, os.Remove(filepath.Join(p.home, "runs")))
	p.write("config.yaml", "\nlimits: {max_step: 3}")
	wantIn(t, p.do("", 2, "doctor", "--offline"), `config.yaml:2: unknown key "max_step"; did you mean "max_steps"?`)
}
