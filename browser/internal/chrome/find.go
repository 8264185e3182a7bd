package chrome

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
)

// find returns the browser to launch. It never downloads one.
func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("browser.path is %q, which is not a program; correct it, or remove it to search the usual places", path)
		}
		return found, nil
	}
	for _, candidate := range candidates(runtime.GOOS, folder) {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", missing(runtime.GOOS)
}

func candidates(goos string, folder func(name string) string) []string {
	list := []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "msedge",
	}
	switch goos {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, root := range []string{"/", folder("HOME")} {
				list = append(list, filepath.Join(root, "Applications", name+".app", "Contents", "MacOS", name))
			}
		}
	case "windows":
		for _, program := range []string{
			`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`,
		} {
			for _, name := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if root := folder(name); root != "" {
					list = append(list, root+`\`+program)
				}
			}
		}
	default:
		list = append(list, "/opt/google/chrome/chrome", "/usr/bin/chromium", "/usr/bin/chromium-browser",
			"/snap/bin/chromium", "/opt/microsoft/msedge/msedge")
	}
	return list
}

func missing(goos string) error {
	return fmt.Errorf("no Chrome, Chromium or Edge was found; install one with `%s`, or set browser.path", installCommand(goos))
}

func installCommand(goos string) string {
	switch goos {
	case "darwin":
		return "brew install --cask google-chrome"
	case "windows":
		return "winget install Google.Chrome"
	}
	for _, manager := range [][2]string{{"dnf", "install"}, {"pacman", "-S"}, {"zypper", "install"}, {"apk", "add"}} {
		if _, err := exec.LookPath(manager[0]); err == nil {
			return fmt.Sprintf("sudo %s %s chromium", manager[0], manager[1])
		}
	}
	return "sudo apt install chromium"
}
