package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/chartguard/chartguard/cmd/chartguard/internal/bytesize"
)

// parsed is a flag that writes to its target only when it is given, so that the config file applies otherwise.
type parsed[T any] struct {
	target *T
	kind   string
	parse  func(string) (T, error)
	text   string
}

func (p *parsed[T]) String() string { return p.text }
func (p *parsed[T]) Type() string   { return p.kind }

func (p *parsed[T]) Set(text string) error {
	value, err := p.parse(text)
	if err == nil {
		*p.target, p.text = value, text
	}
	return err
}

// addFlag declares a parsed flag. Its kind is the placeholder that the help shows.
func addFlag[T any](cmd *cobra.Command, target *T, name, kind string, parse func(string) (T, error), usage string) *pflag.Flag {
	flag := cmd.Flags().VarPF(&parsed[T]{target: target, kind: kind, parse: parse}, name, "", usage)
	complete(cmd, name)
	return flag
}

// addChoice declares a flag that takes one of a few words.
func addChoice[T ~string](cmd *cobra.Command, target *T, name, kind string, choices []T, usage string) *pflag.Flag {
	value := &parsed[T]{target: target, kind: kind, text: string(*target), parse: oneOf(choices)}
	flag := cmd.Flags().VarPF(value, name, "", usage+": "+strings.Join(words(choices), ", "))
	complete(cmd, name, words(choices)...)
	return flag
}

func words[T ~string](choices []T) []string {
	var all []string
	for _, choice := range choices {
		all = append(all, string(choice))
	}
	return all
}

// addSwitch declares a flag that may be true, false or not given. Bare, it is true.
func addSwitch[T any](cmd *cobra.Command, target *T, name string, on, off T, usage string) {
	parse := func(text string) (T, error) {
		switch isOn, err := strconv.ParseBool(text); {
		case err != nil:
			return off, errors.New("want true or false")
		case isOn:
			return on, nil
		}
		return off, nil
	}
	cmd.Flags().VarPF(&parsed[T]{target: target, parse: parse}, name, "", usage+": true, false").NoOptDefVal = "true"
	complete(cmd, name, "true", "false")
}

// complete has the shell offer these words for a flag, and no files.
func complete(cmd *cobra.Command, name string, words ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func oneOf[T ~string](choices []T) func(string) (T, error) {
	return func(text string) (T, error) {
		if !slices.Contains(choices, T(text)) {
			return "", fmt.Errorf("want one of %s", strings.Join(words(choices), ", "))
		}
		return T(text), nil
	}
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 {
		return 0, errors.New("want a whole number from 1 up")
	}
	return count, nil
}

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, errors.New("want a time such as 30s or 2m")
	}
	return timeout, nil
}

func addSize(cmd *cobra.Command, target *int64, name string, standard int64, usage string) {
	addFlag(cmd, target, name, "SIZE", bytesize.Parse, usage).DefValue = bytesize.Format(standard)
}

type shard struct{ index, count int }

func parseShard(text string) (shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := parseCount(first)
	count, countErr := parseCount(second)
	if indexErr != nil || countErr != nil || index > count {
		return shard{}, errors.New("want I/N with I from 1 to N, such as 2/4")
	}
	return shard{index, count}, nil
}
