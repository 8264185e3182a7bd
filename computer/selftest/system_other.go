//go:build !windows

package selftest

func underWine() bool { return false }
