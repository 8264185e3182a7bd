//go:build gnome

package screentest_test

import (
	"testing"

	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/xtest"
)

func TestGNOMEOnX11DriverConforms(t *testing.T) {
	shell := xtest.StartGNOME(t, 800, 600)
	fixture := x11Fixture(t, shell.Desktop, 1)
	show := fixture.Show
	fixture.Show = func(t *testing.T, spec screentest.Spec) screentest.Target {
		defer shell.For(t).AwaitStill()
		return show(t, spec)
	}
	screentest.Run(t, fixture)
}
