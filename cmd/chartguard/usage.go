package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see '%s --help')", err, cmd.CommandPath())
}

// flagError adds the nearest valid name to the error for an unknown flag.
func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && unknown.GetSpecifiedShortnames() == "" {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if name := nearest(unknown.GetSpecifiedName(), names); name != "" {
			return fmt.Errorf("%w; did you mean --%s?", err, name)
		}
	}
	return usageError(cmd, err)
}

// nearest returns the name that word is most likely a typo of, or "" if none is near.
// A rule's name may be given without its family.
func nearest(word string, names []string) string {
	word = strings.ToLower(word)
	best, least := "", len(word)/3+2
	for _, name := range names {
		short := name[strings.LastIndex(name, "/")+1:]
		distance := min(levenshtein.ComputeDistance(word, name), levenshtein.ComputeDistance(word, short))
		if distance < least {
			best, least = name, distance
		}
	}
	return best
}

// rejectDetachedValue catches "--wait false", which would otherwise be read as --wait=true and a path.
func rejectDetachedValue(cmd *cobra.Command, args []string) error {
	for _, arg := range args {
		if arg != "true" && arg != "false" && arg != "legacy" && arg != "all" {
			continue
		}
		if _, err := os.Stat(arg); err == nil {
			continue
		}
		for _, name := range []string{"wait", "explore", "load-balancer", "fix"} {
			if cmd.Flags().Changed(name) && cmd.Flag(name).Value.String() == cmd.Flag(name).NoOptDefVal {
				return fmt.Errorf("there is no path %q; did you mean --%s=%s?", arg, name, arg)
			}
		}
	}
	return nil
}

// arguments accepts from least to most arguments, and otherwise says what the command takes.
func arguments(least, most int, wanted string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usageError(cmd, fmt.Errorf("%s takes %s, but got %d", cmd.Name(), wanted, len(args)))
		}
		return nil
	}
}
