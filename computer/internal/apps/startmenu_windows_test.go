package apps

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-ole/go-ole"
	"github.com/go-ole/go-ole/oleutil"
)

func writeShortcut(t *testing.T, path string, s shortcut) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Error(err)
	}
	shell, err := createObject("WScript.Shell")
	if err != nil {
		t.Error(err)
		return
	}
	defer shell.Release()
	link := oleutil.MustCallMethod(shell, "CreateShortcut", path).ToIDispatch()
	defer link.Release()
	for property, value := range map[string]string{"TargetPath": s.target, "Arguments": s.arguments, "WorkingDirectory": s.dir} {
		oleutil.MustPutProperty(link, property, value)
	}
	oleutil.MustCallMethod(link, "Save")
}

func TestShortcutsAreListedWithTerminalsMarkedAndNoUninstaller(t *testing.T) {
	user, everyone, programs := t.TempDir(), t.TempDir(), t.TempDir()
	system := filepath.Join(os.Getenv("SystemRoot"), "System32")
	windowed, err := os.ReadFile(filepath.Join(system, "winver.exe"))
	if err != nil {
		t.Fatal(err)
	}
	program := func(name string) string {
		if err := os.WriteFile(filepath.Join(programs, name), windowed, 0o700); err != nil {
			t.Error(err)
		}
		return filepath.Join(programs, name)
	}
	var got []string
	for _, a := range withShell(func() []App {
		for name, s := range map[string]shortcut{
			`Office\Wörter`: {target: program("words.exe"), arguments: `/new "two words"`, dir: programs},
			"Git Bash":      {target: program("git-bash.exe")},
			"Sums":          {target: program("old.exe")},
			"Remove Office": {target: program("unins000.exe")},
			"Chaperone":     {target: program("chaperone.exe")},
			"Manual":        {target: program("manual.pdf")},
			"Prompt":        {target: filepath.Join(system, "cmd.exe")},
			"Missing":       {target: filepath.Join(programs, "missing.exe")},
		} {
			writeShortcut(t, filepath.Join(everyone, name+".lnk"), s)
		}
		writeShortcut(t, filepath.Join(user, "Sums.lnk"), shortcut{target: program("sums.exe")})
		return shortcutsIn([]string{user, everyone})
	}) {
		got = append(got, fmt.Sprintf("%s %s %q %v %v", a.Name, filepath.Base(a.Args[0]), a.Args[1:], a.Dir == programs, a.Shell))
	}
	want := []string{"Git Bash git-bash.exe [] false true", "Sums sums.exe [] false false", `Wörter words.exe ["/new" "two words"] true false`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStoreApplicationsGoByTheirIDs(t *testing.T) {
	for id, want := range map[string]string{
		"Microsoft.WindowsCalculator_8wekyb3d8bbwe!App": "WindowsCalculator false",
		"Microsoft.WindowsTerminal_8wekyb3d8bbwe!App":   "WindowsTerminal true",
		"Some.Thing_1!App&calc":                         " false",
		`C:\Tools\tool.exe`:                             " false",
	} {
		if a, ok := storeApp("Name", id); fmt.Sprint(a.ID, " ", a.Shell) != want || ok != (a.ID != "") {
			t.Errorf("%s gives %+v", id, a)
		}
	}
}

func TestShellListsAFoldersItems(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "Calculator"), 0o700); err != nil {
		t.Fatal(err)
	}
	got := withShell(func() (apps []App) {
		eachInFolder(dir, func(item *ole.IDispatch) {
			apps = append(apps, App{Name: textOf(item, "Name"), ID: textOf(item, "Path")})
		})
		return apps
	})
	if len(got) != 1 || got[0].Name != "Calculator" || filepath.Base(got[0].ID) != "Calculator" {
		t.Errorf("got %+v", got)
	}
}
