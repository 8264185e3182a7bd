package tool

import (
	"testing"
	"time"
)

func TestOnlyWhatTimeDoesIsNoChange(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"2 min ago", "3 min ago"}: true, {"just now", "1 minute ago"}: true, {"vor 59 Sekunden", "vor einer Minute"}: true, {"5分前", "6分前"}: true,
		{"12:00:07", "12:00:17"}: true, {"Ends in 0:59", "Ends in 0:49"}: true, {"14:00", "14:01"}: true, {"Saving.", "Saving..."}: true,
		{"Meeting at 14:00", "Meeting at 15:00"}: false, {"2 files", "3 files"}: false, {"$12", "$13"}: false,
		{"3 days ago", "30 days ago"}: false, {"Rent for 30 min", "Rent for 90 min"}: false, {"a.txt 2 min ago", "b.txt 3 min ago"}: false,
	} {
		now := time.Now()
		shown := Target{Context: Context{Words: []string{pair[0]}, Measured: now}}
		later := Target{Context: Context{Words: []string{pair[1]}, Measured: now.Add(10 * time.Second)}}
		if got := Compare(shown, later) == 0; got != same {
			t.Errorf("%q is the same as %q: %v", pair[0], pair[1], got)
		}
	}
}
