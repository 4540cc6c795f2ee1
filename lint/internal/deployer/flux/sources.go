package flux

import (
	"cmp"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// sourceSpec is the spec of a HelmRepository or an OCIRepository.
type sourceSpec struct {
	URL      string `yaml:"url"`
	Insecure bool   `yaml:"insecure"`
	Ref      struct {
		Digest string `yaml:"digest"`
		Semver string `yaml:"semver"`
		Tag    string `yaml:"tag"`
	} `yaml:"ref"`
}

// findSource returns an empty spec if the source is not among the files.
func (r reader) findSource(d *deployer.Release, o deployer.Object, ref reference) (sourceSpec, error) {
	source, found := r.Find(d, ref.Kind, cmp.Or(ref.Namespace, o.Metadata.Namespace), ref.Name)
	if !found {
		return sourceSpec{}, nil
	}
	return deployer.DecodeSpec[sourceSpec](source)
}

// useOCIRepository sets the chart to the artifact of a chartRef.
func (r reader) useOCIRepository(d *deployer.Release, o deployer.Object, ref reference) error {
	source, err := r.findSource(d, o, ref)
	wanted := model.ChartRef{Name: ref.Name}
	if source.URL != "" {
		wanted = model.OCIChart(source.URL)
		wanted.Version, wanted.PlainHTTP = cmp.Or(source.Ref.Digest, source.Ref.Semver, source.Ref.Tag, "latest"), source.Insecure
	}
	r.UseRemoteChart(d, wanted, ref.Name)
	return err
}
