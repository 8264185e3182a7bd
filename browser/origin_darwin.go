package browser

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"
)

// markAsDownload has macOS check the file, and ask, before it runs.
func markAsDownload(path string) {
	_ = unix.Setxattr(path, "com.apple.quarantine", fmt.Appendf(nil, "0081;%x;Chaperone;", time.Now().Unix()), 0) // Not every file system can keep it.
}
