package chrome

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

// Everyday stands for the address of the user's everyday browser, which it gives
// out once they have turned on remote debugging at SwitchPage.
const (
	Everyday   = "everyday"
	SwitchPage = "chrome://inspect/#remote-debugging"
)

var activePort = regexp.MustCompile(`^(\d{1,5})\r?\n(/devtools/browser[\w/-]*)`)

// everydayAddress returns that of the first browser that is running with its switch on.
func (c *Chrome) everydayAddress(ctx context.Context) (string, error) {
	for _, dir := range dataFolders() {
		data, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort")) // Most are not there.
		if found := activePort.FindStringSubmatch(string(data)); found != nil {
			// The file outlives its browser.
			if conn, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+found[1]); err == nil {
				if filepath.Dir(dir) == snapHome() {
					_, err = c.useSnapFolders("")
				}
				return "ws://127.0.0.1:" + found[1] + found[2], errors.Join(err, conn.Close())
			}
		}
	}
	return "", errors.New("the user's Chrome is not open to Chaperone; they must start it, open " + SwitchPage + ", and allow remote debugging there")
}

func notLetIn(err error) error {
	return fmt.Errorf("the user's Chrome did not let Chaperone in (%w); they must press Allow when it asks", err)
}

func dataFolders() (folders []string) {
	root, _ := os.UserConfigDir() // With no home, none is found.
	names := []string{"google-chrome", "chromium", "microsoft-edge"}
	switch runtime.GOOS {
	case "darwin":
		names = []string{"Google/Chrome", "Chromium", "Microsoft Edge"}
	case "windows":
		root, names = folder("LocalAppData"), []string{"Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data"}
	}
	for _, name := range names {
		folders = append(folders, filepath.Join(root, name))
	}
	return append(folders, filepath.Join(snapHome(), "chromium"))
}
