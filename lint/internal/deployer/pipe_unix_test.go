//go:build unix

package deployer

import (
	"syscall"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

func TestAPipeThatAReleaseNamesIsRefused(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"charts/a/Chart.yaml": ""})
	testfiles.Must(t, syscall.Mkfifo("pipe", 0o600))
	err := NewReader(Options{Files: workspace.New(testfiles.View(t)), Limits: model.Limits{FileSize: 1000}}).AddValuesFile(&Release{}, "pipe", false)
	testfiles.WantError(t, err, "pipe: not a regular file")
}
