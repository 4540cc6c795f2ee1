//go:build unix

package chart

import (
	"syscall"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

func TestPipesInAChartAreRefused(t *testing.T) {
	for _, pipe := range []string{"c/.helmignore", "c/templates/a.yaml", "c/ci/a-values.yaml"} {
		t.Run(pipe, func(t *testing.T) {
			testfiles.Enter(t, files{"c/Chart.yaml": chartYAML("c"), "c/templates/b": "", "c/ci/b": ""})
			testfiles.Must(t, syscall.Mkfifo(pipe, 0o600))
			_, err := Load(workspace.New(testfiles.View(t)), "c", model.Limits{})
			testfiles.WantError(t, err, pipe+": not a regular file")
		})
	}
}
