package compare

import (
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// headings has one for each effect that a reviewer must know of first.
var headings = map[model.Effect]string{model.Deleted: "Deleted", model.Immutable: "Cannot be changed in place", model.Replaced: "Replaced", model.Restarted: "Restarted"}

// lead lists what the declared values delete, replace or restart.
func lead(c *model.Comparison) string {
	var out strings.Builder
	for _, effect := range model.Effects {
		heading := headings[effect]
		if heading == "" {
			continue
		}
		heading += ":\n"
		for _, release := range c.Releases {
			for _, o := range release.Objects {
				if o.Effect == effect && !release.Latent {
					out.WriteString(heading)
					heading = ""
					fmt.Fprintf(&out, "  %s %s of %s%s\n", o.Kind, oneLine(o.Name), oneLine(release.Title), afterComma(o.Cause))
				}
			}
		}
	}
	return out.String()
}

func afterComma(text string) string { return strings.TrimSuffix(", "+text, ", ") }

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

// Text writes a comparison for people. It is empty if all was compared, and nothing changes.
func Text(c *model.Comparison) []byte {
	var out strings.Builder
	out.WriteString(lead(c))
	routine := 0
	for _, release := range c.Releases {
		heading := "## " + oneLine(release.Title)
		if !release.Latent && release.FromVersion != "" && release.ToVersion != "" && release.FromVersion != release.ToVersion {
			heading += oneLine(fmt.Sprintf(": %s %s to %s", release.Chart, release.FromVersion, release.ToVersion))
		}
		heading += "\n"
		for _, o := range release.Objects {
			if routine += o.RoutineLines; o.Diff != "" {
				fmt.Fprintf(&out, "%s# %s %s %s\n%s", heading, oneLine(o.Kind), oneLine(o.Name), oneLine(o.Description), o.Diff)
				heading = ""
			}
		}
	}
	if routine > 0 {
		fmt.Fprintf(&out, "%d changed lines only carry a chart's version or a checksum; --all shows them.\n", routine)
	}
	if len(c.NotCompared) > 0 {
		out.WriteString("Not compared:\n")
	}
	for _, skipped := range c.NotCompared {
		out.WriteString("  " + oneLine(strings.TrimPrefix(skipped.Chart+": "+skipped.Reason, ": ")) + "\n")
	}
	return []byte(out.String())
}
