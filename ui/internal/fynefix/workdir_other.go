//go:build !darwin || ci

package fynefix

func keepWorkingFolder() {}
