package target

import (
	"errors"
	"fmt"
	"io"

	"helm.sh/helm/v3/pkg/strvals"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// stdin can be read once.
type stdin struct {
	stream io.Reader
	limit  int64
	taken  bool
}

func (in *stdin) read() (model.File, error) {
	if in.stream == nil {
		return model.File{}, errors.New(`"-" stands for the standard input, but there is none`)
	}
	if in.taken {
		return model.File{}, errors.New(`"-" is given twice, but the standard input can be read only once`)
	}
	in.taken = true
	data, err := workspace.ReadAll(model.StdinName, in.stream, in.limit)
	return model.File{Path: model.StdinName, Data: data}, err
}

// readValueFlags returns nil if there are none.
func (s *Selector) readValueFlags() (*model.Values, error) {
	flags := s.request.Values
	if firstList(flags.Files, flags.Set, flags.SetString, flags.SetJSON, flags.SetFile, flags.SetLiteral) == nil {
		return nil, nil
	}
	values := &model.Values{
		SetJSON: flags.SetJSON, Set: flags.Set, SetString: flags.SetString, SetFile: flags.SetFile, SetLiteral: flags.SetLiteral,
		FileContents: map[string]string{},
	}
	for _, name := range flags.Files {
		file, err := s.readTyped(name)
		if err != nil {
			return nil, fmt.Errorf("reading values: %w", err)
		}
		values.Files = append(values.Files, file)
	}
	// Only Helm's parser knows which parts of an argument are paths.
	keep := func(name []rune) (any, error) {
		if _, known := values.FileContents[string(name)]; known {
			return "", nil
		}
		file, err := s.readTyped(string(name))
		values.FileContents[string(name)] = string(file.Data)
		return "", err
	}
	for _, argument := range flags.SetFile {
		if _, err := strvals.ParseFile(argument, keep); err != nil {
			return nil, fmt.Errorf("--set-file %s: %w", argument, err)
		}
	}
	return values, nil
}

// readTyped reads a path that the user typed, which may be "-" or a pipe.
func (s *Selector) readTyped(name string) (model.File, error) {
	if name == "-" {
		return s.stdin.read()
	}
	if err := workspace.RefuseURL(name); err != nil {
		return model.File{}, err
	}
	data, err := s.files.Read(name, s.limits.FileSize)
	return model.File{Path: s.files.Display(name), Data: data}, err
}
