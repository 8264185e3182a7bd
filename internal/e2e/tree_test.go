package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"chaperone/assets"
)

// mayImport gives, for each package and those beneath it, what of ours it may
// import besides internal/plain, internal/raster and its own subpackages. The longest match decides.
var mayImport = map[string]string{
	"agent/tool":                 "",
	"agent/model":                "agent/tool",
	"agent/model/script":         "agent/tool agent/model internal/textfile",
	"agent":                      "",
	"agent/internal":             "agent/tool internal/scrub",
	"agent/journal":              "agent agent/tool",
	"agent/steplog":              "agent agent/tool",
	"agent/bridge":               "agent agent/tool internal/winjob",
	"consent":                    "agent agent/tool browser/guard internal/scrub",
	"browser":                    "agent/tool internal/scrub internal/toolarg internal/winjob",
	"internal/toolarg":           "agent/tool",
	"browser/guard":              "",
	"computer":                   "agent/tool computer/screen/... internal/scrub internal/toolarg",
	"computer/screen":            "agent/tool",
	"internal/config":            "agent/tool browser/guard internal/store internal/textfile",
	"internal/demo":              "agent agent/model agent/tool assets internal/practice",
	"internal/history":           "agent agent/journal agent/model agent/tool",
	"internal/terminal":          "agent agent/tool internal/app",
	"internal/testkit/xtest":     "agent/tool computer/screen/...",
	"internal/testkit/gnometest": "computer/screen/... internal/testkit/xtest",
	"internal/testkit/modeltest": "internal/testkit/anthropictest internal/testkit/openaitest",
	"internal/app":               "agent/... assets browser browser/guard computer consent internal/config internal/demo internal/history computer/screen/... internal/store internal/winapp",
	"ui":                         "agent agent/model agent/tool assets consent internal/app internal/config internal/history internal/practice internal/winapp",
	"cmd/chaperone":              "agent agent/tool assets consent ui internal/app internal/demo internal/history internal/terminal internal/winapp",
	"cmd/chaperone-com":          "internal/winjob",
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
			allowed := path == "internal/plain" || path == "internal/raster" || within(path, room) || slices.ContainsFunc(strings.Fields(mayImport[room]), func(rule string) bool {
				tree, whole := strings.CutSuffix(rule, "/...")
				return path == tree || whole && within(path, tree)
			})
			if name == "agent" { // the loop knows no provider, and none of its own users
				allowed = path == "agent/tool" || path == "agent/model" || path == "internal/scrub" || within(path, "agent/internal")
			}
			if ours && !allowed || strings.HasPrefix(path, "fyne.io/") && room != "ui" ||
				strings.Contains(path, "go-rod") && room == "browser/guard" {
				t.Errorf("%s may not import %s", name, path)
			}
		}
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
