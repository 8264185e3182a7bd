package browsertest

import (
	"os/exec"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/internal/testkit/xtest"
)

// A Database is Debian's phpMyAdmin before a MariaDB of its own, which has the database "shop".
type Database struct {
	Host   string
	t      testing.TB
	socket string
}

// StartDatabase serves one on loopback until the test ends, for one user.
func StartDatabase(t testing.TB, name, password string) *Database {
	t.Helper()
	me, err := user.Current()
	xtest.Must(t, err)
	dir := xtest.ShortTempDir(t)
	d := &Database{t: t, socket: filepath.Join(dir, "socket")}
	args := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--user=" + me.Username, "--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0"}
	output(t, "mariadb-install-db", append(args, "--skip-test-db", "--auth-root-authentication-method=normal", "--force")...)
	spawn(t, dir, "unix", d.socket, exec.Command("/usr/sbin/mariadbd", append(args, "--skip-networking", "--socket="+d.socket)...))
	d.Query("CREATE DATABASE shop; GRANT ALL ON shop.* TO " + name + "@localhost IDENTIFIED BY '" + password + "'")
	// Debian's build does not look for updates.
	d.Host = servePHP(t, dir, "/usr/share/phpmyadmin", "ini_set('mysqli.default_socket', '"+d.socket+"');")
	return d
}

// Query returns rows as lines, with a tab between values.
func (d *Database) Query(sql string) string {
	d.t.Helper()
	return strings.TrimSpace(output(d.t, "mariadb", "--no-defaults", "--socket="+d.socket, "--user=root", "--batch", "--skip-column-names", "--execute="+sql))
}
