package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"chaperone/internal/app"
	"chaperone/internal/doctor"
	"chaperone/internal/plain"
)

func newDoctor(a *app.App) *cobra.Command {
	var offline, selfTest, agreed bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the display, permissions, browser, model and settings",
		Long: "Check the display, permissions, browser, model and settings. The model gets one tiny request.\n" +
			"Exit status: 0 a task can run, perhaps with warnings; 1 it cannot; 2 the settings have a mistake.\n" +
			"With --self-test: 0 passed; 1 a check failed, or a promise could not be checked; 3 stopped.",
		Args: usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if selfTest {
				return runSelfTest(cmd, a, agreed)
			} else if agreed {
				return usageError(cmd, errors.New("--host-consent goes only with --self-test"))
			}
			var failure error
			doctor.Run(cmd.Context(), a, !offline, func(f doctor.Finding) {
				_, err := fmt.Fprintf(cmd.OutOrStdout(), "%-8s %s: %s\n", f.Health, plain.Line(f.Name), plain.Line(f.Text))
				if f.Health == doctor.Broken && f.Name == doctor.SettingsCheck {
					err = app.Usagef("the settings have a mistake; see above")
				} else if f.Health == doctor.Broken {
					err = errors.New("a task cannot run until the problems above are mended")
				}
				failure = cmp.Or(failure, err)
			})
			return cmp.Or(cmd.Context().Err(), failure)
		},
	}
	cmd.Flags().BoolVar(&offline, "offline", false, "send nothing to the model, and start no MCP server")
	cmd.Flags().BoolVar(&selfTest, "self-test", false, "instead, try the promises for your screen on a test window, after asking you")
	cmd.Flags().BoolVar(&agreed, "host-consent", false, "agree now that the self-test may use your screen")
	return cmd
}
