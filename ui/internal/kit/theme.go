// Package kit is the window's look: its theme, and the few widgets and layouts
// that it is built from. Lengths are in units, which the user's zoom scales.
package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// A Color is a name in the theme.
type Color = fyne.ThemeColorName

// The colours.
const (
	Ink             = theme.ColorNameForeground
	Muted           = theme.ColorNamePlaceHolder
	Page            = theme.ColorNameBackground
	Bar             = theme.ColorNameHeaderBackground
	Well            = theme.ColorNameInputBackground
	Edge            = theme.ColorNameSeparator
	Paper     Color = "paper"
	Amber     Color = "amber"
	AmberFill Color = "amberFill"
	AmberEdge Color = "amberEdge"
	Red       Color = "red"
	RedFill   Color = "redFill"
	Green     Color = "green"
	GreenFill Color = "greenFill"
	Blue      Color = "blue"
	BlueFill  Color = "blueFill"
	Grey            = theme.ColorNameButton
)

// palette holds each colour for light, then dark.
var palette = map[Color][2]uint32{
	Ink: {0x171a21, 0xe8eaef}, Muted: {0x586173, 0x9aa3b2},
	Page: {0xf3f4f7, 0x14171c}, Bar: {0xffffff, 0x1b1e25}, Paper: {0xffffff, 0x20242d},
	Well: {0xf9fafc, 0x171a20}, Edge: {0xd5d9e2, 0x303644}, Grey: {0xe2e5ec, 0x2e3442},
	Amber: {0x7a4b00, 0xfbbf24}, AmberFill: {0xfdeec2, 0x47360a}, AmberEdge: {0xe09a12, 0x94700f},
	Red: {0xa31515, 0xffb4b4}, RedFill: {0xfde3e3, 0x4c2226},
	Green: {0x11643a, 0x6fdca6}, GreenFill: {0xd8f3e3, 0x15382a},
	Blue: {0x1a47b8, 0xa6c2ff}, BlueFill: {0xe0eaff, 0x1b2c52},

	theme.ColorNamePrimary:             {0x2563eb, 0x2563eb},
	theme.ColorNameForegroundOnPrimary: {0xffffff, 0xffffff},
	theme.ColorNameInputBorder:         {0xbcc2cf, 0x3d4455},
	theme.ColorNameMenuBackground:      {0xffffff, 0x262b36},
	theme.ColorNameOverlayBackground:   {0xffffff, 0x262b36},
	theme.ColorNameFocus:               {0xc9d9ff, 0x274585},
	theme.ColorNameSelection:           {0xc9d9ff, 0x274585},
	theme.ColorNameSuccess:             {0x11834a, 0x6fdca6},
	theme.ColorNameError:               {0xc02020, 0xff8f8f},
}

const sizeUnit fyne.ThemeSizeName = "unit"

// Theme is Chaperone's theme at a zoom, where 1 is the normal size.
type Theme struct{ Zoom float32 }

// Color implements [fyne.Theme].
func (Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if name == theme.ColorNameShadow {
		return color.NRGBA{A: 0x20}
	}
	pair, ok := palette[name]
	if !ok {
		return theme.DefaultTheme().Color(name, variant)
	}
	rgb := pair[1]
	if variant == theme.VariantLight {
		rgb = pair[0]
	}
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// Font implements [fyne.Theme].
func (Theme) Font(style fyne.TextStyle) fyne.Resource { return theme.DefaultTheme().Font(style) }

// Icon implements [fyne.Theme].
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements [fyne.Theme].
func (t Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case sizeUnit:
		return t.Zoom
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return 7 * t.Zoom
	default:
		return theme.DefaultTheme().Size(name) * t.Zoom
	}
}

// U converts units to Fyne's coordinates.
func U(units float32) float32 { return units * theme.Size(sizeUnit) }

func paint(name Color) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.Color(name)
}
