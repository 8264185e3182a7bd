package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"chaperone/agent"
	"chaperone/computer/selftest"
	"chaperone/internal/app"
	"chaperone/internal/plain"
	"chaperone/internal/winapp"
	"chaperone/ui"
)

func runSelfTest(cmd *cobra.Command, a *app.App, agreed bool) error {
	if !app.HasDisplay() {
		return errors.New("the self-test needs a display; start it on your desktop")
	}
	if err := winapp.CheckOpenGL(); err != nil {
		return err
	}
	report, err := ui.SelfTest(cmd.Context(), a, agreed)
	if errors.Is(err, selftest.ErrStopped) {
		return &agent.StopError{Cause: agent.Aborted, By: agent.ByUser, Reason: err.Error()}
	} else if err != nil {
		return err
	}
	for _, result := range report.Results {
		if result.Cause != nil { // It may name a path, so it stays out of the report.
			cmd.PrintErrf("Not part of the report: %s: %s\n", result.Check, plain.Line(result.Cause.Error()))
		}
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), report)
	return cmp.Or(err, report.Err())
}

func newTestWindow() *cobra.Command {
	return &cobra.Command{
		Use:    selftest.WindowCommand,
		Hidden: true,
		Run:    func(*cobra.Command, []string) { ui.TestWindow(os.Stdin, os.Stdout) },
	}
}
