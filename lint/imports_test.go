package lint

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
)

const module = "github.com/chartguard/chartguard/"

// mayImport says which of its neighbours each package under lint/internal may use, besides model.
// docs/architecture.md gives the reasons.
var mayImport = map[string]string{
	"model": "", "helmver": "", "kube": "", "facts": "", "disk": "", "yamlpos": "",
	"config":   "disk helmver kube",
	"source":   "config disk",
	"values":   "helmver yamlpos",
	"emulator": "disk helmver",
	"render":   "emulator helmver kube values yamlpos",
	"matrix":   "emulator render",
	"manifest": "facts helmver kube yamlpos",
	"plan":     "facts helmver kube manifest",
	"locate":   "emulator manifest plan render values yamlpos",
	"review":   "emulator facts locate plan render values",
	"policy":   "facts",
	"fixture":  "",
	"triage":   "config disk",
}

// confined holds the libraries that only some packages may import.
var confined = map[string]string{
	"github.com/open-policy-agent/opa": "policy",
	"helm.sh/helm":                     "emulator render source values lint",
	"net/http":                         "",
}

func TestPackagesImportOnlyWhatTheyMay(t *testing.T) {
	checked := 0
	disktest.Must(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		folder := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "../")
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if checked++; !allowed(folder, imported) {
				t.Errorf("%s may not import %s", path, imported)
			}
		}
		return nil
	}))
	if checked == 0 {
		t.Error("no import was found")
	}
}

func allowed(folder, imported string) bool {
	stage, isStage := strings.CutPrefix(folder, "lint/internal/")
	if slices.Contains(testSupport, stage) {
		return true
	}
	for library, users := range confined {
		if strings.HasPrefix(imported, library) {
			return slices.Contains(strings.Fields(users), stage)
		}
	}
	own, isOwn := strings.CutPrefix(imported, module)
	neighbour, isNeighbour := strings.CutPrefix(own, "lint/internal/")
	switch {
	case !isOwn:
		return true
	case slices.Contains(testSupport, neighbour):
		return false
	case isStage && isNeighbour:
		may, known := mayImport[stage]
		return known && (neighbour == "model" || slices.Contains(strings.Fields(may), neighbour))
	case isStage:
		return own != "lint"
	}
	return true
}

// testSupport holds the packages that only tests import.
var testSupport = []string{"disk/disktest"}
