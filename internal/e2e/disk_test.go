//go:build trial

package e2e

import "testing"

// These need user namespaces, to mount a small disk that only the program sees.
func TestFullOrReadOnlyDiskStopsTheRunBeforeTheNextAction(t *testing.T) {
	for cause, options := range map[string]string{"no space left": "size=48k", "read-only": "ro"} {
		t.Run(cause, func(t *testing.T) {
			fillRecord(t, cause, func(*program) []string {
				return []string{"unshare", "--map-root-user", "--mount", "sh", "-c", `
					cd "$CHAPERONE_HOME" && mkdir runs && mount -t tmpfs -o ` + options + ` small runs || exit 9
					"$@"; status=$?
					cp -r runs kept && umount runs && rmdir runs && mv kept runs && exit $status`, "sh"}
			})
		})
	}
}
