package chrome

import (
	"cmp"
	"os"

	"golang.org/x/sys/windows"
)

var knownFolders = map[string]*windows.KNOWNFOLDERID{
	"ProgramFiles":      windows.FOLDERID_ProgramFiles,
	"ProgramFiles(x86)": windows.FOLDERID_ProgramFilesX86,
	"LocalAppData":      windows.FOLDERID_LocalAppData,
}

// folder returns one of knownFolders. It asks the system first, since an MCP client passes on few variables.
func folder(name string) string {
	path, _ := windows.KnownFolderPath(knownFolders[name], 0) // The variable may yet tell.
	return cmp.Or(path, os.Getenv(name))
}
