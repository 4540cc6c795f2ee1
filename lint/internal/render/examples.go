package render

import (
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// Example is some values that a chart's authors have used.
type Example struct {
	Values map[string]any
	// IsWhole is set for a file of values, and not for what one unit test sets.
	IsWhole bool
}

// readExamples parses files of values and suites of helm-unittest. It leaves out the tests that expect a failure.
func readExamples(files []model.File, isWhole bool) (examples []Example) {
	for _, file := range files {
		tree, fault := values.Parse(file, false)
		tests, isSuite := tree["tests"].([]any)
		if fault != nil || tree["kind"] != nil && tree["apiVersion"] != nil || tree["sops"] != nil {
			continue
		}
		if !isSuite {
			examples = append(examples, Example{tree, isWhole})
		}
		for _, test := range append(tests, tree) {
			fields, _ := test.(map[string]any)
			set, _ := fields["set"].(map[string]any)
			if isSuite && len(set) > 0 && !strings.Contains(fmt.Sprint(fields["asserts"]), "failedTemplate") {
				examples = append(examples, Example{Values: nested(set)})
			}
		}
	}
	return examples
}

// nested turns keys with dots into maps inside each other, as helm-unittest does.
func nested(set map[string]any) map[string]any {
	tree := map[string]any{}
	for _, key := range model.SortedKeys(set) {
		if !strings.Contains(key, "[") {
			tree = values.Assignment{Path: strings.Split(key, "."), Value: set[key]}.Apply(tree)
		}
	}
	return tree
}
