package computer_test

import (
	"context"
	"fmt"
	"image"
	"os"
	"os/exec"
	"testing"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

// actUntilKilled performs the call that its arguments give.
func actUntilKilled() {
	ctx, call := context.Background(), tool.Call{Name: "computer_" + os.Args[1], Args: []byte(os.Args[2])}
	set, err := computer.OpenHost(computer.Options{})
	var target tool.Target
	if err == nil {
		target, err = set.Inspect(ctx, call)
	}
	if err == nil {
		_, err = set.Act(ctx, call, target, nil)
	}
	fmt.Println("the call ended before the kill:", err)
}

// killDuring has another process perform a call, and kills that once it has begun.
func (r *rig) killDuring(name, args string, begun func() bool) {
	r.t.Helper()
	self, err := os.Executable()
	must(r.t, err)
	cmd := exec.Command(self, name, args)
	cmd.Env, cmd.Stdout = append(r.Env(), roleVariable+"=actor"), os.Stdout
	xtest.Spawn(r.t, cmd)
	xtest.Eventually(r.t, "the input to begin", begun)
	must(r.t, cmd.Process.Kill())
}

func TestHeldKeysGoUpWhenChaperoneIsKilled(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	r.killDuring("hold_key", `{"text":"shift+a","duration":100}`, func() bool { return len(r.Held()) == 2 })
	xtest.Eventually(t, "the keys to go up", func() bool { return len(r.Held()) == 0 })
}

func TestKeyboardIsPutBackWhenChaperoneIsKilledWhileItTypes(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.User().Press("shift")
	r.Run("setxkbmap", "-layout", "us,ru", "-option", "grp:alt_shift_toggle")
	r.User().Press("alt+shift CapsLock")
	r.User().Move(image.Pt(100, 100))
	before := r.keyboardState()
	var chinese []rune
	for i := range 2000 {
		chinese = append(chinese, rune(0x4e00+i))
	}
	r.killDuring("type", text(string(chinese)), func() bool { return len([]rune(app.Text())) > 6 })
	xtest.Eventually(t, "the keyboard to be as it was", func() bool { return r.keyboardState() == before && len(r.Held()) == 0 })
}
