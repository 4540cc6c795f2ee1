package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// reportedError is the error of a run that has written its reports all the same.
type reportedError struct{ error }

func (e reportedError) Unwrap() error { return e.error }

// removeStaleReports is for a run that ends without a report. It removes what an earlier run left in
// the --output files, which would be read as this run's result.
func removeStaleReports(args []string) error {
	// The run's own flags will not do: parsing stops at the first bad one, which may come before --output.
	cmd, args, err := newRootCommand(linter{}).Find(args)
	if err != nil || cmd.Name() != "lint" {
		return nil
	}
	outputs, inputs, configs := namedFiles(cmd, args)
	var errs []error
	for _, path := range outputs {
		info, err := os.Stat(path)
		// An empty file is no result. GitHub's runner makes one for the step's summary, and expects it to stay.
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || isStandardStream(info) || mayBeInput(path, info, inputs, configs) {
			continue
		}
		if err := removeOrEmpty(path); err != nil {
			errs = append(errs, fmt.Errorf("removing the report of an earlier run: %w", err))
		}
	}
	return errors.Join(errs...)
}

// namedFiles reads a command line that may be invalid. It returns the paths of --output and of
// --config, and as inputs every other word that could be a path.
func namedFiles(cmd *cobra.Command, args []string) (outputs, inputs, configs []string) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.Usage = func() {}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flags.StringArrayP(flag.Name, flag.Shorthand, nil, "")
		flags.Lookup(flag.Name).NoOptDefVal = flag.NoOptDefVal
	})
	// The error is for the run to report. What was read before it still counts.
	_ = flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		switch _, path, _ := strings.Cut(value, "="); flag.Name {
		case "output":
			outputs = append(outputs, path)
		case "config":
			configs = append(configs, value)
			fallthrough
		default:
			inputs = append(inputs, value)
		}
		return nil
	})
	// The parser drops a misspelt flag with its value, so the words are taken from args itself.
	for i, arg := range args {
		if !outputFlag.MatchString(arg) && (i == 0 || args[i-1] != "-o" && args[i-1] != "--output") {
			inputs = append(append(inputs, arg), strings.FieldsFunc(arg, func(r rune) bool { return r == '=' || r == ',' })...)
		}
	}
	return outputs, inputs, configs
}

var (
	outputFlag = regexp.MustCompile(`^(-o|--output=)`)
	// sourceName matches the names of files that charts, values, configs and rules are made of, and no format is.
	sourceName = regexp.MustCompile(`(\.(ya?ml|tpl|gotmpl|tgz|rego|lock|helmignore)|^values\.schema\.json|^NOTES\.txt)$`)
)

// mayBeInput reports whether an --output file is, by mistake, also one that the run was to read.
// A config may be invalid, so its text is searched for the file's name.
func mayBeInput(path string, info os.FileInfo, inputs, configs []string) bool {
	if slices.ContainsFunc(inputs, func(input string) bool {
		other, err := os.Stat(input)
		return err == nil && os.SameFile(info, other)
	}) {
		return true
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name := filepath.Base(path)
	mention := regexp.MustCompile(`(?m)(^|[^\w.-])` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `($|[^\w.-])`)
	return sourceName.MatchString(name) || slices.ContainsFunc(append(configsAbove(), configs...), func(config string) bool {
		if info, err := os.Stat(config); err != nil || !info.Mode().IsRegular() {
			return false
		}
		text, err := os.ReadFile(config)
		return err != nil || mention.Match(text)
	})
}

// configsAbove lists the paths at which a run without --config looks for its config file.
func configsAbove() []string {
	var paths []string
	for folder, _ := os.Getwd(); ; folder = filepath.Dir(folder) {
		paths = append(paths, filepath.Join(folder, ".chartguard.yaml"), filepath.Join(folder, ".chartguard.yml"))
		if folder == filepath.Dir(folder) {
			return paths
		}
	}
}

// isStandardStream recognises a path such as /dev/stdout when the shell has redirected it to a file.
func isStandardStream(info os.FileInfo) bool {
	return slices.ContainsFunc([]*os.File{os.Stdin, os.Stdout, os.Stderr}, func(stream *os.File) bool {
		other, err := stream.Stat()
		return err == nil && os.SameFile(info, other)
	})
}

// removeOrEmpty removes a regular file. It empties one that is behind a link or cannot be removed.
func removeOrEmpty(path string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && os.Remove(path) == nil {
		return nil
	}
	return os.Truncate(path, 0)
}
