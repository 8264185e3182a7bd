package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"chaperone/internal/app"
	"chaperone/internal/history"
	"chaperone/internal/plain"
)

func newRuns(a *app.App) *cobra.Command {
	cmd := group("runs", "List, show, export, replay or delete past runs", newList(), newShow(), newExport(), newReplay(a), newDelete())
	cmd.Long = cmd.Short + ".\nAn ID may be `last`, or any part of an ID that only one run has."
	return cmd
}

func newList() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Short: "List the runs, newest first", Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			runs, err := app.Runs()
			if err != nil {
				return err
			}
			all, err := runs.Summaries()
			if err != nil {
				return err
			} else if asJSON {
				return history.WriteJSON(cmd.OutOrStdout(), all)
			}
			var lines []string
			for _, s := range all {
				lines = append(lines, fmt.Sprintf("%s  %s  %-8s  %s", s.ID, history.When(s.Began), s.Outcome, plain.Clip(s.Task, 70)))
			}
			return printLines(cmd, lines, "There has been no run yet.")
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// withRun gives a command the run that its argument names. Of a damaged one the
// command gets what is left, and then fails.
func withRun(use func(*cobra.Command, *history.Run) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		runs, id, err := app.FindRun(args[0])
		if err != nil {
			return err
		}
		run := runs.Open(id)
		if err := use(cmd, run); err != nil || run.Outcome != history.Damaged {
			return err
		}
		return errors.New(run.Text)
	}
}

func newShow() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "show ID", Short: "Show a run's steps, verdicts and results", Args: usage(cobra.ExactArgs(1)),
		RunE: withRun(func(cmd *cobra.Command, run *history.Run) error {
			if asJSON {
				return run.Export(cmd.OutOrStdout(), history.JSON)
			}
			return run.Describe(cmd.OutOrStdout())
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func newExport() *cobra.Command {
	var file, kind string
	cmd := &cobra.Command{
		Use: "export ID", Short: "Export a run as an HTML report, a GIF, audit lines or JSON", Args: usage(cobra.ExactArgs(1)),
		Example: "  chaperone runs export last -o report.html\n  chaperone runs export last --format txt",
		RunE: withRun(func(cmd *cobra.Command, run *history.Run) error {
			run.Progress = func(percent int) error {
				if term.IsTerminal(int(os.Stderr.Fd())) {
					cmd.PrintErrf("%3d%%\r", percent)
				}
				return cmd.Context().Err()
			}
			format, known := history.FormatOf(cmp.Or(kind, filepath.Ext(file), "html"))
			switch {
			case !known:
				return app.Usagef("%q is no format; use html, gif, txt or json, in --format or as the file's ending", cmp.Or(kind, filepath.Ext(file)))
			case file != "" && file != "-":
				return run.ExportTo(file, format)
			case (format == history.HTML || format == history.GIF) && term.IsTerminal(int(os.Stdout.Fd())):
				return app.Usagef("name a file for it, as in -o run.%s", format)
			}
			return run.Export(cmd.OutOrStdout(), format)
		}),
	}
	cmd.Flags().StringVarP(&file, "output", "o", "", "write to this `file`, whose ending gives the format, and not to stdout")
	cmd.Flags().StringVar(&kind, "format", "", "html (the default), gif, txt or json")
	return cmd
}

func newDelete() *cobra.Command {
	return &cobra.Command{
		Use: "delete ID", Short: "Delete a run's record, and none of its downloads", Args: usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			runs, id, err := app.FindRun(args[0])
			if err == nil {
				err = runs.Delete(id)
			}
			if err != nil {
				return err
			}
			return printLines(cmd, []string{"Deleted " + id}, "")
		},
	}
}
