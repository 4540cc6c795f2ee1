package apiserver

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// nameRule is one of Kubernetes' rules for names, with the edit that satisfies it.
type nameRule struct {
	check   func(string) []string
	longest int
	fix     string
}

const (
	fixLabel     = "Use only letters, digits, -, _ and dots, with a letter or a digit at each end."
	fixDNSLabel  = "Use only lower-case letters, digits and -, with a letter or a digit at each end."
	fixSubdomain = "Use only lower-case letters, digits, - and dots, with a letter or a digit at each end and beside each dot."
)

var nameRules = []nameRule{
	{validation.IsDNS1123Subdomain, validation.DNS1123SubdomainMaxLength, fixSubdomain},
	{validation.IsDNS1123Label, validation.DNS1123LabelMaxLength, fixDNSLabel},
	{validation.IsDNS1035Label, validation.DNS1035LabelMaxLength, fixDNSLabel + " Begin the name with a letter."},
	{content.IsLabelValue, content.LabelValueMaxLength, fixLabel},
	{content.IsLabelKey, content.LabelValueMaxLength, fixLabel + " A domain and one / may stand before that."},
	{validation.IsWildcardDNS1123Subdomain, validation.DNS1123SubdomainMaxLength, fixSubdomain},
	{validation.IsConfigMapKey, validation.DNS1123SubdomainMaxLength, "Use only letters, digits, -, _ and dots in the key. To mount it under a path, use the volume's items."},
	{validation.IsValidPortName, len("fifteen-letters"), "Use only lower-case letters, digits and single hyphens, with at least one letter."},
	{content.IsPathSegmentName, validation.DNS1123SubdomainMaxLength, "Leave / and % out of the name."},
}

// relaxedServiceNames is the minor version of Kubernetes from which a Service's name may begin with a digit.
const relaxedServiceNames = 36

// refineName reports whether the error is a broken rule for names, which it tells by trying each rule on the value.
func refineName(v *Violation, e serverError) bool {
	if e.Type != field.ErrorTypeInvalid || !e.isText || e.value == "" {
		return false
	}
	at := slices.IndexFunc(nameRules, func(rule nameRule) bool { return slices.Contains(rule.check(e.value), e.Detail) })
	isOwnName := e.at.Path.Field() == "metadata.name"
	if at < 0 && !isOwnName {
		return false
	}
	v.Reason = InvalidName
	_, notNumber := strconv.Atoi(e.value)
	switch o := e.object; {
	case at < 0 && o.Is("CustomResourceDefinition"):
		v.Fix = fmt.Sprintf("Name the definition %s.%s.", o.Get("spec", "names", "plural").Text(), o.Get("spec", "group").Text())
	case at < 0 && !o.Is("CronJob"):
		v.Fix = "Edit the name so that it keeps to the rule that the message quotes."
	case at < 0, len(e.value) > nameRules[at].longest:
		v.Detail += fmt.Sprintf(", and has %d", len(e.value))
	case e.isAt("host", "hosts", "externalName"):
		v.Fix = "Give a host's name alone, in lower case, with no scheme, port or path."
	case e.isAt("port", "targetPort") && notNumber == nil:
		v.Fix = "Write the number without quotes: a string is taken for a port's name."
	case e.isAt("storageClassName") && e.value == "-":
		v.Fix = `For no class, render storageClassName: "". A "-" means that only in charts whose templates translate it.`
	case nameRules[at].fix == fixLabel && strings.Contains(e.value, "+"):
		v.Fix = "A label cannot hold the + of a version: pass it through `replace \"+\" \"_\"`."
	default:
		v.Fix = nameRules[at].fix
	}
	if isOwnName && e.object.Is("Service") && len(validation.IsDNS1123Label(e.value)) == 0 {
		v.UntilMinor = relaxedServiceNames
	}
	return true
}
