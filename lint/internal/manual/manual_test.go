package manual

import (
	"fmt"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/outline"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
	"sigs.k8s.io/yaml"
)

func outlineOf(template string) *outline.Outline {
	library := emulator.NewLibrary(model.Limits{}.WithDefaults(), false)
	return outline.Read(library, outline.Chart{Templates: []emulator.Template{{Name: "templates/a.yaml", Path: "a.yaml", Text: template}}})
}

func manualOf(t *testing.T, template string, source Source) (*Manual, *outline.Key) {
	t.Helper()
	testfiles.Must(t, yaml.Unmarshal([]byte(source.ValuesText), &source.Values))
	top := outlineOf(template).Values
	return Read(top, []Source{source}), top
}

func TestExamplesInComments(t *testing.T) {
	for about, test := range map[string]struct{ text, want string }{
		"a list beneath its key":    {"web:\n  hosts: []\n  # - a.example\n  # - b.example\n", "[a.example b.example]"},
		"a map beneath its key":     {"web:\n  hosts: {}\n    # a: one\n    # b: two\n", "map[a:one b:two]"},
		"the key again, above it":   {"web:\n  ## Example:\n  ## hosts:\n  ##   - a.example\n  hosts: []\n", "[a.example]"},
		"a key that has no default": {"web:\n  port: 80\n  # hosts: [a.example]\n", "[a.example]"},
		"with Windows line ends":    {"web:\r\n  hosts: []\r\n  # - a.example\r\n", "[a.example]"},
		"a list of sentences":       {"web:\n  hosts: []\n  # - ask the team for these\n", "<nil>"},
		"a remark":                  {"web:\n  hosts: []\n  # Note: see the docs\n", "<nil>"},
	} {
		m, top := manualOf(t, "{{ toYaml .Values.web.hosts }}", Source{ValuesText: test.text})
		if got := fmt.Sprint(m.Of(top.Find(model.Path{"web", "hosts"})).Example); got != test.want {
			t.Errorf("%s: the example is %s, want %s", about, got, test.want)
		}
	}
}

func TestWhatAChartOffers(t *testing.T) {
	m, top := manualOf(t, "{{ .Values.set }}{{ .Values.listed }}{{ .Values.hidden }}{{ .Values.free.any }}", Source{
		ValuesText: "set: 1\nfree: {}", Readme: "| Key | Type | Default |\n|---|---|---|\n| `listed` | list | `[]` |\n",
	})
	for key, want := range map[string]bool{"set": true, "listed": true, "free.any": true, "hidden": false} {
		if got := m.Offers(top.Find(model.ParseKey(key))); got != want {
			t.Errorf("%s is offered: %v, want %v", key, got, want)
		}
	}
	testfiles.Equal(t, List, m.Of(top.Children["listed"]).Shape)
}
