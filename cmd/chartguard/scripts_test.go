//go:build unix

package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func runScript(t *testing.T, env []string, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	script := exec.CommandContext(t.Context(), "sh", args...)
	script.Env, script.Stdout, script.Stderr = slices.Concat(os.Environ(), []string{"GITHUB_BASE_REF="}, env), &stdout, &stderr
	if err := script.Run(); script.ProcessState == nil {
		t.Fatal(err)
	}
	return result{script.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// fakeProgram writes a shell script into a new folder, and returns its path.
func fakeProgram(t *testing.T, name, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTheActionPassesInputsAsTheyAre(t *testing.T) {
	outputs := filepath.Join(t.TempDir(), "outputs")
	got := runScript(t, []string{
		"INPUT_BINARY=" + fakeProgram(t, "chartguard", `printf '%s\n' "$@"; exit 1`),
		"GITHUB_OUTPUT=" + outputs, "GITHUB_STEP_SUMMARY=summary",
		"INPUT_PATHS=my charts\r\n\n  *\n--help\n", "INPUT_SET=a=$(exit 9); `b`\nc=\"d\" & \\1",
		"INPUT_HELM=", "INPUT_SARIF_FILE=out.sarif", "INPUT_ARGS=--nodes=1",
	}, "scripts/action.sh")
	want := []string{"lint", "--format=github", "--output=markdown=summary", "--output=counts=" + outputs,
		"--set=a=$(exit 9); `b`", `--set=c="d" & \1`, "--output=sarif=out.sarif", "--nodes=1", "--", "my charts", "*", "--help", ""}
	if got.status != exitFindings || !slices.Equal(strings.Split(got.stdout, "\n"), want) {
		t.Errorf("got %+v, want the arguments %q", got, want)
	}
	if text := readFile(t, outputs); text != "exit-code=1\n" {
		t.Errorf("got the outputs %q", text)
	}
}

func TestTheActionFetchesOnlyWhenAsked(t *testing.T) {
	program := fakeProgram(t, "chartguard", `shift 4; echo "$* in $CHARTGUARD_CACHE"`)
	for inputs, want := range map[string]string{
		"INPUT_FETCH=false":                     "-- in temp/chartguard-cache",
		"INPUT_FETCH=true":                      "--fetch -- in temp/chartguard-cache",
		"INPUT_FETCH=True CHARTGUARD_CACHE=own": "--fetch -- in own",
		"INPUT_ALLOW_INCOMPLETE=true":           "--allow-incomplete=true -- in temp/chartguard-cache",
	} {
		env := []string{"INPUT_BINARY=" + program, "GITHUB_OUTPUT=" + os.DevNull, "GITHUB_STEP_SUMMARY=summary", "RUNNER_TEMP=temp", "CHARTGUARD_CACHE="}
		if got := runScript(t, append(env, strings.Fields(inputs)...), "scripts/action.sh"); got.stdout != want+"\n" {
			t.Errorf("%s: got %+v, want %q", inputs, got, want)
		}
	}
}

func TestTheActionsCacheKeyFollowsTheDownloads(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "a cache")
	describe := func() string {
		outputs := filepath.Join(t.TempDir(), "outputs")
		runScript(t, []string{"CHARTGUARD_CACHE=" + cache, "GITHUB_OUTPUT=" + outputs}, "scripts/action.sh", "cache")
		return readFile(t, outputs)
	}
	seen := []string{describe()}
	if seen[0] != "folder="+filepath.Join(cache, "charts")+"\n" {
		t.Errorf("got %q for an empty cache", seen[0])
	}
	for _, download := range [][2]string{{"1.0.0.tgz", "one"}, {"latest.tgz", "one"}, {"latest.tgz", "two"}} {
		if err := os.WriteFile(filepath.Join(cache, "charts", download[0]), []byte(download[1]), 0o666); err != nil {
			t.Fatal(err)
		}
		got := describe()
		if slices.Contains(seen, got) || got != describe() {
			t.Errorf("after %q: got %q, and before that %q", download, got, seen)
		}
		seen = append(seen, got)
	}
	if err := os.WriteFile(filepath.Join(cache, "private.tgz"), nil, 0o666); err != nil || describe() != seen[len(seen)-1] {
		t.Errorf("a chart outside the public part has changed the key (%v)", err)
	}
}

func TestTheActionAfterARunThatCannotStart(t *testing.T) {
	folder := t.TempDir()
	outputs, summary, sarif := filepath.Join(folder, "outputs"), filepath.Join(folder, "summary"), filepath.Join(folder, "old.sarif")
	if err := errors.Join(os.WriteFile(outputs, nil, 0o666), os.WriteFile(summary, nil, 0o666), os.WriteFile(sarif, []byte("{}"), 0o666)); err != nil {
		t.Fatal(err)
	}
	got := runScript(t, []string{
		"INPUT_BINARY=chartguard", "GITHUB_OUTPUT=" + outputs, "GITHUB_STEP_SUMMARY=" + summary, "INPUT_WAIT=maybe", "INPUT_SARIF_FILE=" + sarif,
	}, "scripts/action.sh")
	if _, err := os.Stat(sarif); got.status != exitIncomplete || err == nil || readFile(t, outputs) != "exit-code=2\n" || readFile(t, summary) != "" {
		t.Errorf("got %+v, the outputs %q, and %v for the earlier SARIF file", got, readFile(t, outputs), err)
	}
}

func TestEveryInputOfTheActionBecomesAFlag(t *testing.T) {
	script := readFile(t, "scripts/action.sh")
	for _, match := range regexp.MustCompile(`(INPUT_\w+):`).FindAllStringSubmatch(readFile(t, "../../action.yml"), -1) {
		if !strings.Contains(script, "${"+match[1]+":-}") {
			t.Errorf("the script does not read %s", match[1])
		}
	}
	for _, match := range regexp.MustCompile(`each --([a-z-]+)=`).FindAllStringSubmatch(script, -1) {
		if newLintCommand(linter{}).Flag(match[1]) == nil {
			t.Errorf("lint has no flag --%s", match[1])
		}
	}
}

func releaseArchive(t *testing.T, program string) []byte {
	t.Helper()
	var archive bytes.Buffer
	compressor := gzip.NewWriter(&archive)
	files := tar.NewWriter(compressor)
	if err := errors.Join(files.AddFS(fstest.MapFS{"chartguard": {Data: []byte(program), Mode: 0o755}}), files.Close(), compressor.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestInstall(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip(err)
	}
	archive, releases := releaseArchive(t, "released"), fstest.MapFS{}
	for version, summed := range map[string][]byte{"1.0.0": archive, "1.0.1": []byte("another archive")} {
		name := fmt.Sprintf("chartguard_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
		releases["v"+version+"/"+name] = &fstest.MapFile{Data: archive}
		releases["v"+version+"/checksums.txt"] = &fstest.MapFile{Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(summed), name)}
	}
	server := httptest.NewServer(http.FileServerFS(releases))
	defer server.Close()
	fakeGo := fakeProgram(t, "go", `printf 'built with %s' "$3" >"$5"`)
	env := []string{"CHARTGUARD_RELEASES=" + server.URL, "no_proxy=127.0.0.1", "PATH=" + filepath.Dir(fakeGo) + ":" + os.Getenv("PATH")}

	for ref, want := range map[string]string{
		"v1.0.0": "released",
		"v1.0.1": "does not match checksums.txt",
		"v2.0.0": "built with -X main.version=v2.0.0",
		"main":   "built with -X main.version=main",
	} {
		dir := filepath.Join(t.TempDir(), "a folder")
		got := runScript(t, env, "scripts/install.sh", dir, ref)
		program, err := os.ReadFile(filepath.Join(dir, "chartguard"))
		if (err == nil) != (got.status == 0) || !strings.Contains(cmp.Or(string(program), got.stderr), want) {
			t.Errorf("%s: got %+v and the program %q, want %q", ref, got, program, want)
		}
	}
}

func TestTheActionComparesAPullRequestWithItsBase(t *testing.T) {
	folder, program := t.TempDir(), fakeProgram(t, "chartguard", `shift 4; echo "$*"`)
	const clone = `cd "$0" && git init -qb main origin && cd origin && for step in one two three; do
  git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m $step; [ $step != one ] || git checkout -qb ours
done && git clone -q --depth=1 --no-local . ../clone && echo built > ../clone/.gitignore`
	isolated := []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
	if got := runScript(t, isolated, "-c", clone, folder); got.status != 0 {
		t.Fatalf("%+v", got)
	}
	script, err := filepath.Abs("scripts/action.sh")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(folder, "clone"))
	for inputs, want := range map[string]string{
		"":                         "--changed-since=origin/main --new-only=true --",
		"INPUT_PATHS=charts":       "--changed-since=origin/main --new-only=true -- charts",
		"INPUT_NEW_ONLY=false":     "--changed-since=origin/main --new-only=false --",
		"INPUT_CHANGED_SINCE=v1":   "--changed-since=v1 --",
		"INPUT_WHOLE=true":         "--",
		"INPUT_PATHS=built":        "-- built",
		"GITHUB_EVENT_NAME=push":   "--",
		"GITHUB_BASE_REF=vanished": "fetch-depth: 0.\n--",
	} {
		env := []string{"INPUT_BINARY=" + program, "GITHUB_OUTPUT=" + os.DevNull, "GITHUB_STEP_SUMMARY=summary", "GITHUB_EVENT_NAME=pull_request", "GITHUB_BASE_REF=main"}
		got := runScript(t, slices.Concat(isolated, env, strings.Fields(inputs)), script).stdout
		if _, rest, isWarned := strings.Cut(got, "actions/checkout "); isWarned {
			got = rest
		}
		if got != want+"\n" {
			t.Errorf("%s: got %q, want %q", inputs, got, want)
		}
	}
}

func TestTheBinaryHookInstallsItsReleaseOnce(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip(err)
	}
	archive, name := releaseArchive(t, "#!/bin/sh\necho \"released $*\"\n"), fmt.Sprintf("chartguard_1.0.0_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"v1.0.0/" + name: {Data: archive}, "v1.0.0/checksums.txt": {Data: fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name)},
	}))
	defer server.Close()
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "origin/cmd/chartguard/scripts"), os.DirFS("scripts")); err != nil {
		t.Fatal(err)
	}
	const clone = `cd "$0/origin" && git() { command git -c user.name=a -c user.email=a@example.com "$@"; } && git init -q && git add . &&
git commit -qm one && git tag v1.0.0-rc.1 && git tag -am one v1.0.0 && git clone -q --no-tags . ../tagged && git commit -qm two --allow-empty && git clone -q . ../later`
	env := []string{"CHARTGUARD_RELEASES=" + server.URL, "no_proxy=127.0.0.1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	if got := runScript(t, env, "-c", clone, folder); got.status != 0 {
		t.Fatalf("%+v", got)
	}
	for range 2 {
		if got := runScript(t, env, filepath.Join(folder, "tagged/cmd/chartguard/scripts/hook.sh"), "lint"); got.stdout != "released lint\n" {
			t.Errorf("got %+v", got)
		}
		server.Close()
	}
	if got := runScript(t, env, filepath.Join(folder, "later/cmd/chartguard/scripts/hook.sh")); got.status != exitIncomplete || !strings.Contains(got.stderr, "needs a release") {
		t.Errorf("got %+v", got)
	}
}
