package lint

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestALevelThatLowersARuleRaisesNoFinding(t *testing.T) {
	t.Parallel()
	onlyInCI := testfiles.Files{"c/values.yaml": "name: good", "c/ci/a-values.yaml": "name: Bad", "c/templates/a.yaml": fmt.Sprintf(configMap, "{{ .Values.name }}", "b")}
	// The rule's gravest findings are errors, and this one is a note.
	repeatedLabels := testfiles.Files{"c/templates/a.yaml": fmt.Sprintf(configMap, "a\n  labels: {a: b}\n  labels: {a: b}", "b")}
	onePod := testfiles.Files{"c/templates/a.yaml": proxy + "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: proxy}}}]}}\n"}
	for name, c := range map[string]struct {
		files       testfiles.Files
		rule, level string
		want        Severity
	}{
		"an excused finding of a lowered rule": {onlyInCI, "name/invalid", "warning", Note},
		"an excused finding of a kept rule":    {onlyInCI, "name/invalid", "error", Note},
		"a mild finding of a lowered rule":     {onePod, "rollout/anti-affinity", "warning", Note},
		"a mild finding of a raised rule":      {repeatedLabels, "api/repeated-key", "error", Error},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testfiles.Make(t, c.files)
			testfiles.Write(t, testfiles.Files{"c/Chart.yaml": chartFile, ".chartguard.yaml": fmt.Sprintf("rules: {%s: %s}", c.rule, c.level)})
			want(t, only(t, runQuickly(t, Request{}), c.rule).Severity, string(c.want))
		})
	}
}
