package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"chaperone/internal/store"
)

func TestNoUpdateIsLostToAnother(t *testing.T) {
	list := store.List[int](filepath.Join(t.TempDir(), "new", "list.json"))
	var writers sync.WaitGroup
	for i := range 10 {
		writers.Go(func() {
			if err := list.Update(func(items []int) ([]int, error) { return append(items, i), nil }); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if items, err := list.Load(); err != nil || len(items) != 10 {
		t.Errorf("%v, %v", items, err)
	}
}

func TestFileThatCannotBeReadIsLeftAsItIs(t *testing.T) {
	for content, want := range map[string]string{
		"": "damaged", `{"items":[1]}`: "damaged", `{"format":1,"items":["x"]}`: "damaged", `{"format":2,"items":{}}`: "newer",
	} {
		path := filepath.Join(t.TempDir(), "list.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := store.List[int](path).Update(func([]int) ([]int, error) { return nil, nil })
		if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), want) || string(after) != content {
			t.Errorf("%q: %v, and the file holds %q", content, err, after)
		}
	}
}
