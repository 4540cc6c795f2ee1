//go:build unix

package source

import (
	"syscall"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/disk/disktest"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestPipesInAChartAreRefused(t *testing.T) {
	for _, pipe := range []string{"c/.helmignore", "c/templates/a.yaml", "c/ci/a-values.yaml"} {
		t.Run(pipe, func(t *testing.T) {
			disktest.Enter(t, files{"c/Chart.yaml": chartYAML("c"), "c/templates/b": "", "c/ci/b": ""})
			disktest.Must(t, syscall.Mkfifo(pipe, 0o600))
			_, err := LoadChart("c", model.Limits{})
			disktest.WantError(t, err, pipe+": not a regular file")
		})
	}
}

func TestAPipeThatAReleaseNamesIsRefused(t *testing.T) {
	disktest.Enter(t, files{"charts/a/Chart.yaml": ""})
	disktest.Must(t, syscall.Mkfifo("pipe", 0o600))
	_, err := readTexts("releases: [{name: a, chart: charts/a, values: [pipe]}]")
	disktest.WantError(t, err, "pipe: not a regular file")
}
