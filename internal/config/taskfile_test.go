package config

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestTaskWithEitherEndingIsListedOnce(t *testing.T) {
	dir := Tasks(t.TempDir())
	for _, file := range []string{"both.yaml", "both.yml", "notes.txt", "v1.2.yml"} {
		if err := os.WriteFile(filepath.Join(string(dir), file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if names, err := dir.Names(); !slices.Equal(names, []string{"both", "v1.2"}) || filepath.Ext(dir.Path("both")) != ".yaml" || filepath.Ext(dir.Path("v1.2")) != ".yml" {
		t.Errorf("the tasks are %q (%v)", names, err)
	}
}
