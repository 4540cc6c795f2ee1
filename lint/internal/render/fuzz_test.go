package render

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// unsteady matches what is random, reads the clock or the machine, prints Go's name for a type or Helm's own objects, or can take Helm's engine without limit.
var unsteady = regexp.MustCompile(`rand|uuid|now|[aA]go|[dD]ate|gen[A-Z]|shuffle|keys|values|crypt|htpasswd|derive|getHost|%.{0,6}[pT#]|type|Capabilities[^.]|\$[^\w.]|\d{4}|\de\d|[sS]et|merge|template|include|tpl|block`)

func FuzzTheEmulatorPrintsWhatHelmDoes(f *testing.F) {
	actions, err := os.ReadFile("testdata/actions.txt")
	if err != nil {
		f.Fatal(err)
	}
	for action := range strings.Lines(string(actions)) {
		f.Add(action)
	}
	f.Fuzz(func(t *testing.T, template string) {
		chart := files{"values.yaml": "text: t\nnumber: 3\nnothing: null\nlist: [a, b]\nmap: {b: 2, a: 1}\n", "templates/a.yaml": template}.load(t)
		helm := currentHelms[0]
		prepared := prepare(t, chart, helm, "")
		emulated, err := prepared.Render(requestFor(helm), Emulate)
		if err != nil || len(emulated.Faults) > 0 || unsteady.MatchString(template) {
			return
		}
		// A pointer is printed as its address, and the capabilities as a whole have another layout in each Helm.
		if !slices.ContainsFunc(emulated.Files, func(file File) bool {
			return strings.Contains(file.Text, "0x") || strings.Contains(file.Text, "k8s.io/")
		}) {
			compareWithHelm(t, chart, "", template)
		}
	})
}

func FuzzAnyCommentInValuesIsRead(f *testing.F) {
	f.Add("list: []\n# - name: a\n#   port: 80\nmap: {}\n  # key: value\n## -- (string) The text.\n# text: |\n#   a\ntext:\n")
	f.Add("map:\n  # inner:\n  #   - a\n  a: 1 # or 2\n# @param list [array] Items\nlist: [] # [a, b]\n")
	f.Fuzz(func(t *testing.T, text string) {
		stored := files{"values.yaml": text, "templates/a.yaml": "{{ toYaml .Values.list }}{{ .Values.map.inner }}{{ range .Values.map }}{{ .a }}{{ end }}{{ .Values.text }}"}.stored()
		if chart, fault := Load(stored, model.Limits{}.WithDefaults(), false); fault == nil && chart.Manual() == nil {
			t.Error("the chart has no manual")
		}
	})
}
