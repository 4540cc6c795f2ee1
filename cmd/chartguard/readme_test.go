package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const repository = "../.."

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func blocks(page, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// printedBy runs a command. TestMain has put chartguard on the PATH. Its exit status shows in what it prints.
func printedBy(folder, program string, arguments ...string) string {
	command := exec.Command(program, arguments...)
	// A cache that cannot be written keeps the test out of the user's.
	command.Env = append(os.Environ(), "CHARTGUARD_CACHE="+os.DevNull)
	command.Dir = folder
	printed, _ := command.CombinedOutput()
	return string(printed)
}

// cloneExamples returns a repository with the charts that the pages use.
func cloneExamples(t *testing.T) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	clone := t.TempDir()
	for _, folder := range []string{"docs/examples", "charts-fixtures/rollout/host-port"} {
		if err := os.CopyFS(filepath.Join(clone, folder), os.DirFS(filepath.Join(repository, folder))); err != nil {
			t.Fatal(err)
		}
	}
	for _, arguments := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -m one"} {
		if printed, err := exec.Command("git", append([]string{"-C", clone}, strings.Fields(arguments)...)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", arguments, err, printed)
		}
	}
	return clone
}

// A line of three dots in a transcript stands for any lines.
func TestThePagesCommandsPrintWhatTheyShow(t *testing.T) {
	for _, page := range []string{"README.md", "docs/first-chart.md", "docs/first-cluster.md"} {
		steps := strings.Split("\n"+strings.Join(blocks(readPage(t, page), "console"), ""), "\n$ ")[1:]
		if len(steps) == 0 {
			t.Fatalf("%s shows no command", page)
		}
		clone := cloneExamples(t)
		for _, step := range steps {
			line, shown, _ := strings.Cut(step, "\n")
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(shown, "\n")+"\n"), `\.\.\.`+"\n", `(.*\n)*`)
			if got := printedBy(clone, "sh", "-c", line); !regexp.MustCompile(`^` + pattern + `$`).MatchString(strings.TrimSuffix(got, "\n") + "\n") {
				t.Errorf("%s: %s prints:\n%s", page, line, got)
			}
		}
	}
}

func TestTheManualsRuleWorks(t *testing.T) {
	page, folder := readPage(t, "docs/policies.md"), t.TempDir()
	chart, err := filepath.Abs(filepath.Join(repository, "charts-fixtures/rollout/host-port"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{".chartguard.yaml": blocks(page, "yaml")[0], "policy/tag.rego": blocks(page, "rego")[0]} {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for tag, finds := range map[string]bool{"latest": true, "v2": false} {
		got := printedBy(folder, "chartguard", "lint", chart, "--nodes=2", "--set=image.tag="+tag)
		if strings.Contains(got, `deployment.yaml:19:11: warning: container "proxy" uses the tag latest [team/fixed-tag]`) != finds || !strings.Contains(got, "Checked 1 chart") {
			t.Errorf("with the tag %s:\n%s", tag, got)
		}
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs/*.md"))
	link, punctuation := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w# \n-]`)
	for _, page := range append(pages, repository+"/README.md", repository+"/CONTRIBUTING.md") {
		name, _ := filepath.Rel(repository, page)
		for _, match := range link.FindAllStringSubmatch(readPage(t, name), -1) {
			target := name
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(name), match[1])
			}
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(readPage(t, target)), ""), " ", "-")
			if match[2] != "" && !strings.Contains(anchors, "#-"+match[2]+"\n") {
				t.Errorf("%s links to the missing heading %s#%s", name, target, match[2])
			}
		}
	}
}
