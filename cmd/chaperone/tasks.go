package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"chaperone/internal/app"
	"chaperone/internal/history"
	"chaperone/internal/plain"
)

func newTasks(a *app.App) *cobra.Command {
	save := &cobra.Command{
		Use: "save ID NAME", Short: "Keep a finished run as a task", Args: usage(cobra.ExactArgs(2)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withRun(func(cmd *cobra.Command, run *history.Run) error {
				path, err := app.SaveTask(run, args[1])
				if err != nil {
					return err
				}
				return printLines(cmd, []string{"Saved as " + path}, "")
			})(cmd, args)
		},
	}
	remove := &cobra.Command{
		Use: "delete NAME", Short: "Delete a task", Args: usage(cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := app.DeleteTask(args[0]); err != nil {
				return err
			}
			return printLines(cmd, []string{"Deleted " + args[0]}, "")
		},
	}
	list := &cobra.Command{Use: "list", Short: "List the tasks, with their values", Args: usage(cobra.NoArgs), RunE: listTasks}
	return group("tasks", "Save, list, run or delete tasks, which need no model", save, list, newRunTask(a), remove)
}

func listTasks(cmd *cobra.Command, _ []string) error {
	tasks, err := app.Tasks()
	if err != nil {
		return err
	}
	names, err := tasks.Names()
	if err != nil {
		return err
	}
	var lines []string
	for _, name := range names {
		task, err := tasks.Load(name)
		if err != nil {
			lines = append(lines, name+"  has a mistake: "+err.Error())
			continue
		}
		lines = append(lines, name+"  "+plain.Clip(task.Title(), 70))
		for _, v := range task.Values {
			lines = append(lines, fmt.Sprintf("    %s=%s", v.Key, plain.Clip(v.Text, 60)))
		}
	}
	return printLines(cmd, lines, "There is no task yet. `chaperone tasks save last NAME` keeps the last run as one.")
}

func newRunTask(a *app.App) *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use: "run NAME [KEY=VALUE…]", Short: "Run a task, with its own values or with others", Args: usage(cobra.MinimumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.parseForReplay(cmd)
			if err != nil {
				return err
			}
			saved, err := app.LoadTask(args[0], args[1:])
			if err != nil {
				return err
			}
			return runTask(cmd, a, saved.Options(opts), saved.Title())
		},
	}
	flags.addForReplay(cmd)
	return cmd
}
