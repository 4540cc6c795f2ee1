package target

import (
	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// readExisting returns the files and the charts that stand for what the cluster has already.
func (s *Selector) readExisting() ([]model.Release, error) {
	var sources []model.Release
	add := func(path string, read func() (model.File, error)) (err error) {
		source := model.Release{Namespace: s.namespace()}
		if s.files.IsFolder(path) || chart.IsArchiveName(path) {
			source.Chart, err = chart.At(s.files, path)
		} else {
			source.Deployer = model.Kubectl
			var file model.File
			file, err = read()
			source.Manifests = []model.File{asYAML(file)}
		}
		sources = append(sources, source)
		return err
	}
	for _, path := range s.request.Existing {
		if err := add(path, func() (model.File, error) {
			if path == "-" {
				return s.stdin.read()
			}
			data, err := s.files.Read(path, s.limits.FileSize)
			return model.File{Path: s.files.Display(path), Data: data}, err
		}); err != nil {
			return nil, err
		}
	}
	if len(sources) > 0 {
		return sources, nil
	}
	for _, path := range s.Config.Existing {
		if err := add(path.Name, func() (model.File, error) { return s.Config.Read(path, s.limits.FileSize) }); err != nil {
			if s.files.IsFolder(path.Name) {
				err = s.Config.Blame(path.Line, err)
			}
			return nil, err
		}
	}
	return sources, nil
}
