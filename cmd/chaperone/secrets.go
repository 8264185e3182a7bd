package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/blocking"
)

func newSecrets() *cobra.Command {
	return group("secrets", "Keep passwords that the agent can have typed, but never sees", newSetSecret(), &cobra.Command{
		Use:   "list",
		Short: "List the secrets' names and places",
		Args:  usage(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			secrets, err := app.Secrets()
			if err != nil {
				return err
			}
			var lines []string
			for _, secret := range secrets {
				lines = append(lines, secret.Placeholder()+"  "+secret.Places())
			}
			return printLines(cmd, lines, "There are no secrets.")
		},
	}, &cobra.Command{
		Use:   "delete NAME",
		Short: "Delete a secret",
		Args:  usage(cobra.ExactArgs(1)),
		RunE:  func(_ *cobra.Command, args []string) error { return app.DeleteSecret(args[0]) },
	})
}

func newSetSecret() *cobra.Command {
	var secret consent.Secret
	cmd := &cobra.Command{
		Use:     "set NAME",
		Short:   "Store a secret in the system's keyring",
		Long:    "Store a secret in the system's keyring. Its value is asked for, or read from standard input.",
		Example: "  chaperone secrets set shop-password --site shop.example.com",
		Args: usage(func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give only the name; the value is asked for, so that it stays out of your shell's history")
			}
			return nil
		}),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			secret.Name = args[0]
			if secret, err = secret.Clean(); err != nil {
				return usageError(cmd, err)
			}
			if secret.Value, err = readValue(cmd); err != nil {
				return err
			}
			if err := app.SaveSecret(secret); err != nil {
				return err
			}
			return printLines(cmd, []string{"The agent can now enter " + secret.Placeholder() + " in " + secret.Places() + "."}, "")
		},
	}
	cmd.Flags().StringSliceVar(&secret.Sites, "site", nil, "a `site` where it may be typed, such as example.com or *.example.com")
	cmd.Flags().StringSliceVar(&secret.Apps, "app", nil, "an `application` where it may be typed, named as on a card")
	return cmd
}

// readValue gives up on Ctrl+C, which the program catches, and turns the echo on again.
func readValue(cmd *cobra.Command) (string, error) {
	read := func() ([]byte, error) { return io.ReadAll(io.LimitReader(os.Stdin, 1<<16)) }
	fd := int(os.Stdin.Fd())
	if state, err := term.GetState(fd); err == nil {
		cmd.PrintErr("Value (it is not shown): ")
		defer func() {
			_ = term.Restore(fd, state) // there is nothing else to try
			cmd.PrintErrln()
		}()
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	value, err := blocking.Call(cmd.Context(), read)
	return strings.TrimRight(string(value), "\r\n"), err
}
