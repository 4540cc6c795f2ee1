//go:build proof && linux

package proof

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartguard/chartguard/lint/internal/discover"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// TestOpenTofu holds that the reader works out the same value for local.result as OpenTofu does. Each case is a map of files.
func TestOpenTofu(t *testing.T) {
	for name, files := range casesIn(t, "testdata/modules.yaml") {
		t.Run(name, func(t *testing.T) {
			testfiles.Enter(t, files)
			testfiles.Write(t, testfiles.Files{"output.tf": "output \"result\" {\nvalue = local.result\nsensitive = true\n}"})
			tofu(t, "init")
			tofu(t, "apply", "-auto-approve")
			var truth map[string]any
			must(t, json.Unmarshal(tofu(t, "output", "-json", "result"), &truth))
			// The release comes only now, since OpenTofu would want its provider.
			testfiles.Write(t, testfiles.Files{
				"echo/Chart.yaml": testfiles.Chart("echo"),
				"release.tf":      "resource \"helm_release\" \"echo\" {\nname = \"echo\"\nchart = \"./echo\"\nvalues = [jsonencode(local.result)]\n}",
			})
			found := discover.Run(t.Context(), discover.Request{Folders: []string{"."}, Limits: model.Limits{}.WithDefaults()}, func(string) {})
			if len(found.Stacks) != 1 || len(found.Stacks[0].Releases) != 1 {
				t.Fatalf("found %+v", found)
			}
			if diff := cmp.Diff(truth, givenValues(t, found.Stacks[0].Releases[0])); diff != "" {
				t.Errorf("-OpenTofu +chartguard:\n%s", diff)
			}
		})
	}
}

func tofu(t *testing.T, arguments ...string) []byte {
	t.Helper()
	command := exec.CommandContext(t.Context(), "tofu", arguments...)
	var log bytes.Buffer
	command.Env, command.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TF_CLI_ARGS=-no-color"}, &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("tofu %s: %v: %s", strings.Join(arguments, " "), err, &log)
	}
	return output
}
