package xvfb

import (
	"encoding/xml"
	"fmt"
	"strings"

	"chaperone/computer/internal/apps"
)

func menuXML(entries []apps.App) string {
	var menu strings.Builder
	menu.WriteString(`<?xml version="1.0" encoding="UTF-8"?>
<openbox_menu xmlns="http://openbox.org/3.4/menu">
<menu id="root-menu" label="Applications">
<separator label="Applications"/>
`)
	for _, a := range entries {
		// Openbox splits a command as a shell would, and takes _ for a shortcut's mark.
		quoted := make([]string, len(a.Args))
		for i, arg := range a.Args {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		fmt.Fprintf(&menu, `<item label="%s"><action name="Execute"><command>%s</command></action></item>`+"\n",
			escapeXML(strings.ReplaceAll(a.Name, "_", "__")), escapeXML(strings.Join(quoted, " ")))
	}
	return menu.String() + "</menu>\n</openbox_menu>\n"
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder never fails.
	return escaped.String()
}
