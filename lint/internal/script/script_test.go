package script

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"
	"testing"
)

func shell(text string) *Container {
	return &Container{
		Command: []string{"/bin/sh", "-c", text}, Env: map[string]string{"HOST": "db", "ON": "true", "LIST": "cache:1,db:2"},
		Files: map[string]string{"/s/wait.sh": "#!/bin/bash\nuntil nc -z $1 5432; do sleep 1; done", "/s/lib": "up() { nc -z db 1; }", "/s/a.py": "nc db 1"},
	}
}

// needsDatabase reports whether a container can succeed, but not while the host db is down.
func needsDatabase(c *Container) bool {
	return c.Run(nil).MaySucceed && !c.Run(func(call *Call) Status {
		if slices.ContainsFunc(call.Connections, func(to Connection) bool { return to.Host == "db" }) {
			return Fails
		}
		return Undecided
	}).MaySucceed
}

func TestScriptsThatNeedAHost(t *testing.T) {
	for _, text := range []string{
		"until nc -z db 5432; do sleep 1; done; echo up",
		"while ! nc -zw3 $HOST 5432 >/dev/null 2>&1; do sleep 1; done",
		"until nc -z $(HOST) 5432; do :; done",
		"while true; do if pg_isready -h db; then break; fi; sleep 1; done",
		"while :; do curl -sf http://db/health && exit 0; sleep 1; done",
		"ready=0; while [ $ready -eq 0 ]; do nc -z db 1 && ready=1; done",
		`until [ "$(curl -s -o /dev/null -w '%{http_code}' db:80)" = 200 ]; do sleep 1; done`,
		"until redis-cli -h db ping | grep -q PONG; do sleep 1; done",
		"n=0; until nc -z db 1; do n=$((n+1)); [ $n -gt 9 ] && exit 1; done",
		"for i in $(seq 30); do nc -z db 1 && exit 0; sleep 1; done; exit 1",
		"up() { local h=$1; until nc -z $h $2; do :; done; }; up cache 1; up db 2; echo ok",
		"for h in cache db; do until nslookup $h; do :; done; done",
		"set -euo pipefail; psql -h db -c 'select 1' | tee log; echo done",
		"mysql -hdb -uroot; if [ $? -ne 0 ]; then exit 1; fi; echo done",
		"mysql --host=db; rc=$?; echo done; exit $rc",
		"die() { echo $1; exit 1; }; wget -qO- db || die down; echo done",
		"timeout 60 bash -c 'until echo > /dev/tcp/db/5432; do sleep 1; done'",
		`if [ "$ON" = true ]; then until nc db 1; do :; done; fi`,
		"/s/wait.sh db && exec server",
		". /s/lib; until up; do :; done",
		"PGHOST=db pg_isready",
		"wait-for-it.sh db:5432 -- server",
		"migrate -database postgres://u:p@db/app up",
	} {
		if !needsDatabase(shell(text)) {
			t.Errorf("does not need it: %s", text)
		}
	}
}

func TestScriptsThatDoNotNeedAHost(t *testing.T) {
	for _, text := range []string{
		"# until nc -z db 5432; do sleep 1; done\nwork",
		"echo 'until nc -z db 5432; do sleep 1; done'",
		"echo see http://db",
		"cat <<EOF\nuntil nc -z db 1; do :; done\nEOF",
		"up() { until nc -z db 1; do :; done; }; work",
		"nc -z db 1; work",
		"set -e; curl db || true",
		"set -e; curl db && echo up; work",
		"set -e; curl db | tee log",
		"set -e; set +e; curl db; work",
		"n=0; until nc -z db 1 || [ $n -ge 3 ]; do n=$((n+1)); done",
		"n=0; while ! nc -z db 1; do ((n++)); if [[ $n -gt 3 ]]; then break; fi; done",
		"n=0; while ! nc -z db 1; do let n=n+1; test $n = 3 && break; done",
		"while nc -z db 1; do sleep 1; done",
		`if [ "$ON" = false ]; then until nc db 1; do :; done; fi`,
		`[ "${HOSTNAME##*-}" = 0 ] && exit 0; until nc db 1; do :; done`,
		"until nc -z $OTHER 1; do :; done",
		"until pg_isready -h other -U db -d db; do :; done",
		"curl -H 'Host: db' -o db http://other/db",
		"until nc -z db 1; do :; done &",
		"trap 'exit 0' EXIT; nc -z db 1",
		"/s/a.py",
		"server --public-url=http://db",
		"until nc db 1; do (",
		"f() { f; }; f; nc db 1",
	} {
		if needsDatabase(shell(text)) {
			t.Errorf("needs it: %s", text)
		}
	}
}

func TestTheEntrypointIsGuessedFromTheArguments(t *testing.T) {
	for _, c := range []Container{
		{Image: "busybox", Args: []string{"sh", "-c", "nc db 1"}},
		{Image: "busybox", Args: []string{"-c", "nc db 1"}},
		{Image: "curl", Args: []string{"-s", "http://db"}},
		{Image: "wait4x", Args: []string{"tcp", "db:1"}},
		{Command: []string{"bash", "-euo", "pipefail", "-c", "nc $1 1; work", "name", "db"}},
	} {
		if !needsDatabase(&c) {
			t.Errorf("does not need it: %v", c)
		}
	}
}

func TestEndlessScripts(t *testing.T) {
	for text, want := range map[string]bool{
		"work; sleep infinity": true, "set -e; work; tail -f /dev/null": true, "while true; do work; sleep 5; done": true,
		"while true; do work && break; done": false, "work || sleep infinity": false, "exit 1": false, "timeout 5 sleep inf; work": false,
		"echo sleep infinity": false, "sleep infinity & work": false,
	} {
		if got := shell(text).Run(nil).Endless; got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestRequests(t *testing.T) {
	for text, want := range map[string]string{
		"kubectl -n web delete pvc a b --wait=false":                                              "delete pvc web/a; delete pvc web/b",
		"kubectl label --overwrite ns web a=b c-":                                                 "label ns /web",
		"kubectl rollout status deploy/api -nweb":                                                 "rollout status deploy web/api",
		"kubectl wait --for condition=ready pod -l app=x":                                         "wait pod /app=x",
		"kubectl get secret s || kubectl create secret tls s --cert c --key k":                    "get secret /s; maybe create secret /s",
		"kubectl create secret generic s --dry-run=client -o yaml | kubectl apply -f -":           "apply secret /s",
		"kubectl apply -f - <<EOF\napiVersion: a.b/v1\nkind: Thing\nmetadata: {name: $HOST}\nEOF": "apply thing.a.b /db",
		"cat > /tmp/x <<EOF\nkind: Secret\nmetadata: {name: s}\nEOF\nkubectl create -f /tmp/x":    "create secret /s",
		"kubectl apply -f /crds":                                                                  "apply ? /?",
		"kubectl get pvc -o name | xargs kubectl delete":                                          "get pvc /; maybe delete ? /",
		"kubectl --kubeconfig /k get pods; kubectl version":                                       "",
		"wait_for.sh job-wr setup":                                                                "wait job /setup",
	} {
		var got []string
		for _, call := range shell(text).Run(nil).Calls {
			for _, r := range call.Requests {
				got = append(got, fmt.Sprintf("%s%s %s %s/%s", map[bool]string{false: "maybe "}[call.Certain], r.Command, r.Resource, r.Namespace, r.Name+r.Selector))
			}
		}
		if got := strings.ReplaceAll(strings.Join(got, "; "), Unknown, "?"); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnEmptyListEndsOnlySomeWaits(t *testing.T) {
	for text, ends := range map[string]bool{
		`while [ -n "$(kubectl get pod -l a=b -o name)" ]; do sleep 1; done`:                   true,
		`until [ "$(kubectl get pod -l a=b | wc -l)" -gt 0 ]; do sleep 1; done`:                false,
		`while [[ $(kubectl get pod -l a=b -o jsonpath={..phase}) != *Running* ]]; do :; done`: false,
	} {
		if got := shell(text).Run(func(*Call) Status { return FindsNothing }).MaySucceed; got != ends {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestHostsInAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"pg://u:p@db:5432/app?x=a@b": "db:5432", "jdbc:mysql://db/app": "db:0", "u:p@tcp(db:3306)/app": "db:3306",
		"user=app host=db dbname=app": "db:0", "a:1,b:2": "a:1 b:2", "http://127.0.0.1:80": "", "/var/run/socket": "",
	} {
		var got []string
		for _, to := range ConnectionsIn(address) {
			got = append(got, fmt.Sprint(to.Host, ":", to.Port))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", address, got, want)
		}
	}
}

// Knowing how a call turns out can only take paths away.
func FuzzKnowledgeAddsNoPath(f *testing.F) {
	for _, seed := range []string{"until nc db 1; do :; done", "x=a; while :; do x=$x$x; done", "echo {1..999999999}", "f() { f; f; }; f", "set -e; curl a | grep b; exit"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := shell(text)
		if open := c.Run(nil); !open.MaySucceed && c.Run(func(*Call) Status { return Succeeds }).MaySucceed {
			t.Error("it succeeds only once its calls are known to")
		}
	})
}

func TestADigestCoversWhatAScriptCanUse(t *testing.T) {
	seed := maphash.MakeSeed()
	for _, c := range []struct {
		script, variable string
		matters          bool
	}{
		{"nc $HOST 80", "HOST", true}, {"nc $HOST 80", "LEVEL", false}, {"psql", "PGHOST", true},
		{`eval "$RUN"`, "HOST", true}, {"sh /s/run.sh", "HOST", true},
	} {
		digest := func(value string) uint64 {
			env := map[string]string{"RUN": "nc $HOST 80", c.variable: value}
			return (&Container{Command: []string{"sh", "-c", c.script}, Env: env, Files: map[string]string{"/s/run.sh": "nc $HOST 80"}}).Digest(seed)
		}
		if differs := digest("a") != digest("b"); differs != c.matters {
			t.Errorf("%s: %s matters: %v", c.script, c.variable, differs)
		}
	}
}
