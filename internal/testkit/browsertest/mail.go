package browsertest

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/internal/testkit/xtest"
)

// A Mailbox is Debian's Roundcube before a Dovecot of its own. It can send nothing.
type Mailbox struct {
	Host string
	t    testing.TB
	dir  string
}

const dovecotSettings = `base_dir = %[1]s/run
state_dir = %[1]s/run
log_path = %[1]s/dovecot.log
protocols = imap
listen = 127.0.0.1
ssl = no
first_valid_uid = 1
default_internal_user = %[2]s
default_login_user = %[2]s
default_internal_group = %[3]s
mail_location = maildir:%[1]s/mail
passdb {
  driver = static
  args = password=%[4]s
}
userdb {
  driver = static
  args = uid=%[2]s gid=%[3]s home=%[1]s/mail
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = %[5]s
  }
}
`

const roundcubeSettings = `<?php $config = ['db_dsnw' => 'sqlite:///' . __DIR__ . '/roundcube.db', 'imap_host' => '%s', 'smtp_host' => '%s', 'des_key' => 'made-up-key-of-24-letters',
	'log_dir' => __DIR__, 'temp_dir' => __DIR__, 'skin' => 'elastic', 'create_default_folders' => true, 'enable_spellcheck' => false, 'plugins' => []];`

// StartMailbox serves one on loopback until the test ends. Any user name opens it. Its inbox has the messages, the newest last.
func StartMailbox(t testing.TB, password string, messages ...string) *Mailbox {
	t.Helper()
	owner, err := user.Current()
	if os.Geteuid() == 0 { // Dovecot keeps no mail for root.
		owner, err = user.Lookup("nobody")
	}
	xtest.Must(t, err)
	group, err := user.LookupGroupId(owner.Gid)
	xtest.Must(t, err)
	m, imap := &Mailbox{t: t, dir: xtest.ShortTempDir(t)}, freeAddress(t)
	for i, message := range messages {
		write(t, m.dir, fmt.Sprintf("mail/new/%d.mail", 1e9+i), message)
	}
	output(t, "chmod", "-R", "a+rwX", m.dir)
	output(t, "chown", "-R", owner.Username, filepath.Join(m.dir, "mail"))
	_, port, _ := net.SplitHostPort(imap)
	settings := write(t, m.dir, "dovecot.conf", fmt.Sprintf(dovecotSettings, m.dir, owner.Username, group.Name, password, port))
	spawn(t, m.dir, "tcp", imap, exec.Command("/usr/sbin/dovecot", "-F", "-c", settings))
	write(t, m.dir, "config.inc.php", fmt.Sprintf(roundcubeSettings, imap, deadEnd(t)))
	output(t, "cp", "/etc/roundcube/defaults.inc.php", "/etc/roundcube/mimetypes.php", m.dir)
	m.Host = servePHP(t, m.dir, "/var/lib/roundcube", "define('RCMAIL_CONFIG_DIR', __DIR__);")
	return m
}

// Folder returns the messages in one, such as "Junk".
func (m *Mailbox) Folder(name string) (messages []string) {
	files, err := fs.Glob(os.DirFS(m.dir), "mail/."+name+"/*/*")
	xtest.Must(m.t, err)
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.Contains(file, "/tmp/") }) {
		if text, err := os.ReadFile(filepath.Join(m.dir, file)); err == nil { // it is renamed as it is read
			messages = append(messages, string(text))
		}
	}
	return messages
}

// Contacts returns the address book, with a line for each name and address.
func (m *Mailbox) Contacts() string {
	return m.query(`SELECT name || ' <' || email || '>' FROM contacts WHERE del = 0`)
}

// ClearContacts empties the address book.
func (m *Mailbox) ClearContacts() { m.query("DELETE FROM contacts") }

// query does nothing until Roundcube has made its database, at the first request.
func (m *Mailbox) query(sql string) string {
	const run = `if (file_exists($argv[1])) foreach ((new PDO('sqlite:' . $argv[1]))->query($argv[2]) as $row) echo "$row[0]\n";`
	return strings.TrimSpace(output(m.t, "php", "-r", run, filepath.Join(m.dir, "roundcube.db"), sql))
}
