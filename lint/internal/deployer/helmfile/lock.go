package helmfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// lockedVersion returns the version that the state's lock file has for a chart or, without one, that which is wanted.
func (d *release) lockedVersion(wanted model.ChartRef) (string, error) {
	s := d.state
	file, err := s.ReadNamed(d.Release, s.resolve(cmp.Or(s.text("lockFilePath"), stateName().ReplaceAllString(path.Base(s.file), "")+".lock")))
	if errors.Is(err, fs.ErrNotExist) || s.isBuilt() {
		return wanted.Version, nil
	}
	documents, faulty := yamlpos.Documents(file.Path, []byte(textfile.Decode(file.Data)))
	if err = cmp.Or(err, faulty); err != nil || len(documents) == 0 {
		return wanted.Version, err
	}
	for _, entry := range yamlpos.Field(documents[0], "dependencies").Content {
		version := yamlpos.Field(entry, "version").Value
		if path.Base(yamlpos.Field(entry, "name").Value) == wanted.Name && chart.Satisfies(version, wanted.Version) {
			return version, nil
		}
	}
	s.Report(model.Flaw{
		Kind: model.FaultStaleLock, At: d.At, Subject: d.Title,
		Cause: fmt.Sprintf("it has no version of %s that is %s", wanted.Name, cmp.Or(wanted.Version, "a release")), Names: []string{file.Path, wanted.Name},
	})
	return wanted.Version, nil
}
