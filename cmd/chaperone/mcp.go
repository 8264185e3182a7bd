package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/mcpsetup"
	"chaperone/internal/plain"
	"chaperone/internal/terminal"
	"chaperone/ui"
)

func newMCP(a *app.App) *cobra.Command {
	flags := runFlags{opts: app.Options{Serve: true}}
	var setup bool
	var client string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the tools to another agent on stdio",
		Long:  "Serve the tools to another agent on stdio, over the Model Context Protocol.\n" + consent.OutsideNote,
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts, err := flags.parse()
			switch {
			case err != nil:
				return err
			case opts.Confirm == app.InTerminal:
				return app.Usagef("the client has the terminal's input, so under mcp --confirm must be window, elicit, deny or off")
			case client != "":
				return addToClient(cmd, client)
			case setup:
				return printSetups(cmd)
			case opts.Confirm == app.InWindow && !app.HasDisplay():
				return app.Usagef("there is no display for the window; pass DISPLAY and XAUTHORITY in the client's settings for this server, or use --confirm elicit or deny")
			}
			session, err := newSession(a, opts)
			if err != nil {
				return err
			}
			serve := func(ctx context.Context, start app.Starter) error {
				return session.Serve(ctx, os.Stdin, os.Stdout, start)
			}
			if opts.Confirm == app.InWindow {
				return ui.Serve(cmd.Context(), a, session, serve)
			}
			err = terminal.Serve(cmd.Context(), session, cmd.ErrOrStderr(), serve)
			return errors.Join(err, session.Close())
		},
	}
	flags.add(cmd, "browser", string(app.InWindow))
	cmd.Flags().BoolVar(&setup, "setup", false, "print how to add this server, with these flags, to the well-known clients")
	cmd.Flags().StringVar(&client, "add", "", "add it to the settings of this `client`, after showing the change: claude-code, claude-desktop, codex, cursor, gemini or vs-code")
	return cmd
}

// setupsOf returns the set-ups that start the server with the flags that the command was given.
func setupsOf(cmd *cobra.Command) []mcpsetup.Setup {
	flags := []string{"--on", cmd.Flag("on").Value.String()}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case slices.Contains([]string{"on", "setup", "add"}, flag.Name) || value == "false":
		case flag.Value.Type() == "bool":
			flags = append(flags, "--"+flag.Name)
		case flag.Name == "config": // a client starts it in another folder
			path, _ := filepath.Abs(value)
			flags = append(flags, "--config", cmp.Or(path, value))
		default:
			flags = append(flags, "--"+flag.Name, value)
		}
	})
	return mcpsetup.For(flags...)
}

func printSetups(cmd *cobra.Command) error {
	var parts []string
	for _, setup := range setupsOf(cmd) {
		parts = append(parts, fmt.Sprintf("# %s: %s\n%s\n", setup.Client, setup.Where, setup.Text))
	}
	_, err := io.WriteString(cmd.OutOrStdout(), strings.Join(parts, "\n"))
	return err
}

func addToClient(cmd *cobra.Command, client string) error {
	setup, err := mcpsetup.Named(setupsOf(cmd), client)
	if err != nil {
		return &app.UsageError{Err: err}
	}
	added, replaced, err := setup.Change()
	if err != nil {
		return err
	}
	if cmd.PrintErrf("This goes into %s:\n\n%s\n\n", setup.File, added); replaced != "" {
		cmd.PrintErrf("It replaces:\n\n%s\n\n", plain.Text(replaced))
	}
	cmd.PrintErr("Change the file? [y/N] ")
	if answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n'); !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("the file was left as it was")
	}
	if err := setup.Add(); err != nil {
		return err
	}
	return printLines(cmd, []string{"Added. Start " + setup.Client + " again to use it."}, "")
}
