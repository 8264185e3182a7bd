package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/assets"
)

const (
	windowParts   = "ui/internal/kit ui/internal/picture ui/internal/fynefix"
	screenImports = "agent agent/model agent/tool assets browser/guard computer/host computer/screen computer/screen/native computer/selftest consent internal/app " +
		"internal/card internal/config internal/doctor internal/history internal/mcpsetup internal/textfile " + windowParts
)

// mayImport gives, for each package and those beneath it, what of ours it may
// import besides internal/blocking, internal/plain, internal/raster and its own subpackages. The longest match decides.
var mayImport = map[string]string{
	"agent/tool":           "",
	"agent/model":          "agent/tool",
	"agent/model/script":   "agent/tool agent/model internal/textfile",
	"agent":                "",
	"agent/internal":       "agent/tool internal/scrub",
	"agent/journal":        "agent agent/tool internal/store",
	"agent/steplog":        "agent agent/tool",
	"agent/bridge":         "agent agent/tool internal/winjob",
	"consent":              "agent agent/tool browser/guard internal/scrub internal/store",
	"browser":              "agent/tool internal/elements internal/scrub internal/toolarg internal/winjob",
	"browser/guard":        "",
	"computer":             "agent/tool internal/elements internal/scrub internal/toolarg",
	"computer/host":        "agent agent/tool computer/screen/native",
	"computer/selftest":    "agent/tool computer/screen computer/screen/native internal/store",
	"computer/screen":      "agent/tool assets computer/internal/apps",
	"internal/toolarg":     "agent/tool",
	"internal/card":        "agent agent/tool computer/screen",
	"internal/config":      "agent/tool browser/guard internal/store internal/textfile",
	"internal/demo":        "agent agent/model agent/tool assets",
	"internal/history":     "agent agent/journal agent/model agent/tool consent internal/card internal/config internal/store",
	"internal/mcpsetup":    "internal/store",
	"internal/terminal":    "agent agent/tool browser/guard computer/host consent internal/app internal/card",
	"internal/doctor":      "agent/tool assets browser browser/guard computer computer/host computer/selftest computer/screen/... internal/app internal/config internal/winapp",
	"internal/testkit":     "agent/tool computer/screen/...",
	"internal/app":         "agent/... assets browser browser/guard computer/... consent internal/card internal/config internal/demo internal/history internal/scrub internal/store",
	"ui":                   "agent agent/tool assets computer/screen/native computer/selftest internal/app internal/demo internal/winapp",
	"ui/internal/picture":  "agent agent/tool internal/card ui/internal/kit",
	"ui/internal/fynefix":  "assets ui/internal/kit",
	"ui/internal/kit":      "ui/internal/fynefix",
	"ui/internal/start":    screenImports,
	"ui/internal/settings": screenImports,
	"ui/internal/history":  screenImports,
	"ui/internal/tasks":    screenImports,
	"ui/internal/selftest": screenImports,
	"ui/internal/run":      screenImports,
	"cmd/chaperone":        "agent agent/tool assets computer/screen/native computer/selftest consent ui internal/app internal/demo internal/doctor internal/history internal/mcpsetup internal/terminal internal/winapp",
	"cmd/chaperone-com":    "internal/winjob",
}

func within(path, tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") }

func TestPackagesImportOnlyWhatTheirRoomAllows(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "chaperone/...").Output()
	must(t, err)
	for line := range strings.Lines(string(out)) {
		imports := strings.Fields(line)
		name := strings.TrimPrefix(imports[0], "chaperone/")
		room := name
		for other := range mayImport {
			if _, known := mayImport[room]; within(name, other) && (!known || len(other) > len(room)) {
				room = other
			}
		}
		for _, path := range imports[1:] {
			path, ours := strings.CutPrefix(path, "chaperone/")
			allowed := path == "internal/blocking" || path == "internal/plain" || path == "internal/raster" || within(path, room) || slices.ContainsFunc(strings.Fields(mayImport[room]), func(rule string) bool {
				tree, whole := strings.CutSuffix(rule, "/...")
				return path == tree || whole && within(path, tree)
			})
			if name == "agent" { // the loop knows no provider, and none of its own users
				allowed = path == "agent/tool" || path == "agent/model" || path == "internal/scrub" || within(path, "agent/internal")
			}
			if ours && !allowed || strings.HasPrefix(path, "fyne.io/") && !within(room, "ui") ||
				strings.Contains(path, "go-rod") && room == "browser/guard" {
				t.Errorf("%s may not import %s", name, path)
			}
		}
	}
}

func TestTreeHasOnlyItsRoomsAndInternalStaysSmall(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{.Dir}}`, "chaperone/...").Output()
	must(t, err)
	var all, internal int
	for line := range strings.Lines(string(out)) {
		path, dir, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "chaperone/")), " ")
		if top, _, _ := strings.Cut(path, "/"); !slices.Contains(strings.Fields("agent assets browser cmd computer consent internal ui"), top) {
			t.Errorf("%s is in none of the rooms of docs/architecture.md", path)
		}
		files, err := filepath.Glob(filepath.Join(dir, "*.go"))
		must(t, err)
		files = slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") || within(path, "internal/testkit") })
		if path == "ui" && len(files) > 12 {
			t.Errorf("ui has %d files; a screen belongs in a package of its own", len(files))
		}
		for _, file := range files {
			info, err := os.Stat(file)
			must(t, err)
			if all += int(info.Size()); within(path, "internal") {
				internal += int(info.Size())
			}
		}
	}
	if internal*5 >= all {
		t.Errorf("internal has %d%% of the source; what only one package uses belongs beneath that", internal*100/all)
	}
}

func TestBuiltInMetadataMatchesFyneApp(t *testing.T) {
	data, err := os.ReadFile("../../FyneApp.toml")
	must(t, err)
	for key, value := range map[string]string{"Name": assets.Name, "ID": assets.ID, "Version": assets.Version} {
		if !strings.Contains(string(data), "\n"+key+` = "`+value+`"`) {
			t.Errorf("FyneApp.toml's %s is not %q", key, value)
		}
	}
}
