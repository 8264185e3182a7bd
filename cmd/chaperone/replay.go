package main

import (
	"github.com/spf13/cobra"

	"chaperone/internal/app"
	"chaperone/internal/history"
)

// addForReplay adds the flags of a command that plays recorded steps, which say where they work.
func (f *runFlags) addForReplay(cmd *cobra.Command) {
	f.add(cmd, "browser", string(app.InWindow))
	_ = cmd.Flags().MarkHidden("on") // it was just added
}

// parseForReplay asks in the terminal where there is no display.
func (f *runFlags) parseForReplay(cmd *cobra.Command) (app.Options, error) {
	opts, err := f.parse()
	if !cmd.Flags().Changed("confirm") && !app.HasDisplay() {
		opts.Confirm = app.InTerminal
	}
	return opts, err
}

func newReplay(a *app.App) *cobra.Command {
	var flags runFlags
	var printScript bool
	cmd := &cobra.Command{
		Use:   "replay ID",
		Short: "Do a finished run again, with no model and the same approvals",
		Args:  usage(cobra.ExactArgs(1)),
		RunE: withRun(func(cmd *cobra.Command, run *history.Run) error {
			opts, err := flags.parseForReplay(cmd)
			if err != nil {
				return err
			}
			opts, task, err := app.ReplayOf(run, opts)
			if err != nil {
				return err
			}
			if printScript {
				script, _ := run.Script() // ReplayOf has checked it
				return history.WriteJSON(cmd.OutOrStdout(), script)
			}
			return runTask(cmd, a, opts, task)
		}),
	}
	flags.addForReplay(cmd)
	cmd.Flags().BoolVar(&printScript, "print", false, "print the script, for run --script, and play nothing")
	return cmd
}
