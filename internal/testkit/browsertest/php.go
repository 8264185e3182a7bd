package browsertest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"chaperone/internal/testkit/xtest"
)

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	xtest.Must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// spawn starts a server with an empty environment but for its home, and waits until it listens.
func spawn(t testing.TB, home, network, address string, cmd *exec.Cmd) {
	t.Helper()
	cmd.Env = append(cmd.Env, "HOME="+home)
	xtest.Spawn(t, cmd)
	xtest.Eventually(t, cmd.Path, func() bool {
		conn, err := net.Dial(network, address)
		return err == nil && conn.Close() == nil
	})
}

// servePHP serves an application on loopback, with its sessions in home. first is PHP to run before each request.
func servePHP(t testing.TB, home, root, first string) (host string) {
	t.Helper()
	host, prepended := freeAddress(t), write(t, home, "first.php", "<?php "+first)
	spawn(t, home, "tcp", host, exec.Command("php", "-d", "auto_prepend_file="+prepended, "-d", "session.save_path="+home,
		"-d", "opcache.enable_cli=1", "-d", "opcache.revalidate_freq=0", "-S", host, "-t", root))
	return host
}

func write(t testing.TB, dir, name, text string) (path string) {
	path = filepath.Join(dir, name)
	xtest.Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	xtest.Must(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func output(t testing.TB, name string, args ...string) string {
	t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"PATH=/usr/bin:/usr/sbin:/bin"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
	return string(out)
}
