package app

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"chaperone/computer/screen"
)

// Open shows an address or a file in the system's own program for it, which gets no API key.
func Open(address *url.URL) error {
	cmd := exec.Command("xdg-open", address.String())
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", address.String())
	case "windows":
		cmd = exec.Command(filepath.Join(os.Getenv("SystemRoot"), "System32", "rundll32.exe"), "url.dll,FileProtocolHandler", address.String())
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), screen.IsCredential)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // it may last as long as the program that it starts
	return nil
}
