//go:build !ci

package fynefix

import "github.com/go-gl/glfw/v3.4/glfw"

// keepWorkingFolder keeps relative paths right. In a packaged app GLFW would change to the bundle's Resources.
func keepWorkingFolder() { glfw.InitHint(glfw.CocoaChdirResources, glfw.False) }
