package app

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"chaperone/agent/bridge"
	"chaperone/internal/config"
)

const (
	// attachLimit allows for npx or uvx fetching a server at its first start.
	attachLimit = 30 * time.Second
	// A client gives `chaperone mcp` itself as little as ten seconds to start.
	servedAttachLimit = 8 * time.Second
	// attachedMark keeps a Chaperone that is named in its own mcp_servers from starting itself for ever.
	attachedMark = "CHAPERONE_ATTACHED"
)

func sourceOf(name string, s config.MCPServer) bridge.Source {
	env := map[string]string{attachedMark: "1"}
	maps.Copy(env, s.Env)
	return bridge.Source{Name: name, Command: s.Command, Args: s.Args, Env: env, URL: s.URL}
}

// CheckServer starts one of mcp_servers, counts its tools and ends it. The error
// says why it did not start, or which tools are left out.
func CheckServer(ctx context.Context, name string, s config.MCPServer) (tools int, err error) {
	ctx, cancel := context.WithTimeout(ctx, attachLimit)
	defer cancel()
	attached, problems := bridge.Attach(ctx, sourceOf(name, s))
	return len(attached.Specs()), errors.Join(append(problems, attached.Close())...)
}

// attach starts the servers once, since a conversation must keep its tools.
func (s *Session) attach(ctx context.Context, limit time.Duration) {
	servers := s.Settings().MCPServers
	if s.attached != nil || len(servers) == 0 || os.Getenv(attachedMark) != "" {
		return
	}
	var sources []bridge.Source
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		sources = append(sources, sourceOf(name, servers[name]))
	}
	starting, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	attached, problems := bridge.Attach(starting, sources...)
	if ctx.Err() != nil { // the run is stopped, and the next one tries again
		_ = attached.Close()
		return
	}
	s.attached = attached
	for _, problem := range problems {
		s.notices = append(s.notices, "Going on, but "+problem.Error()+". Check mcp_servers in the settings.")
	}
}

// keptServers outlast a run, so that a follow-up finds them as it left them.
type keptServers struct{ *bridge.Attached }

func (keptServers) Close() error { return nil }
