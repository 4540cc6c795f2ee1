package helmfile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/deployer"
)

type assignment struct {
	Name   string   `yaml:"name"`
	Value  string   `yaml:"value"`
	Values []string `yaml:"values"`
	File   string   `yaml:"file"`
}

func (r reader) addValues(d *deployer.Release, state stateFile, release releaseSpec) error {
	optional := !slices.Contains([]string{"", "Error"}, release.MissingFileHandler)
	for _, node := range release.Values {
		var err error
		switch name := cmp.Or(node.Alias, &node).Value; {
		case name == "":
			err = r.AddInlineValues(d, state.file, &node)
		case strings.HasSuffix(name, ".gotmpl") || strings.Contains(name, "{{") || strings.Contains(name, "://"):
			d.LackValues("%s, which is a template or remote; %s", name, buildHint)
		default:
			err = r.AddValuesFile(d, r.resolve(state, name), optional)
		}
		if err != nil {
			return err
		}
	}
	for _, node := range release.Secrets {
		// A SOPS file shows its keys, so that only their values are unknown.
		file, err := r.ReadNamed(d, r.resolve(state, node.Value))
		if err != nil || !bytes.Contains(file.Data, []byte("ENC[")) {
			d.LackValues("its secrets in %s, which cannot be read here", cmp.Or(node.Value, "the release"))
			continue
		}
		d.Values.Files = append(d.Values.Files, file)
		d.NoteEncrypted(file.Path)
	}
	if err := r.addAssignments(d, state, release.Set, &d.Values.Set); err != nil {
		return err
	}
	return r.addAssignments(d, state, release.SetString, &d.Values.SetString)
}

var escaper = strings.NewReplacer(",", `\,`, "{", `\{`, "}", `\}`)

func (r reader) addAssignments(d *deployer.Release, state stateFile, entries []assignment, arguments *[]string) error {
	for _, entry := range entries {
		switch {
		case strings.HasPrefix(entry.Value, "ref+"):
			d.LackValues("%s, which refers to a secret", entry.Name)
		case entry.Value != "":
			*arguments = append(*arguments, entry.Name+"="+escaper.Replace(entry.Value))
		case entry.File != "":
			file, err := r.ReadNamed(d, r.resolve(state, entry.File))
			if err != nil {
				return err
			}
			d.SetFile(entry.Name, file.Path, string(file.Data))
		case len(entry.Values) > 0:
			items := make([]string, len(entry.Values))
			for i, item := range entry.Values {
				items[i] = escaper.Replace(item)
			}
			*arguments = append(*arguments, entry.Name+"={"+strings.Join(items, ",")+"}")
		}
	}
	return nil
}
