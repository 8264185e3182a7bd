package history_test

import (
	"slices"
	"testing"
	"time"

	"chaperone/internal/history"
)

func TestLimitsPickTheOldestRunsButNoLiveOneAndNotTheLast(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, 11, n, 12, 0, 0, 0, time.Local) }
	stored := history.Stored{
		{ID: "going", Written: day(9), Bytes: 1e6, Live: true},
		{ID: "last", Written: day(8), Bytes: 9e6},
		{ID: "b", Written: day(5), Bytes: 2e6},
		{ID: "stuck", Written: day(3), Bytes: 1e6, Live: true},
		{ID: "a", Written: day(1), Bytes: 2e9},
	}
	for _, c := range []struct {
		picked history.Stored
		ids    []string
		words  string
	}{
		{stored.Beyond(3e9), nil, "no run"},
		{stored.Beyond(13e6), []string{"a"}, "1 run of 2026-11-01 (2.0 GB)"},
		{stored.Beyond(1), []string{"b", "a"}, "2 runs from 2026-11-01 to 2026-11-05 (2.0 GB)"},
		{stored.EndedBefore(day(5)), []string{"a"}, "1 run of 2026-11-01 (2.0 GB)"},
		{stored[:3].EndedBefore(day(30)), []string{"last", "b"}, "2 runs from 2026-11-05 to 2026-11-08 (11 MB)"},
	} {
		var ids []string
		for _, run := range c.picked {
			ids = append(ids, run.ID)
		}
		if !slices.Equal(ids, c.ids) || c.picked.String() != c.words {
			t.Errorf("picked %q, %s; want %q, %s", ids, c.picked, c.ids, c.words)
		}
	}
}
