package output

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/chartguard/chartguard/lint"
)

// inspection is the part of what lint.Inspect returns that describes a repository.
type inspection struct {
	// Version is set if there is an input for the rules too.
	Version  int
	Clusters []struct {
		Name, Deployer, Root string
		Releases             []inspectedRelease
	}
}

type inspectedRelease struct {
	Name, Namespace, Chart, Version, Skipped string
	Location                                 lint.Location
	After                                    []string
}

// Inspection writes what lint.Inspect returns: a repository's clusters to a terminal as a tree, and all else as JSON.
func Inspection(w io.Writer, encoded []byte) error {
	var found inspection
	if !isTerminal(w) || json.Unmarshal(encoded, &found) != nil || len(found.Clusters) == 0 {
		return EncodedJSON(w, encoded)
	}
	p := newPage(w)
	p.clusters(found)
	return p.flush(w)
}

func (p *page) clusters(found inspection) {
	for _, cluster := range found.Clusters {
		p.gap()
		p.line(p.paint(OneLine(cmp.Or(cluster.Name, cluster.Root)), color.Bold) + " " + OneLine(fmt.Sprintf("(%s in %s, %s)", cluster.Deployer, cluster.Root, count(len(cluster.Releases), "release"))))
		for i, release := range cluster.Releases {
			branch, trunk := "├─ ", "│    "
			if i == len(cluster.Releases)-1 {
				branch, trunk = "└─ ", "     "
			}
			at := release.Location.File
			if release.Location.Line > 0 {
				at += fmt.Sprint(":", release.Location.Line)
			}
			p.line(branch + p.paint(OneLine(release.Namespace+"/"+release.Name), color.Bold) + "  " + OneLine(release.Chart+" "+release.Version) + "  " + p.paint(OneLine(at), color.Faint))
			if len(release.After) > 0 {
				p.line(trunk + "after " + OneLine(strings.Join(release.After, ", ")))
			}
			if release.Skipped != "" {
				p.line(trunk + p.paint("not checked: "+OneLine(release.Skipped), color.FgYellow))
			}
		}
	}
	p.gap()
	p.line("Releases are in an order in which they could be installed. To a pipe or a file, this is printed as JSON.")
	if found.Version > 0 {
		p.line("That also has the input that the rules get.")
	}
}
