package flux

import (
	"cmp"
	"path"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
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
func (r *reader) findSource(d *deployer.Release, o deployer.Object, ref reference) (sourceSpec, error) {
	source, found := r.Find(d, ref.Kind, cmp.Or(ref.Namespace, o.Namespace), ref.Name)
	if !found {
		return sourceSpec{}, nil
	}
	return deployer.DecodeSpec[sourceSpec](source)
}

// useOCIRepository sets the chart to the artifact of a chartRef.
func (r *reader) useOCIRepository(d *deployer.Release, o deployer.Object, ref reference) error {
	source, err := r.findSource(d, o, ref)
	r.UseRemoteChart(d, source.chart(ref.Name), ref.Name)
	return err
}

// chart returns the artifact of an OCIRepository. name stands in if the source is not at hand.
func (s sourceSpec) chart(name string) model.ChartRef {
	if s.URL == "" {
		return model.ChartRef{Name: name}
	}
	wanted := model.OCIChart(s.URL)
	wanted.Version, wanted.PlainHTTP = cmp.Or(s.Ref.Digest, s.Ref.Semver, s.Ref.Tag, "latest"), s.Insecure
	return wanted
}

// source is where a Kustomization's files come from.
type source struct {
	// url is the source's name if the tree does not have the object.
	url string
	// isGit is false for an artifact, which may be laid out otherwise than the repository.
	isKnown, isGit bool
	// isPinned is set if it is another revision than the one at hand.
	isPinned bool
	// pin is its tag, range of tags or commit.
	pin string
	// ignore holds the rules by which it leaves files out.
	ignore string
	// copies are the folders that an ArtifactGenerator copies into it.
	copies []copied
}

// copied is a folder of a source, and its path in an artifact.
type copied struct {
	source   source
	from, to string
}

func (r *reader) sourceOf(d *deployer.Release, o deployer.Object, ref reference) source {
	s := source{url: ref.Name, isGit: ref.Kind == "GitRepository"}
	if ref.Kind == "ExternalArtifact" {
		s.copies = r.copiesInto(d, ref.Name)
		s.isKnown = len(s.copies) > 0
	} else if found, isKnown := r.Find(d, ref.Kind, cmp.Or(ref.Namespace, o.Namespace), ref.Name); isKnown {
		s.url, s.ignore, s.isKnown = found.Get("spec", "url").Value, found.Get("spec", "ignore").Value, true
		wanted := func(key string) string { return found.Get("spec", "ref", key).Value }
		// A name comes before a range and a tag, and may be that of a branch.
		if s.pin = cmp.Or(wanted("commit"), wanted("name"), wanted("semver"), wanted("tag")); strings.HasPrefix(s.pin, "refs/heads/") {
			s.pin = ""
		}
		s.isPinned = s.pin != "" || !found.Get("spec", "include").IsZero()
	}
	return s
}

// copiesInto returns what the tree's ArtifactGenerators copy into an artifact.
func (r *reader) copiesInto(d *deployer.Release, artifact string) []copied {
	var copies []copied
	for _, generator := range r.Objects() {
		if generator.Kind != "ArtifactGenerator" {
			continue
		}
		sources := map[string]source{}
		for _, entry := range generator.Get("spec", "sources").Content {
			if ref := (reference{}); entry.Decode(&ref) == nil && ref.Kind != "ExternalArtifact" {
				sources["@"+yamlpos.Field(entry, "alias").Value] = r.sourceOf(d, generator, ref)
			}
		}
		for _, made := range generator.Get("spec", "artifacts").Content {
			for _, entry := range yamlpos.Field(made, "copy").Content {
				alias, from, _ := strings.Cut(yamlpos.Field(entry, "from").Value, "/")
				_, to, _ := strings.Cut(yamlpos.Field(entry, "to").Value, "/")
				// Without a pattern it is the folder itself that is copied, and not what it holds.
				if trimmed := strings.TrimRight(from, "*"); trimmed == from {
					to = path.Join(to, path.Base(from))
				} else {
					from = trimmed
				}
				if yamlpos.Field(made, "name").Value == artifact {
					d.DeclaredBy(generator.Source)
					copies = append(copies, copied{sources[alias], from, path.Clean("/" + to)})
				}
			}
		}
	}
	return copies
}

// folderIn returns the folder of this repository that a path of a source stands for, or "".
func (r *reader) folderIn(s source, d *deployer.Release, name string) (folder string) {
	if s.copies == nil {
		folder, _ = r.FolderInGit(d.At.File, s.url, name)
	}
	name, longest := path.Clean("/"+name), -1
	for _, c := range s.copies {
		if rest, isBelow := strings.CutPrefix(name+"/", strings.TrimSuffix(c.to, "/")+"/"); isBelow && len(c.to) > longest {
			if found := r.folderIn(c.source, d, path.Join(c.from, rest)); found != "" {
				folder, longest = found, len(c.to)
			}
		}
	}
	// A folder that holds only one copied folder builds to what that one does.
	if folder == "" && len(s.copies) == 1 && strings.HasPrefix(s.copies[0].to, strings.TrimSuffix(name, "/")+"/") {
		return r.folderIn(s.copies[0].source, d, s.copies[0].from)
	}
	return folder
}
