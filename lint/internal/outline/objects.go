package outline

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// fieldsOfObjects lists what Helm puts into a chart's dot, and into its objects. A misspelt field of one that is a map
// prints nothing, and that of another stops the render.
var fieldsOfObjects = map[string][]string{
	"":                          {"Capabilities", "Chart", "Files", "Release", "Subcharts", "Template", "Values"},
	".Release":                  {"IsInstall", "IsUpgrade", "Name", "Namespace", "Revision", "Service"},
	".Template":                 {"BasePath", "Name"},
	".Capabilities":             {"APIVersions", "HelmVersion", "KubeVersion"},
	".Capabilities.KubeVersion": {"GitVersion", "Major", "Minor", "String", "Version"},
	".Chart": {
		"APIVersion", "Annotations", "AppVersion", "Condition", "Dependencies", "Deprecated", "Description", "Home", "Icon", "IsRoot",
		"Keywords", "KubeVersion", "Maintainers", "Name", "Sources", "Tags", "Type", "Version",
	},
}

// FieldsOf lists the fields of one of Helm's objects, such as ".Release", or of the dot for "".
func FieldsOf(object string) []string { return fieldsOfObjects[object] }

// checkObjectField finds a name that is nearly one of Helm's own objects, or one of their fields.
func (r *reader) checkObjectField(from value, name string, node parse.Node) {
	if len(from) != 1 || from[0].context == nil && from[0].builtIn == "" || from[0].context != nil && len(from[0].context.added.field(name, 0)) > 0 {
		return
	}
	known := fieldsOfObjects[from[0].builtIn]
	if slices.Contains(known, name) {
		return
	}
	// A helper may well look for an argument such as .values, and take the chart's dot without it.
	if meant := model.Nearest(name, known); meant != "" && (from[0].context == nil || r.caller.template == nil || !strings.EqualFold(meant, name)) {
		r.addMistake(Mistake{Kind: MisspeltObject, Site: r.site(node), Text: from[0].builtIn + "." + name, Meant: from[0].builtIn + "." + meant})
	}
}
