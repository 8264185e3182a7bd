package x11

import (
	"errors"
	"image"
	"strconv"
	"strings"

	"github.com/jezek/xgb/randr"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// Monitors implements [screen.Driver].
func (d *Driver) Monitors() ([]image.Rectangle, error) { return listMonitors(d.conn) }

// Monitors lists a display's monitors without opening a Driver.
func Monitors(display string) ([]image.Rectangle, error) {
	c, err := xconn.Dial(xconn.Address{Display: display})
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return listMonitors(c)
}

func listMonitors(c *xconn.Conn) ([]image.Rectangle, error) {
	root := c.Area(c.Root)
	if root.Empty() {
		return nil, xconn.Lost(errors.New("it has no screen"))
	}
	var monitors []image.Rectangle
	var primary image.Rectangle
	if useRandR(c) {
		reply, err := randr.GetMonitors(c.X, c.Root, true).Reply()
		if err != nil {
			return nil, xconn.Lost(err)
		}
		for _, m := range reply.Monitors {
			area := xconn.Rect(m.X, m.Y, m.Width, m.Height).Intersect(root)
			if !area.Empty() {
				monitors = append(monitors, area)
			}
			if m.Primary {
				primary = area
			}
		}
	}
	if len(monitors) == 0 {
		return []image.Rectangle{root}, nil
	}
	return screen.SortMonitors(monitors, primary), nil
}

// useRandR reports whether the server can list monitors, which came with 1.5.
func useRandR(c *xconn.Conn) bool {
	if _, ok := c.Extension("RANDR"); !ok {
		return false
	}
	version, err := randr.QueryVersion(c.X, 1, 5).Reply()
	return err == nil && version.MinorVersion >= 5
}

// Scale implements [screen.Driver]. X has no scale; desktops publish Xft.dpi.
func (d *Driver) Scale() float64 {
	for line := range strings.Lines(d.conn.Text(d.conn.Root, "RESOURCE_MANAGER")) {
		if value, ok := strings.CutPrefix(line, "Xft.dpi:"); ok {
			if dpi, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && dpi >= 96 && dpi <= 960 {
				return dpi / 96
			}
		}
	}
	return 1
}
