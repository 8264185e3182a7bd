package app

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// OpenFile is [Open] for a file or a folder.
func OpenFile(path string) error {
	return Open((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String())
}

// Open shows an address in the system's own program for it, which gets no API key.
func Open(address string) error {
	cmd := exec.Command("xdg-open", address)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", address)
	case "windows":
		cmd = exec.Command(filepath.Join(os.Getenv("SystemRoot"), "System32", "rundll32.exe"), "url.dll,FileProtocolHandler", address)
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), screen.IsCredential)
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // it may last as long as the program that it starts
	return nil
}
