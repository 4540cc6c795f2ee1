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

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

const module = "github.com/chartguard/chartguard/"

// mayImport says which of its neighbours each package under lint/internal may use, besides lazy, model, reuse and textfile.
// docs/architecture.md gives the reasons.
var mayImport = map[string]string{
	"lazy": "", "model": "", "reuse": "", "helmver": "", "kube": "", "facts": "", "workspace": "", "yamlpos": "", "yamlblock": "", "script": "", "action": "",
	"config":             "helmver kube workspace yamlpos",
	"chart":              "workspace yamlpos",
	"deployer":           "chart deployer/kustomize kube secret workspace yamlpos",
	"deployer/kustomize": "workspace yamlpos",
	"deployer/foreign":   "deployer kube workspace yamlpos",
	"deployer/terraform": "deployer yamlpos",
	"deployer/fleet":     "chart deployer deployer/kustomize yamlpos",
	"deployer/k3s":       "deployer workspace yamlpos",
	"deployer/flux":      "chart deployer deployer/kustomize kube workspace yamlpos",
	"deployer/argo":      "chart deployer deployer/kustomize workspace yamlpos",
	"deployer/helmfile":  "chart deployer deployer/kustomize workspace yamlpos",
	"discover":           "chart deployer deployer/argo deployer/fleet deployer/flux deployer/foreign deployer/helmfile deployer/k3s deployer/kustomize deployer/terraform helmver kube locate render timeline values workspace yamlpos",
	"target":             "chart config deployer discover helmver kube policy triage workspace",
	"run":                "store chart check compare config discover fetch helmver policy repair secret target triage workspace",
	"fetch":              "chart workspace",
	"check":              "analyze chart compare conceal emulator evaluate explore facts helmver kube locate manifest mend policy render review secret timeline triage values workspace",
	"compare":            "apiserver conceal evaluate facts helmver locate manifest render secret timeline",
	"conceal":            "emulator evaluate facts helmver manifest policy render secret textfile timeline values yamlpos",
	"repair":             "action",
	"mend":               "emulator evaluate facts helmver kube manifest outline render review repair review timeline values workspace yamlpos",
	"secret":             "",
	"values":             "helmver yamlpos",
	"emulator":           "action helmver yamlblock",
	"render":             "emulator facts helmver kube manual outline values yamlblock yamlpos",
	"outline":            "emulator",
	"manual":             "outline values",
	"solve":              "manual outline values",
	"explore":            "analyze apiserver emulator evaluate facts helmver manifest outline policy render review solve timeline values",
	"evaluate":           "analyze apiserver cluster deployer/kustomize emulator facts helmver kube locate manifest outline policy render review solve timeline values",
	"manifest":           "facts helmver kube yamlblock yamlpos",
	"timeline":           "facts helmver kube manifest",
	"apiserver":          "kube manifest",
	"cluster":            "apiserver kube manifest script timeline",
	"analyze":            "apiserver cluster facts helmver kube manifest script timeline",
	"locate":             "emulator manifest render timeline values yamlpos",
	"review":             "emulator facts locate manifest manual outline render solve timeline values",
	"policy":             "facts",
	"fixture":            "",
	"store":              "chart deployer workspace",
	"triage":             "config workspace",
}

// confined holds the libraries that only some packages may import.
var confined = map[string]string{
	"github.com/open-policy-agent/opa": "policy",
	"helm.sh/helm":                     "chart emulator fetch render target values workspace",
	"mvdan.cc/sh":                      "script",
	"k8s.io/kubernetes":                "apiserver",
	"sigs.k8s.io/kustomize":            "deployer/kustomize",
	"github.com/hashicorp/hcl":         "deployer/terraform",
	"net/http":                         "fetch cmd/chartguard/internal/prcomment",
	"os":                               "workspace fetch fixture cmd/chartguard cmd/chartguard/internal/lsp cmd/chartguard/internal/memcap cmd/chartguard/internal/output cmd/chartguard/internal/prcomment cmd/chartguard/internal/spawn cmd/chartguard/internal/worker",
}

func TestPackagesImportOnlyWhatTheyMay(t *testing.T) {
	checked := 0
	testfiles.Must(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") || strings.HasSuffix(path, "_test.go") {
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
		if imported == library || strings.HasPrefix(imported, library+"/") {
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
		return known && (slices.Contains(strings.Fields("lazy model reuse textfile "+may), neighbour))
	case isStage:
		return own != "lint"
	}
	return true
}

// testSupport holds the packages that only tests import.
var testSupport = []string{"testfiles", "deployer/deployertest"}
