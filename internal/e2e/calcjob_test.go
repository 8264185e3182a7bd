//go:build trial || gnome

package e2e

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// byName writes a script's call on an element, which is given as its role and its name.
func byName(tool, element, args string) string {
	role, name, _ := strings.Cut(element, " ")
	return fmt.Sprintf(`"tool": "computer_%s", "find": {"role": %q, "name": %q}, "args": %s`, tool, role, name, args)
}

func plainCall(tool, args string) string { return fmt.Sprintf(`"tool": %q, "args": %s`, tool, args) }

// totalsInCalc is a job with no screenshot and no coordinate.
func totalsInCalc(file string) []string {
	return []string{
		plainCall("propose_plan", `{"goal": "Add up the totals", "steps": ["Enter them", "Save as totals.xlsx"], "apps": ["LibreOffice Calc"]}`),
		plainCall("computer_launch", `{"app": "LibreOffice Calc"}`),
		byName("type", "cell B2", `{"text": "12.5\n7\n1250\n"}`),
		byName("type", "cell B6", `{"text": "=SUM(B2:B4)\n"}`),
		byName("left_click", "menu File", `{}`), byName("left_click", "menuitem Save As...", `{}`),
		byName("triple_click", "textbox Name", `{}`), plainCall("computer_type", fmt.Sprintf(`{"text": %q}`, file)),
		byName("left_click", "button Save", `{}`), byName("left_click", "button Use Excel", `{}`),
	}
}

func figuresIn(path string) string {
	sheet, err := zip.OpenReader(path)
	if err != nil {
		return ""
	}
	defer sheet.Close()
	content, _ := fs.ReadFile(sheet, "content.xml")
	workbook, _ := fs.ReadFile(sheet, "xl/worksheets/sheet1.xml")
	var figures []string
	for _, match := range regexp.MustCompile(`(?:office:value="|<v>|<f[^>]*>)([^"<]*)`).FindAllStringSubmatch(string(content)+string(workbook), -1) {
		figures = append(figures, match[1])
	}
	return strings.Join(figures, " ")
}
