// Package config reads the settings file, finds the home folder and keeps API
// keys and secrets in the system's keyring.
package config

import (
	"runtime"
	"time"

	"chaperone/agent/tool"
	"chaperone/internal/textfile"
)

// Settings is the content of config.yaml. A limit, timeout or expiry of zero
// means that there is none.
type Settings struct {
	Model Model
	// Prices are the user's own, by model name. They win over the built-in ones.
	Prices map[string]Price
	// Instructions are added to every task.
	Instructions string
	Limits       Limits
	Approval     Approval
	Browser      Browser
	Computer     Computer
	Keys         Keys
	MCPServers   map[string]MCPServer
	Record       Record
}

// Limits bounds one run.
type Limits struct {
	MaxSteps int
	// MaxCost is in US dollars.
	MaxCost float64
}

// Approval says when the user is asked, and for how long.
type Approval struct {
	// Ask is every or risky.
	Ask     string
	Timeout time.Duration
	// RiskyWords make an element risky, besides the built-in ones.
	RiskyWords []string
}

// Browser says which browser the agent uses and where it may go.
type Browser struct {
	// Mode is launch, mine or connect.
	Mode           string
	CDPURL         string
	Path           string
	Args           []string
	Headless       bool
	AllowedURLs    []string
	BlockedURLs    []string
	AllowPrivate   []string
	IdleTimeout    time.Duration
	Timeout        time.Duration
	AutoScreenshot bool
	// Enable lists the opt-in tools, without their prefix.
	Enable []string
	// FilesDir is empty for Home.Files.
	FilesDir string
	// UploadDirs are the full paths of the only folders that uploads may come from.
	UploadDirs []string
}

// Computer holds the desktop's settings.
type Computer struct {
	// Display is the monitor, counted from 1.
	Display     int
	RefusedKeys []tool.Chord
	// PrivateApps are hidden from the agent, besides the common password
	// managers. A list that is empty, and not nil, hides not even those.
	PrivateApps []string
	// SharedDirs are the full paths of the folders that the separate desktop may open.
	SharedDirs []string
	// AutoScreenshot attaches a screenshot to the result of each desktop tool that acts.
	AutoScreenshot bool
}

// Keys are the chords that work whichever window has the focus. They differ,
// and each is one key with ctrl, alt or super among its modifiers.
type Keys struct {
	Approve, Decline, TakeOver, Stop, Panel tool.Chord
}

// An MCPServer has either a Command or a URL.
type MCPServer struct {
	Command string
	Args    []string
	Env     map[string]string
	URL     string
}

// Record says how long runs are kept and where else they go.
type Record struct {
	KeepDays int
	// MaxMegabytes caps what all runs take together.
	MaxMegabytes int
	URL          string
	// Screenshot and HTML go with each step that is posted to URL.
	Screenshot, HTML bool
	// Tools, if any, are the only ones whose steps are posted.
	Tools []string
}

// Default returns the settings of an empty file.
func Default() Settings {
	return Settings{
		Model:    Model{Provider: "anthropic", Name: "claude-sonnet-5-5"},
		Limits:   Limits{MaxSteps: 100, MaxCost: 5},
		Approval: Approval{Ask: "every", Timeout: 5 * time.Minute},
		Browser:  Browser{Mode: "launch", Headless: true, IdleTimeout: 10 * time.Minute, Timeout: time.Minute},
		Computer: Computer{Display: 1, RefusedKeys: tool.DefaultRefusedKeys()},
		Keys:     defaultKeys(runtime.GOOS),
	}
}

// Load reads a settings file. What it leaves out keeps its default. The error
// for a missing file wraps fs.ErrNotExist; any mistake is named with its line.
func Load(path string) (Settings, error) {
	var settings Settings
	err := textfile.Parse(path, maxMegabytes, func(text string) (err error) {
		settings, err = read(text)
		return err
	})
	return settings, err
}

const maxMegabytes = 1

func read(text string) (Settings, error) {
	root, err := parseYAML(text)
	settings := Default()
	if err == nil {
		err = settings.schema().read(root)
	}
	if err != nil {
		return Settings{}, err
	}
	return settings, nil
}
