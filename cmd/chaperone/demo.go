package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/internal/demo"
	"chaperone/ui"
)

func newDemo(a *app.App) *cobra.Command {
	flags := runFlags{opts: app.Options{Demo: true}}
	cmd := &cobra.Command{
		Use:   "demo [desktop]",
		Short: "Watch a scripted run that needs no key and no network",
		Long: "Watch a scripted run that needs no key and no network. It fills in a harmless practice window.\n" +
			"It uses your screen if it can, and otherwise a separate desktop. With no display it asks in the terminal.",
		ValidArgs: []string{"desktop"},
		Args:      usage(cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)),
		RunE: func(cmd *cobra.Command, _ []string) error {
			on, confirm := tool.Host, app.InWindow
			if _, err := app.Monitors(); err != nil {
				on = tool.Virtual
			}
			if !app.HasDisplay() {
				confirm = app.InTerminal
			}
			flags.on, flags.confirm = cmp.Or(flags.on, string(on)), cmp.Or(flags.confirm, string(confirm))
			opts, err := flags.parse()
			if err != nil {
				return err
			}
			return runTask(cmd, a, opts, opts.DemoTask())
		},
	}
	flags.add(cmd, "", "")
	return cmd
}

func newPractice() *cobra.Command {
	return &cobra.Command{
		Use:    demo.PracticeCommand,
		Hidden: true,
		Run:    func(*cobra.Command, []string) { ui.Practice(os.Stdin, os.Stdout) },
	}
}
