package quartz

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"chaperone/computer/screen"
)

// A Driver is the [screen.Driver] of the user's displays.
type Driver struct {
	source ref
	guards ownerRules
	hidden screen.HiddenApps
}

// Check says why the screen cannot be used, if it cannot. It asks for nothing.
func Check() error {
	const pane = "x-apple.systempreferences:com.apple.preference.security?Privacy_"
	switch err := load(); {
	case err != nil:
		return err
	case !api.CGPreflightScreenCaptureAccess():
		return &screen.PermissionError{Name: "Screen Recording", Pane: pane + "ScreenCapture", Restart: true, Ask: func() { api.CGRequestScreenCaptureAccess() }}
	case !api.AXIsProcessTrusted():
		return &screen.PermissionError{Name: "Accessibility", Pane: pane + "Accessibility", Ask: askForTrust}
	}
	return nil
}

func askForTrust() {
	options := api.CFDictionaryCreate(0, new(constant("AXTrustedCheckOptionPrompt")), new(cfTrue), 1, keyCallbacks, valueCallbacks)
	defer release(options)
	api.AXIsProcessTrustedWithOptions(options)
}

// Open returns the driver, once both permissions have been given.
func Open(opts screen.Options) (*Driver, error) {
	if err := Check(); err != nil {
		return nil, err
	}
	const privateState = -1 // The user's own modifiers stay out of our events.
	d := &Driver{source: api.CGEventSourceCreate(privateState), guards: ownerRules{self: os.Getpid()}}
	if opts.GuardTerminal {
		d.guards.guarded, d.guards.terminals = ancestors(), term.IsTerminal(int(os.Stdin.Fd()))
	}
	return d, nil
}

func ancestors() (pids []int) {
	for pid := os.Getppid(); pid > 1 && !slices.Contains(pids, pid); {
		pids = append(pids, pid)
		info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
		if err != nil {
			break
		}
		pid = int(info.Eproc.Ppid)
	}
	return pids
}

// Close implements [screen.Driver].
func (d *Driver) Close() error {
	release(d.source)
	d.source = 0
	return nil
}

func displays() (areas []image.Rectangle, d density) {
	var ids [32]uint32
	var count uint32
	api.CGGetActiveDisplayList(uint32(len(ids)), &ids[0], &count)
	d = 1
	for _, id := range ids[:count] {
		if mode := api.CGDisplayCopyDisplayMode(id); mode != 0 {
			d = max(d, density(api.CGDisplayModeGetPixelWidth(mode))/density(max(api.CGDisplayModeGetWidth(mode), 1)))
			release(mode)
		}
	}
	for _, id := range ids[:count] {
		areas = append(areas, d.pixels(api.CGDisplayBounds(id)))
	}
	return screen.SortMonitors(areas, d.pixels(api.CGDisplayBounds(api.CGMainDisplayID()))), d
}

func currentDensity() density {
	_, d := displays()
	return d
}

// Monitors lists the displays, if they may be used.
func Monitors() ([]image.Rectangle, error) {
	if err := Check(); err != nil {
		return nil, err
	}
	areas, _ := displays()
	if len(areas) == 0 {
		return nil, errors.New("no display is on")
	}
	return areas, nil
}

// Monitors implements [screen.Driver].
func (*Driver) Monitors() ([]image.Rectangle, error) { return Monitors() }

// Scale implements [screen.Driver].
func (*Driver) Scale() float64 { return float64(currentDensity()) }

// Hide implements [screen.Driver].
func (d *Driver) Hide(apps []string) {
	if len(apps) > 0 {
		apps = append(slices.Clip(apps), "Passwords", "Keychain Access")
	}
	d.hidden.Hide(apps)
}

// programOf returns the first 16 bytes of the name of a process's executable, or "".
func programOf(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return unix.ByteSliceToString(info.Proc.P_comm[:])
}

func (c ownerRules) snapshot() (screen.Stack, error) {
	const onScreenOnly = 1
	all := api.CGWindowListCopyWindowInfo(onScreenOnly, 0)
	if all == 0 {
		return nil, errors.New("the windows could not be listed")
	}
	defer release(all)
	var d density
	var list []windowInfo
	c.displays, d = displays()
	for _, item := range itemsOf(all) {
		get := func(key string) ref { return api.CFDictionaryGetValue(item, constant("kCGWindow"+key)) }
		var bounds rect
		if found := get("Bounds"); found != 0 && api.CGRectMakeWithDictionaryRepresentation(found, &bounds) {
			list = append(list, windowInfo{
				id: uint32(numberOf(get("Number"))), pid: int(numberOf(get("OwnerPID"))), layer: int(numberOf(get("Layer"))),
				owner: stringOf(get("OwnerName")), title: stringOf(get("Name")), area: d.pixels(bounds), alpha: numberOf(get("Alpha")),
			})
		}
	}
	programs := map[int]string{}
	for i, l := range list {
		if _, known := programs[l.pid]; !known {
			if programs[l.pid] = programOf(l.pid); programs[l.pid] == "Dock" {
				c.dock = d.pixels(dockBar(l.pid))
			}
		}
		list[i].program = programs[l.pid]
	}
	return c.stack(list), nil
}

// Windows implements [screen.Driver].
func (d *Driver) Windows() (screen.Stack, error) {
	c := d.guards
	c.private = d.hidden.HiddenNames()
	return c.snapshot()
}

// Focus implements [screen.Driver].
func (d *Driver) Focus() (screen.Window, error) {
	stack, err := d.Windows()
	w, _ := focusIn(stack, focusedProcess(stack))
	return w, err
}

// Capture implements [screen.Driver]. The picture is made of the windows that may
// be seen, so no other can slip into it.
func (d *Driver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	const bestResolution, premultipliedLast = 1 << 3, 1
	stack, err := d.Windows()
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
	var ids []uintptr
	for _, w := range stack {
		if w.Refusal() == nil {
			ids = append(ids, uintptr(w.ID))
		}
	}
	if len(ids) == 0 || area.Empty() {
		return picture, nil
	}
	windows, space := api.CFArrayCreate(0, &ids[0], len(ids), 0), api.CGColorSpaceCreateDeviceRGB()
	defer release(windows)
	defer release(space)
	shot := api.CGWindowListCreateImageFromArray(currentDensity().points(area), windows, bestResolution)
	defer release(shot)
	bitmap := api.CGBitmapContextCreate(0, area.Dx(), area.Dy(), 8, picture.Stride, space, premultipliedLast)
	defer release(bitmap)
	if shot == 0 || bitmap == 0 {
		return nil, errors.New("macOS gave no picture of the screen; check that Screen Recording is still allowed")
	}
	api.CGContextDrawImage(bitmap, rect{Size: size{float64(area.Dx()), float64(area.Dy())}}, shot)
	drawn := &image.RGBA{Pix: unsafe.Slice((*byte)(api.CGBitmapContextGetData(bitmap)), len(picture.Pix)), Stride: picture.Stride, Rect: area}
	draw.Draw(picture, area, drawn, area.Min, draw.Over)
	for _, w := range stack {
		if w.Owner == screen.Guarded || w.Private {
			draw.Draw(picture, w.Area, image.Black, image.Point{}, draw.Src)
		}
	}
	return picture, nil
}
