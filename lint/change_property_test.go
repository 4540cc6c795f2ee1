package lint

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

var (
	portNumber = regexp.MustCompile(`\b(8\d{3}|70\d{3})\b`)
	listLine   = regexp.MustCompile(`(?m)^ *- \S+\n`)
)

// mutations each return the overlay that does one thing to a file.
var mutations = map[string]func(name, text string) map[string][]byte{
	"flip its ports": func(name, text string) map[string][]byte {
		return map[string][]byte{name: []byte(portNumber.ReplaceAllStringFunc(text, func(port string) string {
			if port[0] == '7' {
				return "8" + port[2:]
			}
			return "70" + port[1:]
		}))}
	},
	"switch on what is parked": func(name, text string) map[string][]byte {
		return map[string][]byte{name: []byte(strings.ReplaceAll(text, "# - ", "- "))}
	},
	"drop its last entry": func(name, text string) map[string][]byte {
		if found := listLine.FindAllStringIndex(text, -1); found != nil {
			text = text[:found[len(found)-1][0]] + text[found[len(found)-1][1]:]
		}
		return map[string][]byte{name: []byte(text)}
	},
	"break": func(name, text string) map[string][]byte {
		return map[string][]byte{name: []byte(text + "\n\t[{{ oops\n")}
	},
	"move": func(name, text string) map[string][]byte {
		return map[string][]byte{name: nil, path.Join(path.Dir(name), "moved-"+path.Base(name)): []byte(text)}
	},
	"delete": func(name, _ string) map[string][]byte { return map[string][]byte{name: nil} },
}

// faultsOf names each failing finding of a report by its rule, once for each of its objects and clusters.
func faultsOf(report *Report) map[[3]string]bool {
	faults := map[[3]string]bool{}
	for _, f := range report.Findings {
		names := []string{f.Object.Name}
		for _, related := range f.Related {
			names = append(names, related.Object.Name)
		}
		clusters := f.When.Clusters
		if len(clusters) == 0 {
			clusters = []string{""}
		}
		for _, name := range names {
			for _, cluster := range clusters {
				// An object that is named after a cluster is on that one alone.
				isElsewhere := slices.ContainsFunc(generatedClusters, func(other string) bool { return strings.Contains(name, other) && !strings.Contains(cluster, other) })
				if (FailCriteria{}).Fails(f) && !isElsewhere {
					// A cluster gets its root's name in front once a second root appears.
					faults[[3]string{f.Rule, name, path.Base(cluster)}] = true
				}
			}
		}
	}
	return faults
}

func TestARunOnAChangeReportsWhatTwoWholeRunsDifferBy(t *testing.T) {
	t.Parallel()
	const seeds, triesForEach = 2, 30
	for _, deployer := range []string{"flux", "argocd", "helmfile"} {
		for seed := range uint64(seeds) {
			t.Run(fmt.Sprint(deployer, " ", seed), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(seed, 23))
				files := generateRepository(random, deployer)
				change(t, files, nil)
				before := runQuickly(t, Request{StoresResults: true})
				if s := before.Summary; s.Releases < 4 || s.ReleasesChecked != s.Releases {
					t.Fatalf("the repository is not read whole: %s", asJSON(t, before))
				}
				var tries [][2]string
				for _, name := range slices.Sorted(maps.Keys(files)) {
					for _, mutation := range slices.Sorted(maps.Keys(mutations)) {
						if string(mutations[mutation](name, files[name])[name]) != files[name] {
							tries = append(tries, [2]string{mutation, name})
						}
					}
				}
				random.Shuffle(len(tries), func(i, j int) { tries[i], tries[j] = tries[j], tries[i] })
				reported := 0
				for _, try := range tries[:min(len(tries), triesForEach)] {
					t.Run(try[0]+" "+try[1], func(t *testing.T) { reported += compareWithWholeRuns(t, before, try[0], try[1], files[try[1]]) })
				}
				if reported == 0 {
					t.Error("no change has brought a fault")
				}
			})
		}
	}
}

// runQuickly returns the report of a run that has one, whatever its verdict.
func runQuickly(t *testing.T, request Request) *Report {
	t.Helper()
	request.Helm, request.Explore = []string{"4"}, new(false)
	report, err := runIn(t, request)
	if report == nil {
		t.Fatal(err)
	}
	return report
}

// compareWithWholeRuns returns the number of new faults that the run on a change has reported.
func compareWithWholeRuns(t *testing.T, before *Report, mutation, name, text string) (reported int) {
	overlay := mutations[mutation](name, text)
	after := runQuickly(t, Request{Overlay: overlay})
	change := runQuickly(t, Request{Overlay: overlay, ChangedSince: "main", NewOnly: true})
	testfiles.Equal(t, change, runQuickly(t, Request{Overlay: overlay, ChangedSince: "main", NewOnly: true, StoresResults: true}))
	old, now, found, verdict := faultsOf(before), faultsOf(after), faultsOf(change), change.Summary.Verdict
	hasGap := slices.ContainsFunc(change.Changes, func(c Change) bool { return c.Status == NotChecked })
	for fault := range now {
		if !old[fault] && found[fault] {
			reported++
		} else if !old[fault] && !hasGap {
			t.Errorf("%v is not reported", fault)
		}
	}
	// A whole run takes the values of a ConfigMap that has gone for unseen. Only the base shows that the change has lost them.
	lacksValues := func(r *Report) bool {
		return slices.ContainsFunc(r.Skipped, func(s Skipped) bool { return s.Code == "unknown-values" })
	}
	losesValues := lacksValues(after) && !lacksValues(before)
	if len(found) > 0 && !losesValues && !slices.ContainsFunc(slices.Collect(maps.Keys(found)), func(fault [3]string) bool { return now[fault] && !old[fault] }) {
		t.Errorf("nothing of %v is new", found)
	}
	isUnused := strings.HasSuffix(name, ".md") || strings.HasPrefix(name, "src/") || strings.HasPrefix(name, "notes/")
	switch {
	case len(change.Changes) != len(overlay):
		t.Error("a changed file has no status")
	case verdict == "passed" && (hasGap || after.Summary.Verdict == "incomplete"):
		t.Error("it passes, although something was not checked")
	case verdict == "passed" && mutation == "break" && after.Summary.ReleasesChecked < before.Summary.ReleasesChecked:
		t.Error("it passes, although it hides releases")
	case verdict == "incomplete" && !hasGap:
		t.Error("it is incomplete, and names no file for that")
	case isUnused && verdict != "passed", verdict == "incomplete" && mutation == "flip its ports":
		t.Errorf("it is %s without need", verdict)
	}
	if t.Failed() {
		t.Log(asJSON(t, change))
	}
	return reported
}
