package main

import (
	"errors"

	"github.com/spf13/cobra"

	"chaperone/assets"
	"chaperone/internal/app"
	"chaperone/internal/winapp"
	"chaperone/ui"
)

var errNoDisplay = errors.New("there is no display for the window; use `chaperone run --confirm terminal`, or try `chaperone demo`")

func newRoot() *cobra.Command {
	cobra.MousetrapHelpText = "" // a double click in Explorer should open the window
	a := &app.App{}
	root := &cobra.Command{
		Use:           "chaperone",
		Short:         "Supervise an AI agent. Nothing happens until you approve.",
		Long:          "Supervise an AI agent. Nothing happens until you approve.\nWith no command, chaperone opens its window.",
		Version:       assets.Version,
		Args:          usage(cobra.NoArgs),
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !app.HasDisplay() {
				return errNoDisplay
			}
			if err := winapp.CheckOpenGL(); err != nil {
				return err
			}
			ui.Open(cmd.Context(), a)
			return nil
		},
	}
	root.CompletionOptions.HiddenDefaultCmd = true
	root.PersistentFlags().StringVar(&a.ConfigPath, "config", "", "use this settings `file`")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(newRun(a), newMCP(a), newDemo(a), newRuns(a), newTasks(a), newDoctor(a), newGrants(), newSecrets(), newPractice(), newTestWindow())
	return root
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func usageError(cmd *cobra.Command, err error) error {
	return app.Usagef("%w; see `%s --help`", err, cmd.CommandPath())
}

// usage makes a wrong number of arguments end with the status for bad flags.
func usage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}
