package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
	"chaperone/internal/app"
	"chaperone/internal/demo"
	"chaperone/ui"
)

func newDemo(a *app.App) *cobra.Command {
	flags := runFlags{opts: app.Options{Demo: true}}
	cmd := &cobra.Command{
		Use:   "demo [browser|desktop]",
		Short: "Watch a scripted run that needs no key and no network",
		Long: "Watch a scripted run that needs no key and no network. With no display it asks in the terminal.\n" +
			"The browser demo orders from a shop built into the program. The desktop demo fills in a practice window,\n" +
			"on your screen if it can and otherwise on a separate desktop.",
		ValidArgs: []string{"browser", "desktop"},
		Args:      usage(cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)),
		RunE: func(cmd *cobra.Command, args []string) error {
			on, confirm := tool.Browser, app.InWindow
			if slices.Contains(args, "desktop") {
				on = tool.Host
				if _, err := native.Monitors(""); (err != nil || native.FindHelper() != native.HelperReady) && app.HasVirtual {
					on = tool.Virtual
				}
			}
			if !app.HasDisplay() {
				confirm = app.InTerminal
			}
			flags.on, flags.confirm = cmp.Or(flags.on, string(on)), cmp.Or(flags.confirm, string(confirm))
			opts, err := flags.parse()
			if err != nil {
				return err
			}
			if opts.Browser && opts.Desktop != "" {
				return app.Usagef("a demo works in one place, so --on must name only one")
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
