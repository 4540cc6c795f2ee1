package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

func underPreCommit() bool { return os.Getenv("PRE_COMMIT") == "1" }

// markHookFiles puts "./" before each file name from pre-commit that would be read as a flag.
//
// pre-commit appends the names to the hook's args with no "--" between them. The names exist, and none
// comes twice. That leaves one doubt: a last arg such as --strict, when a file has that name too. It is
// the file if that has changed, or if unchanged files follow, as they do with --all-files.
func markHookFiles(ctx context.Context, args []string) ([]string, error) {
	if !underPreCommit() || len(args) == 0 || args[0] != "lint" || !slices.Contains(args, "--changed-files") {
		return args, nil
	}
	// The hook's entry ends with --changed-files, so that word is never a file.
	entryEnd, first := slices.Index(args, "--changed-files")+1, len(args)
	seen := map[string]bool{}
	for ; first > entryEnd && !seen[args[first-1]] && isFile(args[first-1]); first-- {
		seen[args[first-1]] = true
	}
	if !slices.ContainsFunc(args[first:], startsWithDash) {
		return args, nil
	}
	names, err := changedFiles(ctx, "d")
	if err != nil {
		return args, err
	}
	changed := map[string]bool{}
	for _, name := range names {
		changed[name] = true
	}
	flags, marked := newLintCommand(linter{}).Flags(), slices.Clone(args)
	unchangedFollow := 0
	for i, arg := range slices.Backward(args[first:]) {
		if isFlag, values := spellsFlag(flags, arg); isFlag && !changed[arg] && unchangedFollow <= values {
			break
		}
		if marked[first+i] = asPath(arg); !changed[arg] {
			unchangedFollow++
		}
	}
	return marked, nil
}

// spellsFlag reports whether arg is exactly one of the flags, and how many further args it takes as its value.
func spellsFlag(flags *pflag.FlagSet, arg string) (isFlag bool, values int) {
	name, _, hasValue := strings.Cut(arg, "=")
	var flag *pflag.Flag
	if long, isLong := strings.CutPrefix(name, "--"); isLong {
		flag = flags.Lookup(long)
	} else if len(name) == 2 && name[0] == '-' {
		flag = flags.ShorthandLookup(name[1:])
	}
	if flag != nil && !hasValue && flag.NoOptDefVal == "" {
		values = 1
	}
	return flag != nil, values
}

func isFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir()
}

func startsWithDash(name string) bool { return strings.HasPrefix(name, "-") }

// asPath spells a file's name so that it is neither a flag nor "-", which is stdin.
func asPath(name string) string {
	if startsWithDash(name) {
		return "./" + name
	}
	return name
}

// deletedFiles returns, under pre-commit, the files that it leaves out of a hook's arguments:
// those that the commit, or the range being pushed, deletes or moves away.
func deletedFiles(ctx context.Context) ([]string, error) {
	if !underPreCommit() {
		return nil, nil
	}
	names, err := changedFiles(ctx, "D")
	for i, name := range names {
		names[i] = asPath(name)
	}
	return names, err
}

// hookBase returns, under pre-commit, the start of the range that is being pushed or checked. For a commit it is empty.
func hookBase() string {
	if !underPreCommit() || os.Getenv("PRE_COMMIT_TO_REF") == "" {
		return ""
	}
	return os.Getenv("PRE_COMMIT_FROM_REF")
}

// changedFiles lists the files of the commit, or of the range being pushed, that pass git's --diff-filter.
func changedFiles(ctx context.Context, filter string) ([]string, error) {
	args := []string{"diff", "--name-only", "-z", "--relative", "--no-renames", "--diff-filter=" + filter}
	if from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF"); from != "" && to != "" {
		args = append(args, "--end-of-options", from+"..."+to)
	} else {
		args = append(args, "--cached")
	}
	var stderr strings.Builder
	git := exec.CommandContext(ctx, "git", args...)
	git.Stderr = &stderr
	names, err := git.Output()
	if err != nil {
		cause, _, _ := strings.Cut(stderr.String(), "\n")
		return nil, fmt.Errorf("asking git for the changed files: %w: %s", err, cause)
	}
	return strings.FieldsFunc(string(names), func(r rune) bool { return r == 0 }), nil
}
