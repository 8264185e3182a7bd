package quartz

import (
	"context"
	"errors"
	"image"
	"os"
	"slices"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// A Driver is the [screen.Driver] of the user's displays.
type Driver struct {
	*controltree.Reader
	screen.NoForwarding
	names        nameSwitch
	marks        marks
	stopWatching func()

	source ref
	guards ownerRules
	hidden screen.HiddenApps
}

var _ interface {
	screen.Driver
	screen.Outliner
	screen.ContextReader
	screen.Activator
	screen.Marker
	screen.UserKeyboard
} = (*Driver)(nil)

// Check says why the screen cannot be used, if it cannot. It asks for nothing.
func Check() error {
	const pane = "x-apple.systempreferences:com.apple.preference.security?Privacy_"
	switch err := load(); {
	case err != nil:
		return err
	case !api.CGPreflightScreenCaptureAccess():
		return &screen.PermissionError{Name: "Screen Recording", Pane: pane + "ScreenCapture", Restart: true, Holder: permissionHolder(), Ask: func() { api.CGRequestScreenCaptureAccess() }}
	case !api.AXIsProcessTrusted():
		return &screen.PermissionError{Name: "Accessibility", Pane: pane + "Accessibility", Holder: permissionHolder(), Ask: askForTrust}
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
	d.names.asked, d.Reader = map[int]bool{}, controltree.NewReader(d.names.openTree)
	if opts.GuardTerminal {
		d.guards.guarded, d.guards.terminals = ancestors(), term.IsTerminal(int(os.Stdin.Fd()))
	}
	var watching context.Context
	if watching, d.stopWatching = context.WithCancel(context.Background()); opts.Shield != nil {
		go func() {
			if reason := (watchdog{api.AXIsProcessTrusted, api.IsSecureEventInputEnabled, userFlags}).run(watching); reason != nil {
				opts.Shield.Withdrawn(reason)
			}
		}()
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
	d.stopWatching()
	d.marks.replace(nil, true)
	d.names.restore()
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
		d = max(d, densityOf(id))
	}
	for _, id := range ids[:count] {
		areas = append(areas, d.pixels(api.CGDisplayBounds(id)))
	}
	return screen.SortMonitors(areas, d.pixels(api.CGDisplayBounds(api.CGMainDisplayID()))), d
}

func densityOf(display uint32) density {
	mode := api.CGDisplayCopyDisplayMode(display)
	if mode == 0 {
		return 1
	}
	defer release(mode)
	return density(api.CGDisplayModeGetPixelWidth(mode)) / density(max(api.CGDisplayModeGetWidth(mode), 1))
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

// pathOf returns that of a process's executable, or "".
func pathOf(pid int) string {
	var path [4096]byte
	return string(path[:max(0, api.ProcPIDPath(int32(pid), &path[0], uint32(len(path))))])
}

// permissionHolder names the program whose permissions count for this one, if that is another.
func permissionHolder() string {
	if api.ResponsibleFor == nil {
		return ""
	}
	if pid := int(api.ResponsibleFor(int32(os.Getpid()))); pid > 0 && pid != os.Getpid() {
		return holderOf(pathOf(pid))
	}
	return ""
}

// describeProcess returns what all of its windows have in common.
func describeProcess(pid int) windowInfo {
	l := windowInfo{pid: pid, program: programOf(pid)}
	if bundles := bundlesIn(pathOf(pid)); len(bundles) > 0 {
		l.bundle = bundles[len(bundles)-1]
	}
	return l
}

func (c ownerRules) snapshot() (screen.Stack, error) {
	const onScreenOnly = 1
	all := api.CGWindowListCopyWindowInfo(onScreenOnly, 0)
	if all == 0 {
		return nil, errors.New("the windows could not be listed")
	}
	defer release(all)
	var list []windowInfo
	c.displays, c.density = displays()
	processes := map[int]windowInfo{}
	for _, item := range itemsOf(all) {
		get := func(key string) ref { return api.CFDictionaryGetValue(item, constant("kCGWindow"+key)) }
		var bounds rect
		if found := get("Bounds"); found == 0 || !api.CGRectMakeWithDictionaryRepresentation(found, &bounds) {
			continue
		}
		pid := int(numberOf(get("OwnerPID")))
		l, known := processes[pid]
		if !known {
			l = describeProcess(pid)
			if processes[pid] = l; l.program == "Dock" {
				c.dock = c.density.pixels(dockBar(pid))
			}
		}
		l.id, l.layer, l.alpha = uint32(numberOf(get("Number"))), int(numberOf(get("Layer"))), numberOf(get("Alpha"))
		l.owner, l.title, l.area = stringOf(get("OwnerName")), stringOf(get("Name")), c.density.pixels(bounds)
		list = append(list, l)
	}
	front := describeProcess(focusedProcess(c.stack(list)))
	return c.stack(withMenusOf(front, list)), nil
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
