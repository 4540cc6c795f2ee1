package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/output"
)

type reportFile struct {
	format output.Format
	path   string
}

// reportFiles is the --output flag: the files that get the report beside stdout.
type reportFiles []reportFile

func (r *reportFiles) addFlag(cmd *cobra.Command) {
	cmd.Flags().VarP(r, "output", "o", "also write the report to a file (repeatable)")
	var prefixes []string
	for _, format := range output.Formats() {
		prefixes = append(prefixes, string(format)+"=")
	}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("output",
		cobra.FixedCompletions(prefixes, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace)))
}

func (r *reportFiles) String() string { return "" }
func (r *reportFiles) Type() string   { return "FORMAT=FILE" }

func (r *reportFiles) Set(text string) error {
	name, path, _ := strings.Cut(text, "=")
	if path == "" {
		return errors.New("want FORMAT=FILE, such as sarif=chartguard.sarif")
	}
	format, err := oneOf(output.Formats())(name)
	if err != nil {
		return err
	}
	path = filepath.Clean(path)
	if slices.ContainsFunc(*r, func(file reportFile) bool { return file.path == path }) {
		return fmt.Errorf("%s already gets another report", path)
	}
	*r = append(*r, reportFile{format, path})
	return nil
}

func (r *reportFiles) has(format output.Format) bool {
	return slices.ContainsFunc(*r, func(file reportFile) bool { return file.format == format })
}

func (r *reportFiles) write(outcome output.Outcome) error {
	var errs []error
	for _, file := range *r {
		if err := file.write(outcome); err != nil {
			errs = append(errs, fmt.Errorf("writing the %s report: %w", file.format, err))
		}
	}
	return errors.Join(errs...)
}

func (f reportFile) write(outcome output.Outcome) error {
	if isAmong(f.path, outcome.Report.Inputs) {
		return fmt.Errorf("%s is a file that the run reads, and was left as it is; give --output another path", f.path)
	}
	var report bytes.Buffer
	if err := output.Write(&report, f.format, outcome); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(f.path, report.Bytes(), 0o666)
}

// isAmong reports whether a path leads to one of some regular files, also by a link or in another letter case.
func isAmong(path string, files []string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && slices.ContainsFunc(files, func(file string) bool {
		other, err := os.Stat(file)
		return err == nil && os.SameFile(info, other)
	})
}
