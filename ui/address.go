package ui

import (
	"net/url"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/ui/internal/kit"
)

// splitAddress returns what stands before a URL's real host, the host, and what
// follows it. A user name is left out, as it is there only to pass for a host.
func splitAddress(address string) (before, host, after string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "", "", address
	}
	before, host = u.Scheme+"://", u.Host
	u.Scheme, u.User, u.Host = "", nil, ""
	// It is the end of a long host that says whose it is.
	const longest = 44
	if runes := []rune(host); len(runes) > longest {
		host = "…" + string(runes[len(runes)-longest+1:])
	}
	return before, host, strings.TrimSuffix(u.String(), "/")
}

// addressLine shows a URL on one line, with its host stressed.
func addressLine(address string) fyne.CanvasObject {
	before, host, after := splitAddress(address)
	quiet := kit.Font{Size: 13, Color: kit.Muted}
	return kit.Row(0, kit.Label(before, quiet), kit.Label(host, kit.Font{Size: 13, Bold: true}), kit.Grow(1, kit.Clipped(after, quiet, 1)))
}
