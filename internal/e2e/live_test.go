package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/internal/app"
	"chaperone/internal/config"
	"chaperone/internal/testkit/modeltest"
	"chaperone/internal/testkit/openaitest"
)

// TestLive is `make live`. It takes only the model and its key from the user's settings.
func TestLive(t *testing.T) {
	if os.Getenv("CHAPERONE_LIVE") == "" {
		t.Skip("it calls a real service; `make live` runs it")
	}
	runLive(t, &app.App{ConfigPath: os.Getenv("CHAPERONE_LIVE_CONFIG")})
}

func runLive(t *testing.T, user *app.App) {
	settings, err := user.Settings()
	must(t, err)
	m := settings.Model
	must(t, user.TryModel(t.Context(), m, ""))

	shop, p := openShop(t), newProgram(t, nil)
	p.env = append(p.env, "HTTPS_PROXY="+os.Getenv("HTTPS_PROXY"), "NO_PROXY="+os.Getenv("NO_PROXY"))
	if key, found := user.Key(m); found && m.KeyVariable() != "" {
		p.env = append(p.env, m.KeyVariable()+"="+key)
	} else if found { // only the keyring can hold it
		p.env = append(p.env, "DBUS_SESSION_BUS_ADDRESS="+os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	}
	p.write("config.yaml", liveSettings(m)+browserSettings(t, fmt.Sprintf(", auto_screenshot: true, allowed_urls: [%q]", shop.Host), shop.Host))
	p.start("run", "--confirm", "off", "At http://"+shop.Host+"/ order one bag of House blend for Ada Lovelace, 12 Sample Street. It is a pretend shop.")
	select {
	case <-p.exited:
	case <-time.After(15 * time.Minute):
	}
	p.wantExit(0)
	t.Logf("%s answered after %d steps: %s", m.Name, len(p.entries(agent.EntryResult)), p.stdout.String())
	if orders := shop.Orders(); len(orders) != 1 || orders[0].Name != "Ada Lovelace" || !strings.Contains(fmt.Sprint(orders[0].Lines), "House blend 1") {
		t.Errorf("the shop has %v", orders)
	}
}

func liveSettings(m config.Model) string {
	return fmt.Sprintf("model: {provider: %s, name: %q, base_url: %q, text_only: %t, coordinates: %q, context: %d}\nlimits: {max_steps: 25, max_cost: 1}\n",
		m.Provider, m.Name, m.BaseURL, m.TextOnly, m.Coordinates, m.Context)
}

func TestLiveCheckPassesAgainstAStandIn(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", openaitest.Key)
	user := newProgram(t, nil)
	user.useAPI(modeltest.APIs[1], "", "", func(r modelRequest) modelReply {
		host := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(r.Messages[0].Text)
		if host == "" {
			return modeltest.Does(r.Tools[0], "{}")
		}
		return playing(orderMoves(host)...)(r)
	})
	runLive(t, &app.App{ConfigPath: user.home + "/config.yaml"})
}
