package chrome

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/internal/testkit/browsertest"
)

// keyringRig is a site to sign in to, and a profile on a desktop with a real keyring.
type keyringRig struct {
	*browsertest.Keyring
	t       *testing.T
	site    *server
	options Options
}

func newKeyringRig(t *testing.T) *keyringRig {
	k := &keyringRig{browsertest.StartKeyring(t, nil), t, serve(t), Options{ProfileDir: filepath.Join(t.TempDir(), "work")}}
	k.join()
	return k
}

func (k *keyringRig) join() {
	for _, variable := range k.Env {
		name, value, _ := strings.Cut(variable, "=")
		k.t.Setenv(name, value)
	}
}

// visit opens a page in a new browser, and checks the cookies that the site got.
func (k *keyringRig) visit(when, path, want string) (notes string) {
	k.t.Helper()
	r := startRig(k.t, offline(k.site.host), k.options, loopbackOnly())
	if got := read(k.t, r.tab(k.t), "http://"+k.site.host+path); got != want {
		k.t.Fatalf("%s, the site got the cookies %q, want %q", when, got, want)
	}
	must(k.t, r.Close())
	return fmt.Sprint(r.Notes)
}

func TestSignInOutlastsRunsWithoutItsKeyring(t *testing.T) {
	k := newKeyringRig(t)
	k.Unlock()
	k.visit("at first", "/sign-in", "")
	k.Lock()
	locked := k.visit("with the keyring locked", "/whoami", "")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "no-bus"))
	absent := k.visit("with no session bus", "/whoami", "")
	k.join()
	k.Unlock()
	k.visit("with the keyring unlocked again", "/whoami", "user=ada")
	if !strings.Contains(locked, "unlock the keyring") || absent != locked {
		t.Errorf("the notes were %s and %s", locked, absent)
	}
}

func TestSignInMadeWithNoKeyringWorksInEveryStateOfIt(t *testing.T) {
	k := newKeyringRig(t)
	k.visit("at first", "/sign-in", "")
	k.visit("with no keyring made", "/whoami", "user=ada")
	k.Unlock()
	k.visit("with the keyring unlocked", "/whoami", "user=ada")
	k.Lock()
	k.visit("with the keyring locked", "/whoami", "user=ada")
}

func TestOneKeyringCookieIsFoundAmongManyOthers(t *testing.T) {
	k := newKeyringRig(t)
	write := func(script string) bool {
		r := startRig(t, offline(k.site.host), k.options, loopbackOnly())
		tab := r.tab(t)
		read(t, tab, "http://"+k.site.host+"/whoami")
		_, err := evaluate(tab, script+"; document.cookie")
		must(t, err)
		must(t, r.Close())
		_, err = storeArgs(t.Context(), &profile{dir: k.options.ProfileDir, temporary: true}, nil)
		return err != nil
	}
	if write("for (let i = 0; i < 100; i++) document.cookie = `v11_${i}=${'v11'.repeat(i * 13)}; max-age=3600; path=/v11`") {
		t.Error("cookies of the basic store are taken for the keyring's")
	}
	k.Unlock()
	if !write("document.cookie = `long=${'x'.repeat(4000)}; max-age=3600`") {
		t.Error("the keyring's cookie is not found")
	}
}
