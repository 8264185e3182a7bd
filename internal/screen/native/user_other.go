//go:build !linux

package native

func watchUser(func()) (func(), error) { return nil, errUnsupported }
