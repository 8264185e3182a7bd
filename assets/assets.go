// Package assets holds what is built into the program: its icon and the
// material of its demos.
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
