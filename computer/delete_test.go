package computer_test

import (
	"image"
	"os"
	"path/filepath"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/consent"
	"chaperone/internal/testkit/xtest"
)

// skipped reports whether a policy that refuses Delete refuses the step.
func (s step) skipped() bool {
	policy := consent.Policy{RefusedKeys: []tool.Chord{{"delete"}, {"shift", "delete"}}}
	return policy.Judge(agent.Step{Spec: tool.Spec{Surface: tool.Host}, Target: s.Target}, consent.Memory{}).Decision == agent.Skip
}

// allowed inspects keys until the policy lets them through. On a busy machine an
// application can miss the time limit.
func (r *rig) allowed(keys string) (s step) {
	r.t.Helper()
	xtest.Eventually(r.t, keys+" to be let through", func() bool {
		s = r.inspect("key", text(keys))
		return !s.skipped()
	})
	return s
}

func TestDeleteEditsAField(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(*testing.T) (*rig, *xtest.Form){"named": formRig, "with no names": plainFormRig} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, form := open(t)
			r.do("type", text("xAda"))
			r.allowed("Home Delete").act()
			equal(t, "the field", form.Value("Name"), "Ada")
			equal(t, "refused once Tab has left the field", r.inspect("key", text("Tab Delete")).skipped(), true)

			waiting := r.allowed("Delete")
			form.Focus("Pay")
			presses := form.Presses()
			waiting.refused("keyboard focus")
			equal(t, "presses", form.Presses(), presses)
		})
	}
}

func TestDeleteIsRefusedOnAFileAndEditsItsName(t *testing.T) {
	t.Parallel()
	for name, named := range map[string]bool{"named": true, "with no names": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, dir := xtest.Start(t, 800, 600), filepath.Join(t.TempDir(), "letters")
			if named {
				d.Accessibility()
			}
			must(t, os.Mkdir(dir, 0o700))
			must(t, os.WriteFile(filepath.Join(dir, "xdraft"), nil, 0o600))
			d.Place(d.Application("letters", "thunar", dir), image.Rect(10, 30, 710, 530))
			r := openHost(t, d, computer.Options{})
			xtest.Eventually(t, "the dialog that renames the file", func() bool {
				_, open := d.Find("Rename")
				if !open {
					r.do("key", text("ctrl+a F2"))
				}
				return open
			})
			d.Activate(d.Await("Rename"))
			r.do("key", text("Home"))
			r.allowed("Delete").act()
			r.do("key", text("Return"))
			xtest.Eventually(t, "the new name", func() bool {
				_, err := os.Stat(filepath.Join(dir, "draft"))
				return err == nil && len(d.Windows()) == 1
			})

			r.do("key", text("ctrl+a"))
			for _, keys := range []string{"Delete", "shift+Delete"} {
				equal(t, keys+" on the file is refused", r.inspect("key", text(keys)).skipped(), true)
			}
		})
	}
}
