//go:build trial

package e2e

import (
	"archive/zip"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// Where Calc's parts are, once it has been placed.
var calcCell, calcFileMenu, calcSave = image.Pt(90, 300), image.Pt(20, 38), image.Pt(70, 300)

const calcSettings = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>`

func seatWithCalc(t *testing.T, named bool) *seat {
	desk, profile := xtest.Start(t, 1280, 800), t.TempDir()
	if named {
		desk.Accessibility()
	}
	must(t, os.Mkdir(filepath.Join(profile, "user"), 0o700))
	must(t, os.WriteFile(filepath.Join(profile, "user", "registrymodifications.xcu"), []byte(calcSettings), 0o600))
	desk.Launch("env", "SAL_USE_VCLPLUGIN=gtk3", "LC_ALL=C.UTF-8", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local",
		"soffice", "--calc", "--norestore", "--nologo", "-env:UserInstallation=file://"+profile)
	w := desk.Await("LibreOffice Calc")
	desk.Conn.TellManager(w.ID, "_NET_WM_STATE", 0,
		uint32(desk.Conn.Atom("_NET_WM_STATE_MAXIMIZED_VERT")), uint32(desk.Conn.Atom("_NET_WM_STATE_MAXIMIZED_HORZ")))
	desk.Sync()
	desk.Activate(desk.Place(w, image.Rect(0, 25, 860, 725)))
	return seatAt(t, desk)
}

func figuresIn(path string) string {
	sheet, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
	defer sheet.Close()
	content, _ := fs.ReadFile(sheet, "content.xml")
	var figures []string
	for _, match := range regexp.MustCompile(`office:value="([^"]*)"`).FindAllStringSubmatch(string(content), -1) {
		figures = append(figures, match[1])
	}
	return strings.Join(figures, " ")
}

func TestRowOfFiguresIsEnteredInCalcAndSaved(t *testing.T) {
	for name, approve := range map[string]func(*seat){"by mouse": (*seat).approve, "by keys": (*seat).approveByKey} {
		t.Run(name, func(t *testing.T) {
			s, file := seatWithCalc(t, true), filepath.Join(t.TempDir(), "row.ods")
			// A script is blind, so it waits where a model would look.
			const wait = `wait {"duration": 4}`
			s.onHost(wait, clickAt(calcCell), `type {"text": "12.5\t7\t1250\n"}`, clickAt(calcFileMenu), clickAt(calcSave), wait,
				`key {"text": "ctrl+a"}`, `type {"text": "`+file+`"}`, `key {"text": "Return"}`)
			for range 7 {
				approve(s)
			}
			s.wantExit(0)
			rule, user := []string{"allowed by policy"}, []string{"allowed by user"}
			s.wantVerdicts(slices.Concat(rule, slices.Repeat(user, 4), rule, slices.Repeat(user, 3))...)
			for _, e := range s.entries(agent.EntryTarget) {
				t.Log(e.Target.Action, e.Target.Place())
			}
			xtest.Eventually(t, "the saved row", func() bool { return figuresIn(file) == "12.5 7 1250" })
		})
	}
}

func TestDeleteClearsACellInCalc(t *testing.T) {
	for name, named := range map[string]bool{"named": true, "with no names": false} {
		t.Run(name, func(t *testing.T) {
			s, file := seatWithCalc(t, named), filepath.Join(t.TempDir(), "row.ods")
			const wait = `wait {"duration": 4}`
			s.onHost(wait, clickAt(calcCell), `type {"text": "1\t2\t3\n"}`, `key {"text": "Up Right Delete"}`, `key {"text": "ctrl+s"}`, wait,
				`key {"text": "ctrl+a"}`, `type {"text": "`+file+`\n"}`)
			for range 6 {
				s.approve()
			}
			s.wantExit(0)
			xtest.Eventually(t, "the saved row", func() bool { return figuresIn(file) == "1 3" })
		})
	}
}
