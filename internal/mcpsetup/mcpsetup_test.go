package mcpsetup

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

func TestSetupsSurviveAnAwkwardPath(t *testing.T) {
	const path = `/opt/Ada's "new" $HOME\ä/chaperone`
	setups := launch{system: "linux", command: path, args: []string{"mcp", "--on", "browser,host"}, session: map[string]string{"DISPLAY": ":7"}}.setups()

	words, err := exec.Command("sh", "-c", `claude() { printf '%s\n' "$@"; }; `+setups[0].Text).Output()
	if err != nil || !strings.HasSuffix(string(words), "\n--\n"+path+"\nmcp\n--on\nbrowser,host\n") {
		t.Errorf("the shell read %q, %v", words, err)
	}
	if toml := setups[2].Text; !strings.Contains(toml, `command = "/opt/Ada's \"new\" $HOME\\ä/chaperone"`) || !strings.Contains(toml, `"XAUTHORITY"`) {
		t.Error(toml)
	}
	for i, section := range map[int]string{1: "mcpServers", 3: "mcpServers", 4: "mcpServers", 5: "servers"} {
		var file map[string]map[string]struct {
			Command string
			Env     map[string]string
		}
		err := json.Unmarshal([]byte(setups[i].Text), &file)
		if server := file[section]["chaperone"]; err != nil || server.Command != path || section == "mcpServers" && server.Env["DISPLAY"] != ":7" {
			t.Errorf("%+v, %v", setups[i], err)
		}
	}
}
