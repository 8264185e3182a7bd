package xvfb

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chaperone/internal/plain"
)

// systemFolders are all that a sandbox sees of the system. The rest of /var and
// /run stay out, since a socket can be used even where nothing can be written.
var systemFolders = []string{
	"/usr", "/etc", "/opt", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys", "/nix/store",
	"/var/cache/fontconfig", "/var/lib/aspell", "/var/lib/ca-certificates", "/var/lib/dbus", "/var/lib/dictionaries-common",
	"/var/lib/ghostscript", "/var/lib/libreoffice", "/var/lib/texmf", "/var/spool/libreoffice",
}

// Within reports whether a path is a folder, or lies beneath it.
func Within(path, folder string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

// A layout is what the sandbox's programs find where.
type layout struct {
	// dir has the desktop's sockets and its /tmp.
	dir string
	// home is the desktop's own, which appears at userHome. So the shared folders
	// have the paths that the user knows, and a file manager starts beside them.
	home, userHome string
	shared         []string
}

func newLayout(dir, home string, shared []string) layout {
	user, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(user) || filepath.Dir(user) == user {
		user = "/home/agent"
	}
	return layout{dir: dir, home: home, userHome: user, shared: slices.Sorted(slices.Values(shared))}
}

// mounts returns bubblewrap's arguments. A later mount lies over an earlier one.
func (l layout) mounts() (args []string) {
	for _, folder := range systemFolders {
		if target, err := os.Readlink(folder); err == nil && strings.HasPrefix(strings.TrimPrefix(target, "/"), "usr/") {
			args = append(args, "--symlink", target, folder)
		} else {
			args = append(args, "--ro-bind-try", folder, folder)
		}
	}
	if servers, err := filepath.EvalSymlinks("/etc/resolv.conf"); err == nil && !l.shows(servers) {
		args = append(args, "--ro-bind", servers, servers)
	}
	args = append(args, "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/var/tmp",
		"--bind", filepath.Join(l.dir, "tmp"), "/tmp", "--bind", l.home, l.userHome)
	// Where the user's home is a link into the system's folders, it would show there.
	if linked, err := filepath.EvalSymlinks(l.userHome); err == nil && linked != l.userHome {
		args = append(args, "--bind", l.home, linked)
	}
	for _, folder := range append([]string{filepath.Join(l.dir, "run")}, l.shared...) {
		args = append(args, "--bind", folder, folder)
	}
	return append(args, "--ro-bind", filepath.Join(l.dir, "bookmarks"), filepath.Join(l.userHome, ".config/gtk-3.0/bookmarks"))
}

// bookmarks lists the shared folders for the side of a file manager or a file dialog.
func (l layout) bookmarks() (file []byte) {
	for _, folder := range l.shared {
		file = fmt.Appendf(file, "%s %s (shared)\n", &url.URL{Scheme: "file", Path: folder}, plain.Line(filepath.Base(folder)))
	}
	return file
}

// shows reports whether a file of the user's system is there in the sandbox too.
func (l layout) shows(path string) bool {
	target, err := filepath.EvalSymlinks(path)
	return err == nil && !slices.ContainsFunc([]string{path, target}, func(path string) bool {
		in := func(folder string) bool { return Within(path, folder) }
		return !slices.ContainsFunc(l.shared, in) && (in(l.userHome) || !slices.ContainsFunc(systemFolders, in))
	})
}
