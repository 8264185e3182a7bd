//go:build typecheck

package typecheck

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A listedPackage is one as `go list` gives it.
type listedPackage struct {
	ImportPath, Dir   string
	GoFiles, CgoFiles []string
	ImportMap         map[string]string
	checked           map[string]*types.Package
}

func (p listedPackage) Import(path string) (*types.Package, error) {
	if vendored, ok := p.ImportMap[path]; ok {
		path = vendored
	}
	return p.checked[path], nil
}

// The window needs cgo, and so a C compiler for each system before go vet can
// read it. The type checker needs none, as it takes package C on trust.
func TestEveryPackageTypeChecksForOtherSystems(t *testing.T) {
	for _, system := range []string{"darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,CgoFiles,ImportMap", "chaperone/...")
		list.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=1")
		out, err := list.Output()
		must(t, err)
		files, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
		for packages := json.NewDecoder(bytes.NewReader(out)); packages.More(); {
			p := listedPackage{checked: checked}
			if must(t, packages.Decode(&p)); p.ImportPath == "unsafe" {
				continue
			}
			var parsed []*ast.File
			for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
				file, err := parser.ParseFile(files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
				must(t, err)
				parsed = append(parsed, file)
			}
			ours := strings.HasPrefix(p.ImportPath, "chaperone/")
			config := types.Config{Importer: p, FakeImportC: true, IgnoreFuncBodies: !ours, Error: func(err error) {
				if ours {
					t.Errorf("for %s: %v", system, err)
				}
			}}
			checked[p.ImportPath], _ = config.Check(p.ImportPath, files, parsed, nil) // Error has had them
		}
		if checked["chaperone/ui"] == nil {
			t.Errorf("the window was not checked for %s", system)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
