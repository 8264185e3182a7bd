package computer_test

import (
	"image"
	"os/exec"
	"path/filepath"
	"testing"

	"chaperone/agent/tool"
	"chaperone/internal/testkit/xtest"
)

func TestOnlyTheSeparateDesktopIsLent(t *testing.T) {
	t.Parallel()
	host, _ := newRig(t)
	_, err := host.set.BeginTakeOver(t.Context())
	errorSays(t, err, "your own screen")

	v, env := startVirtual(t)
	r := openVirtual(t, v, env)
	app := r.Probe(xtest.ProbeOptions{Area: appArea})
	controls, err := r.set.BeginTakeOver(t.Context())
	must(t, err)
	from, to := image.Pt(100, 100), image.Pt(200, 150)
	for _, in := range []tool.Input{
		{Kind: tool.TextInput, Text: "Grüße"},
		{Kind: tool.KeyInput, Keys: tool.Chord{"enter"}},
		{Kind: tool.Wheel, At: from, Notches: image.Pt(0, -1)},
		{Kind: tool.PointerDown, At: from, Button: "left", Keys: tool.Chord{"shift"}},
		{Kind: tool.PointerMove, At: to},
	} {
		must(t, controls.Send(t.Context(), in))
		r.Sync()
	}
	errorSays(t, controls.Send(t.Context(), tool.Input{Kind: tool.KeyInput}), "needs a key")
	errorSays(t, controls.Send(t.Context(), tool.Input{Kind: tool.PointerDown, Button: "fourth"}), "no mouse button")
	must(t, controls.Close())
	r.nothingHeld()
	errorSays(t, controls.Send(t.Context(), tool.Input{Kind: tool.TextInput, Text: "late"}), "the agent has the controls")
	equal(t, "typed", app.Text(), "Grüße\n")
	equal(t, "buttons", buttons(app), "down 4 (100,100); up 4 (100,100); down 1 (100,100) shift; up 1 (200,150) shift")
}

func TestSeparateDesktopNamesTargetsOnABusOfItsOwn(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	v, env := startVirtual(t)
	editor := exec.Command("mousepad", filepath.Join(home, "notes.txt"))
	editor.Env = append(env, "HOME="+home, "LC_ALL=C.UTF-8", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local")
	must(t, v.Start(editor))
	defer func() {
		must(t, editor.Process.Kill())
		_ = editor.Wait()
	}()
	r := openVirtual(t, v, env)
	menuBar := r.Await("Mousepad").Area.Min.Add(image.Pt(15, 12))
	equal(t, "action", r.named("left_click", at(menuBar), "File").Action, "Click menu 'File'")
}
