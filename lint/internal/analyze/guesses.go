package analyze

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// What a program does with its variables cannot be read from a script. These go by what is usual.
var (
	// jobListVariable matches a variable in which an entrypoint takes the Jobs to wait for.
	jobListVariable  = lazy.Regexp(`(?i)(WAIT|DEPEND).*JOB`)
	databaseVariable = lazy.Regexp(`(?i)(^|_)(DB|PG)|DATABASE|DATASOURCE|SQL|POSTGRES|MARIA|MONGO`)
	awaitsSchema     = lazy.Regexp(`(?i)(wait|check)[-_ a-z]{0,20}(migrat|schema)|migrate --check`)
	makesSchema      = lazy.Regexp(`(?i)migrat|schema|db[-_ ](upgrade|init|setup)`)
)

// guessedNeed returns a need with a State if a container that must exit runs a program which probably wants something
// that comes too late.
func (a *analyzer) guessedNeed(item *timeline.Item, w waitingContainer) facts.Need {
	if item.ReadyBy == 0 || !w.mustExit || len(w.process.Programs) == 0 && len(w.process.Command)+len(w.process.Args) > 0 {
		return facts.Need{}
	}
	for _, versions := range a.listedJobs(item, w) {
		if need := missed(item, versions); need.State != "" {
			need.Inferred = "waits for it"
			return need
		}
	}
	if services := item.Run.OfKind("Service"); len(services) > 0 && services[len(services)-1].AppliedAt > item.ReadyBy {
		for _, connection := range givenAddresses(item, w) {
			if need := a.connectionNeed(item, connection); need.State != "" {
				return need
			}
		}
	}
	if job := a.awaitedMigration(item, w); job != nil {
		return facts.Need{Kind: job.Kind, Name: job.Name, State: needLate, Provider: refs(job), Inferred: "waits for the migrations that it runs"}
	}
	return facts.Need{}
}

// listedJobs returns the versions of each Job that a container's variables tell it to wait for.
func (a *analyzer) listedJobs(item *timeline.Item, w waitingContainer) (jobs [][]*timeline.Item) {
	for _, variable := range item.Get(w.Path...).Get("env").Items() {
		if name := variable.Get("name").Text(); strings.Contains(name, "JOB") && jobListVariable().MatchString(name) {
			for job := range strings.SplitSeq(w.process.Env[name], ",") {
				jobs = append(jobs, a.Versions(timeline.BuiltInKey("Job", item.Namespace, strings.TrimSpace(job))))
			}
		}
	}
	return jobs
}

// givenAddresses returns the addresses in a container's variables, other than those that its script itself connects to.
// Variables from a ConfigMap or a Secret are likely shared with the application, and so are a migration's, of which only
// the database counts.
func givenAddresses(item *timeline.Item, w waitingContainer) (given []script.Connection) {
	written := map[string]bool{}
	for _, variable := range item.Get(w.Path...).Get("env").Items() {
		written[variable.Get("name").Text()] = variable.Get("value").Set()
	}
	isMigration := sync.OnceValue(func() bool { return migrates(item) })
	counts := func(name string) bool {
		if isMigration() {
			return databaseVariable().MatchString(name)
		}
		return written[name]
	}
	for _, name := range slices.Sorted(maps.Keys(w.process.Env)) {
		if name == "HOSTNAME" || !script.NamesAddress(name) || !counts(name) {
			continue
		}
		for _, connection := range script.ConnectionsIn(w.process.Env[name]) {
			if !slices.ContainsFunc(w.process.Calls, func(call *script.Call) bool {
				return slices.ContainsFunc(call.Connections, func(own script.Connection) bool { return own.Host == connection.Host })
			}) {
				connection.Guessed = true
				given = append(given, connection)
			}
		}
	}
	return given
}

func migrates(job *timeline.Item) bool {
	return job.Workload.RunsToCompletion && slices.ContainsFunc(job.Workload.Scripts, func(s manifest.Script) bool { return makesSchema().MatchString(s.Command) })
}

// awaitedMigration returns the Job that runs the migrations for which an init container waits, unless something runs
// them in time.
func (a *analyzer) awaitedMigration(item *timeline.Item, w waitingContainer) (late *timeline.Item) {
	if !w.Init || !slices.ContainsFunc(item.Run.OfKind("Job"), func(job *timeline.Item) bool { return job.AppliedAt > item.ReadyBy }) ||
		!awaitsSchema().MatchString(w.Image+" "+strings.Join(w.process.Programs, "\n")) {
		return nil
	}
	for _, job := range a.OfKind("Job") {
		if job.Run.SameRelease(item.Run) && migrates(job) {
			if job.AppliedAt < item.ReadyBy {
				return nil
			}
			late = cmp.Or(late, job)
		}
	}
	return late
}
