package browser

import "os"

// markAsDownload has Windows warn before the file runs, and Office open it in protected view.
func markAsDownload(path string) {
	const internetZone = "[ZoneTransfer]\r\nZoneId=3\r\n"
	_ = os.WriteFile(path+":Zone.Identifier", []byte(internetZone), 0o600) // Only NTFS can keep it.
}
