package yamlpos

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestDocumentsErrors(t *testing.T) {
	var wide strings.Builder
	for i := range 20_001 {
		fmt.Fprintf(&wide, "k%d:\n", i)
	}
	for text, want := range map[string]string{
		"a:\n  b: 1\n\tc: 2\n": "f:3: YAML is indented with spaces",
		"a: 1\nb: c: d\n":      "f:2: mapping values",
		"a:\u00a01\nb: 2\n":    "f:1: a no-break space",
		"```yaml\na: 1\n```\n": "f:1: a Markdown fence",
		"a: 1\nb: \xe9\n":      "f:2: not UTF-8 text",
		"a\x00:\x00 \x001\x00": "f:1: not UTF-8 text",
		"a: *nowhere\n":        "unknown anchor",
		wide.String():          "too many keys",
	} {
		_, err := Documents("f", []byte(text))
		testfiles.WantError(t, err, want)
	}
}
