package apps

import (
	"path/filepath"

	"github.com/adrg/xdg"
)

// Installed lists the applications in the usual folders.
func Installed() []App {
	return bundlesAt("/System/Library/CoreServices/Finder.app", "/System/Applications", "/Applications", filepath.Join(xdg.Home, "Applications"))
}
