package store

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

const password = "made-up-password"

// saved returns a job whose result is stored. It has read one file and one folder, and has missed another file.
func saved(t *testing.T, began time.Time) (job model.Job, cache string) {
	t.Helper()
	testfiles.Enter(t, testfiles.Files{"read.yaml": "a", "folder/a": "", "other.yaml": "a"})
	cache = t.TempDir()
	t.Setenv("CHARTGUARD_CACHE", cache)
	view, err := workspace.NewView("", nil)
	testfiles.Must(t, err)
	job = model.Job{Name: "c", View: view, Limits: model.Limits{}.WithDefaults()}
	files := workspace.New(view).Recorded()
	_, err = files.ReadRegular("read.yaml", 10)
	testfiles.Must(t, err)
	testfiles.Equal(t, 1, len(files.Glob("folder/*")))
	testfiles.Equal(t, false, files.Has("absent.yaml"))
	Open(view, began).Save(job, model.Result{Reads: files.Reads(), Printed: []string{password}})
	return job, cache
}

func isStored(job model.Job) bool {
	result, isFound := Open(job.View, time.Now()).Load(job)
	return isFound && result.Printed[0] == password
}

func later() time.Time { return time.Now().Add(time.Hour) }

func TestAResultHoldsWhileWhatItHasReadIsTheSame(t *testing.T) {
	for name, holds := range map[string]bool{"other.yaml": true, "read.yaml": false, "absent.yaml": false, "folder/b": false} {
		t.Run(name, func(t *testing.T) {
			job, _ := saved(t, later())
			testfiles.Equal(t, true, isStored(job))
			unsaved := job
			unsaved.View, _ = workspace.NewView("", map[string][]byte{name: []byte("b")})
			testfiles.Equal(t, holds, isStored(unsaved))
			testfiles.Write(t, testfiles.Files{name: "b"})
			testfiles.Equal(t, holds, isStored(job))
		})
	}
}

func TestARendersKeyHasOnlyWhatItsOwnReleaseIsMadeOf(t *testing.T) {
	dependencyOf := func(job model.Job, folder, path string) []model.Dependency {
		return []model.Dependency{{Of: workspace.New(job.View).Real(folder), Name: "lib", Path: path}}
	}
	for name, test := range map[string]struct {
		edit  func(*model.Job)
		holds bool
	}{
		"it has moved in its file":      {func(job *model.Job) { job.Releases[0].At.Line, job.Releases[0].Digest = 9, "moved" }, true},
		"it has other values":           {func(job *model.Job) { job.Releases[0].Values.Set = []string{"a=1"} }, false},
		"its dependency is at hand":     {func(job *model.Job) { job.Dependencies = dependencyOf(*job, "c", "lib") }, false},
		"another's dependency is":       {func(job *model.Job) { job.Dependencies = append(job.Dependencies, dependencyOf(*job, "d", "lib")...) }, true},
		"the base has another chart":    {func(job *model.Job) { job.Revision = &model.Revision{} }, false},
		"the base has the same chart":   {func(job *model.Job) { job.Revision, job.Releases[0].HasTodaysChart = &model.Revision{}, true }, true},
		"the user's rules read it all":  {func(job *model.Job) { job.Policies = []model.File{{}} }, false},
		"the cluster serves other APIs": {func(job *model.Job) { job.APIVersions = []string{"a/v1"} }, false},
	} {
		t.Run(name, func(t *testing.T) {
			job, _ := saved(t, later())
			testfiles.Write(t, testfiles.Files{"c/Chart.yaml": "a", "d/Chart.yaml": "a"})
			job.Task, job.Concurrent, job.Releases, job.Dependencies = model.TaskLint, true, []model.Release{{Chart: "c", Digest: "one"}}, dependencyOf(job, "c", "")
			files := workspace.New(job.View).Recorded()
			_, err := files.ReadRegular("c/Chart.yaml", 10)
			testfiles.Must(t, err)
			Open(job.View, later()).Save(job, model.Result{Renders: map[string]model.Renders{"one": {Data: []byte(password), Reads: files.Reads()}}})
			job.Releases[0].Change = model.Running
			test.edit(&job)
			testfiles.Equal(t, test.holds, string(Open(job.View, later()).WithRenders(job).Renders[job.Releases[0].Digest].Data) == password)
		})
	}
}

func TestAnotherRequestHasNoResult(t *testing.T) {
	job, _ := saved(t, later())
	job.Helm = []string{"3"}
	testfiles.Equal(t, false, isStored(job))
}

func TestAFileThatIsWrittenDuringTheRunKeepsItsResultOut(t *testing.T) {
	job, _ := saved(t, time.Now().Add(-time.Hour))
	testfiles.Equal(t, false, isStored(job))
}

func TestAnEntryShowsNothingAndDoesNotOpenOnceDamaged(t *testing.T) {
	job, cache := saved(t, later())
	entries, _ := filepath.Glob(filepath.Join(cache, "*", "results", "*"))
	data, err := os.ReadFile(entries[0])
	testfiles.Must(t, err)
	testfiles.Equal(t, false, bytes.Contains(data, []byte(password)) || bytes.Contains(data, []byte("read.yaml")))
	data[len(data)-10]++
	testfiles.Must(t, os.WriteFile(entries[0], data, 0o600))
	testfiles.Equal(t, false, isStored(job))
	workspace.Trim(filepath.Dir(entries[0]), 1)
	testfiles.Equal(t, false, workspace.Disk.Has(entries[0]))
}

func TestACacheInTheRepositoryIsNotUsed(t *testing.T) {
	job, _ := saved(t, later())
	t.Setenv("CHARTGUARD_CACHE", filepath.Join(job.View.Root, "cache"))
	testfiles.Equal(t, true, Open(job.View, later()) == nil)
}
