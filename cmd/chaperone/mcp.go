package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/mcpsetup"
	"chaperone/internal/terminal"
	"chaperone/ui"
)

func newMCP(a *app.App) *cobra.Command {
	flags := runFlags{opts: app.Options{Serve: true}}
	var setup bool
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
			case setup:
				return printSetups(cmd.OutOrStdout(), flags.on)
			case opts.Confirm == app.InTerminal:
				return app.Usagef("the client has the terminal's input, so under mcp --confirm must be window, elicit, deny or off")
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
	cmd.Flags().BoolVar(&setup, "setup", false, "print how to add this server, with its --on, to the well-known clients")
	return cmd
}

func printSetups(out io.Writer, on string) error {
	var parts []string
	for _, setup := range mcpsetup.For(on) {
		parts = append(parts, fmt.Sprintf("# %s: %s\n%s\n", setup.Client, setup.Where, setup.Text))
	}
	_, err := io.WriteString(out, strings.Join(parts, "\n"))
	return err
}
