// Package assets holds what is built into the program: its icon, the
// material of its demos, and its helpers for Wayland desktops.
package assets

import "embed"

// Name, ID and Version repeat FyneApp.toml, which a plain go build does not read.
const (
	Name    = "Chaperone"
	ID      = "app.chaperone.Chaperone"
	Version = "0.1.0"
)

// Icon is the program's icon as a PNG, drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte

// Shop holds the demo shop's page templates and style sheet, in the folder shop.
//
//go:embed shop
var Shop embed.FS

// Desktops holds the helpers that run inside a Wayland desktop, in the folders desktops/gnome and desktops/kwin.
//
//go:embed desktops/*/*.js desktops/gnome/metadata.json
var Desktops embed.FS
