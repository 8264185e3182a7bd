package history

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"chaperone/agent/journal"
)

// Stored are runs as they lie on the disk, newest first.
type Stored []journal.Stored

// Stored measures every run, which takes a moment if there are thousands.
func (r Runs) Stored() (Stored, error) { return journal.Measure(string(r)) }

// Bytes is what the runs take together.
func (s Stored) Bytes() (sum int64) {
	for _, run := range s {
		sum += run.Bytes
	}
	return sum
}

// EndedBefore returns the runs that were last written before a time.
func (s Stored) EndedBefore(t time.Time) Stored {
	return slices.DeleteFunc(slices.Clone(s), func(run journal.Stored) bool { return run.Live || !run.Written.Before(t) })
}

// Beyond returns the oldest runs, without which the rest take at most so many
// bytes. Live runs and the newest that has ended are never among them.
func (s Stored) Beyond(bytes int64) (beyond Stored) {
	newest := slices.IndexFunc(s, func(run journal.Stored) bool { return !run.Live })
	for i, run := range s {
		if bytes -= run.Bytes; bytes < 0 && !run.Live && i != newest {
			beyond = append(beyond, run)
		}
	}
	return beyond
}

// String says how many runs these are, how large and how old.
func (s Stored) String() string {
	if len(s) == 0 {
		return "no run"
	}
	day := func(run journal.Stored) string { return run.Written.Local().Format(time.DateOnly) }
	count, days := fmt.Sprintf("%d runs", len(s)), "of "+day(s[0])
	if len(s) == 1 {
		count = "1 run"
	}
	if oldest := day(s[len(s)-1]); oldest != day(s[0]) {
		days = "from " + oldest + " to " + day(s[0])
	}
	return fmt.Sprintf("%s %s (%s)", count, days, Size(s.Bytes()))
}

// Size writes a number of bytes in the units of record.max_megabytes.
func Size(bytes int64) string {
	switch {
	case bytes >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	case bytes >= 1e6:
		return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
	}
	return "under 1 MB"
}

// DeleteAll goes on past a run that cannot be deleted, and returns those that were.
func (r Runs) DeleteAll(runs Stored) (deleted Stored, err error) {
	for _, run := range runs {
		if failure := r.Delete(run.ID); failure != nil {
			err = errors.Join(err, failure)
		} else {
			deleted = append(deleted, run)
		}
	}
	return deleted, err
}

// Clearable returns the runs that are worth offering to delete: once all take
// more than two gigabytes, those beyond the newest one.
func (s Stored) Clearable() Stored {
	if s.Bytes() <= 2e9 {
		return nil
	}
	return s.Beyond(1e9)
}
