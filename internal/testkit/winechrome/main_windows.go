// Winechrome stands in for chrome.exe under Wine, which cannot run Chromium. It
// starts the host's own, carries the pipes of --remote-debugging-io-pipes to it,
// and turns Windows paths into the host's. With WINE_CHROME_RELAUNCH set it first
// starts itself anew and ends, as Edge can.
package main

import (
	"bufio"
	_ "embed"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

//go:embed chromium.sh
var script []byte

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	var args []string
	var in, out syscall.Handle
	for _, arg := range os.Args[1:] {
		if _, err := fmt.Sscanf(arg, "--remote-debugging-io-pipes=%d,%d", &in, &out); err != nil {
			args = append(args, pathInArg.ReplaceAllStringFunc(arg, onHost))
		}
	}
	if slices.Contains(args, "--remote-debugging-pipe") && in == 0 {
		log.Fatal("the debugging pipes are not named")
	}
	if os.Getenv("WINE_CHROME_RELAUNCH") != "" {
		again := exec.Command(os.Args[0], os.Args[1:]...)
		again.Env = append(os.Environ(), "WINE_CHROME_RELAUNCH=")
		again.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{in, out}}
		must(again.Start())
		return
	}
	dir, err := os.MkdirTemp("", "winechrome")
	must(err)
	defer os.RemoveAll(dir)
	commands, replies := startChromium(dir, args)
	var toCaller io.Writer = os.Stdout
	if in != 0 {
		toCaller = os.NewFile(uintptr(out), "replies")
		go forward(commands, os.NewFile(uintptr(in), "commands"))
	}
	_, _ = io.Copy(toCaller, replies) // It ends with either side.
	commands.Close()
	words, _ := os.ReadFile(filepath.Join(dir, "log"))
	os.Stderr.Write(words)
}

// startChromium uses named pipes of the host, as Wine's own pipes are no files there.
func startChromium(dir string, args []string) (commands, replies *os.File) {
	starter := filepath.Join(dir, "chromium.sh")
	must(os.WriteFile(starter, script, 0o700))
	line, err := windows.UTF16PtrFromString(windows.ComposeCommandLine(append([]string{"/bin/sh", onHost(starter)}, args...)))
	must(err)
	// os/exec expects a handle, and Wine has none for a program of the host.
	must(windows.CreateProcess(windows.StringToUTF16Ptr(`Z:\bin\sh`), line, nil, nil, false, 0, nil, nil, &windows.StartupInfo{}, &windows.ProcessInformation{}))
	replies = openWhenReady(filepath.Join(dir, "replies"), os.O_RDONLY)
	commands = openWhenReady(filepath.Join(dir, "commands"), os.O_WRONLY)
	// The script opens this last. Until then, the replies would seem to have ended.
	openWhenReady(filepath.Join(dir, "log"), os.O_RDONLY).Close()
	return commands, replies
}

func openWhenReady(path string, mode int) *os.File {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		file, err := os.OpenFile(path, mode, 0)
		if err == nil {
			return file
		} else if time.Now().After(deadline) {
			log.Fatal(err)
		}
	}
}

var (
	pathInArg  = regexp.MustCompile(`\b[A-Z]:\\.*`)
	pathInJSON = regexp.MustCompile(`"[A-Z]:\\\\[^"]*`)
)

func onHost(path string) string {
	return os.Getenv("WINEPREFIX") + "/dosdevices/" + strings.ToLower(path[:2]) + strings.NewReplacer(`\\`, "/", `\`, "/").Replace(path[2:])
}

func forward(to io.WriteCloser, from io.Reader) {
	defer to.Close()
	for messages := bufio.NewReader(from); ; {
		message, err := messages.ReadString(0)
		if err != nil {
			return
		}
		message = pathInJSON.ReplaceAllStringFunc(message, func(quoted string) string { return `"` + onHost(quoted[1:]) })
		if _, err := io.WriteString(to, message); err != nil {
			return
		}
	}
}
