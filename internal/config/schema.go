package config

import (
	"errors"
	"fmt"

	"chaperone/browser/guard"
)

// schema lists every key of the file, bound to its place in s.
func (s *Settings) schema() field {
	return field{fields: []field{
		s.Model.schema(),
		value("prices", &s.Prices, named(price)),
		value("instructions", &s.Instructions, prose),
		{key: "limits", fields: []field{
			single("max_steps", &s.Limits.MaxSteps, limit("step")),
			single("max_cost", &s.Limits.MaxCost, dollars),
		}},
		{key: "approval", fields: []field{
			single("ask", &s.Approval.Ask, oneOf("every", "risky")),
			single("timeout", &s.Approval.Timeout, duration),
			value("risky_words", &s.Approval.RiskyWords, riskyWords),
		}},
		{key: "browser", fields: []field{
			single("mode", &s.Browser.Mode, oneOf("launch", "connect", "mine")),
			single("cdp_url", &s.Browser.CDPURL, address("http", "https", "ws", "wss")),
			single("path", &s.Browser.Path, filePath),
			value("args", &s.Browser.Args, arguments),
			single("headless", &s.Browser.Headless, boolean),
			value("allowed_urls", &s.Browser.AllowedURLs, words(urlPattern)),
			value("blocked_urls", &s.Browser.BlockedURLs, words(urlPattern)),
			value("allow_private", &s.Browser.AllowPrivate, words(urlPattern)),
			single("idle_timeout", &s.Browser.IdleTimeout, duration),
			single("timeout", &s.Browser.Timeout, duration),
			single("auto_screenshot", &s.Browser.AutoScreenshot, boolean),
			value("enable", &s.Browser.Enable, words(oneOf("file_upload", "javascript_exec", "run_script"))),
			single("files_dir", &s.Browser.FilesDir, filePath),
			value("upload_dirs", &s.Browser.UploadDirs, folders),
		}},
		{key: "computer", fields: []field{
			single("display", &s.Computer.Display, monitor),
			value("refused_keys", &s.Computer.RefusedKeys, chords),
			value("private_apps", &s.Computer.PrivateApps, applications),
			single("auto_screenshot", &s.Computer.AutoScreenshot, boolean),
			value("shared_dirs", &s.Computer.SharedDirs, folders),
		}},
		{key: "keys", check: s.Keys.check, fields: []field{
			single("approve", &s.Keys.Approve, globalKey),
			single("decline", &s.Keys.Decline, globalKey),
			single("panel", &s.Keys.Panel, globalKey),
			single("take_over", &s.Keys.TakeOver, globalKey),
			single("stop", &s.Keys.Stop, globalKey),
		}},
		value("mcp_servers", &s.MCPServers, named(mcpServer)),
		{key: "record", fields: []field{
			single("keep_days", &s.Record.KeepDays, limit("day")),
			single("max_megabytes", &s.Record.MaxMegabytes, megabytes),
			single("url", &s.Record.URL, address("https", "http")),
			single("screenshot", &s.Record.Screenshot, boolean),
			single("html", &s.Record.HTML, boolean),
			value("tools", &s.Record.Tools, words(toolPattern)),
		}},
	}}
}

func urlPattern(s string) (string, error) {
	if _, err := guard.New(guard.Rules{Blocked: []string{s}}); err != nil {
		return "", fmt.Errorf("cannot hold %.100q: %w", s, errors.Unwrap(err))
	}
	return s, nil
}

func mcpServer(n node) (MCPServer, error) {
	var server MCPServer
	err := field{fields: []field{
		single("command", &server.Command, filePath),
		value("args", &server.Args, arguments),
		value("env", &server.Env, named(literal)),
		single("url", &server.URL, address("https", "http")),
	}}.read(n)
	switch {
	case err != nil:
		return server, err
	case (server.Command == "") == (server.URL == ""):
		return server, n.mistake("needs either a command or a url")
	case server.URL != "" && len(server.Args)+len(server.Env) > 0:
		return server, n.mistake("has a url, so its args and env would be ignored; remove them")
	}
	return server, nil
}
