package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/plain"
)

func newGrants() *cobra.Command {
	return group("grants", "List or revoke what you have always allowed", &cobra.Command{
		Use:   "list",
		Short: "List the saved grants",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			grants, _, err := app.Grants()
			if err != nil {
				return err
			}
			var lines []string
			for i, g := range grants {
				lines = append(lines, fmt.Sprintf("%d  %s", i+1, g.Scope()))
			}
			return printLines(cmd, lines, "Nothing is always allowed.")
		},
	}, &cobra.Command{
		Use:   "revoke NUMBER|SITE|APPLICATION|all...",
		Short: "Revoke saved grants, in running tasks too",
		Args:  usage(cobra.MinimumNArgs(1)),
		RunE:  revoke,
	})
}

func revoke(cmd *cobra.Command, args []string) error {
	grants, file, err := app.Grants()
	if err != nil {
		return err
	}
	var chosen []consent.Grant
	var lines []string
	for _, arg := range args {
		before := len(chosen)
		for i, g := range grants {
			if arg == "all" || arg == strconv.Itoa(i+1) || strings.EqualFold(arg, g.Place) {
				chosen, lines = append(chosen, g), append(lines, "Revoked "+g.Scope())
			}
		}
		if len(chosen) == before && arg != "all" {
			return app.Usagef("no grant has the number or the place %q, so nothing was revoked; see `chaperone grants list`", arg)
		}
	}
	if err := file.Revoke(chosen...); err != nil {
		return err
	}
	return printLines(cmd, lines, "Nothing is always allowed.")
}

// printLines keeps the word on an empty list out of a pipe.
func printLines(cmd *cobra.Command, lines []string, none string) error {
	if len(lines) == 0 {
		cmd.PrintErrln(none)
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), plain.Line(line)); err != nil {
			return err
		}
	}
	return nil
}
