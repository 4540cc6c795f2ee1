package explore

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/render"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// candidate is a assignment to try, with how likely it is to matter.
type candidate struct {
	values.Assignment
	score int
}

var (
	// hazardous matches the names behind which the known kinds of fault hide.
	hazardous = regexp.MustCompile(`(?i)host(network|port)|^kind$|^mode$|^architecture$|strategy|antiaffinity|replica|persist|hook|job|backup|migrat|autoscal`)
	toggle    = regexp.MustCompile(`^(enabled?|create|hostNetwork|enable[A-Z].*)$`)
	portName  = regexp.MustCompile(`(?i)^hostPort$`)
	replicas  = regexp.MustCompile(`(?i)^(replicas|replicaCount)$`)
	// existingObject matches the keys that name an object which the user supplies.
	existingObject = regexp.MustCompile(`(?i)existing`)
	// ownName matches a name that the chart gives its own object.
	ownName = regexp.MustCompile(`^(name|.*[a-z]Name)$`)
	// plainText matches what --set reads back as the same string.
	plainText = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	// unsetMarker matches the texts with which a chart compares a value to learn that it is not given.
	unsetMarker = regexp.MustCompile(`^(?i:true|false|null|nil|none|invalid)$`)
)

// proposals collects the candidates that a render suggests.
type proposals struct {
	prepared *render.Prepared
	// known holds the assignments that have been proposed before, by any render.
	known     map[values.Assignment]bool
	subcharts []render.Subchart
	found     []candidate
	// samples give the empty maps and lists of a known form something to print.
	samples []values.Assignment
}

func (p *proposals) add(key model.Path, value string, guessed bool, score int) {
	assignment := values.Assignment{Key: key.Key(), Value: value, Guessed: guessed}
	if p.known[assignment] || existingObject.MatchString(assignment.Key) || isKubernetesField(key) {
		return
	}
	p.known[assignment] = true
	for i, name := range key {
		if hazardous.MatchString(name) && i >= len(key)-2 {
			score += 4
		}
	}
	// A subchart's own maintainers answer for its toggles first.
	if slices.ContainsFunc(p.subcharts, func(s render.Subchart) bool { return len(key) > len(s.Prefix)+1 && key[0] == s.Prefix[0] }) {
		score -= 3
	}
	p.found = append(p.found, candidate{assignment, score})
}

// isKubernetesField reports whether a key goes into a security context as it is, so that the user answers for it.
func isKubernetesField(key model.Path) bool {
	last := len(key) - 1
	return last > 0 && key[last] != "enabled" && strings.HasSuffix(strings.ToLower(key[last-1]), "securitycontext")
}

func (p *proposals) fromOutput(output *emulator.Output) {
	for _, hint := range output.Hints {
		if len(hint.Path) == 0 {
			continue
		}
		value, _ := hint.Path.Lookup(p.prepared.Values)
		name := hint.Path[len(hint.Path)-1]
		text, isText := value.(string)
		switch on, isBool := value.(bool); {
		case hint.Kind == emulator.Compared && (isText || value == nil) && !strings.EqualFold(text, hint.Text):
			if plainText.MatchString(hint.Text) && !unsetMarker.MatchString(hint.Text) {
				p.add(hint.Path, hint.Text, false, 2)
			}
		case hint.Kind != emulator.Tested:
		case isBool && !on:
			// Switching a thing on reaches new text, and switching it off seldom does.
			p.add(hint.Path, "true", false, 3)
		case isBool:
			p.add(hint.Path, "false", false, 1)
		case value == nil && toggle.MatchString(name):
			p.add(hint.Path, "true", false, 1)
		case (value == nil || value == "") && ownName.MatchString(name):
			p.add(hint.Path, render.Placeholder(hint.Path), true, -2)
		}
	}
	output.Reads(p.fromRead)
}

func (p *proposals) fromRead(read emulator.Read) {
	if len(read.Path) == 0 {
		return
	}
	value, _ := read.Path.Lookup(p.prepared.Values)
	name := read.Path[len(read.Path)-1]
	switch on, isBool := value.(bool); {
	case isBool:
		p.add(read.Path, strconv.FormatBool(!on), false, -1)
	case (value == nil || value == "" || value == 0.0) && portName.MatchString(name):
		p.add(read.Path, render.Placeholder(read.Path), true, 2)
	case value == 1.0 && replicas.MatchString(name):
		p.add(read.Path, "2", false, 0)
	case value == "ClusterIP":
		p.add(read.Path, "NodePort", false, -1)
	default:
		p.fill(read, value)
	}
}

var stringMap = regexp.MustCompile(`(?i)(annotations|labels|^nodeSelector)$`)

func (p *proposals) fill(read emulator.Read, value any) {
	entries, isMap := value.(map[string]any)
	items, isList := value.([]any)
	var sample values.Assignment
	switch name := read.Path[len(read.Path)-1]; {
	case len(entries)+len(items) > 0:
		return
	case isMap && stringMap.MatchString(name):
		sample = values.Assignment{Key: read.Key + ".example", Value: "text"}
	case isMap && name == "resources":
		sample = values.Assignment{Key: read.Key + ".limits.memory", Value: "64Gi"}
	case isList && name == "tolerations":
		sample = values.Assignment{Key: read.Key + "[0].operator", Value: "Exists"}
	default:
		return
	}
	if !p.known[sample] {
		p.known[sample] = true
		p.samples = append(p.samples, sample)
	}
}

// fromChart adds what no template shows: the switches of subcharts, and the enums of schemas.
func (p *proposals) fromChart() {
	for _, subchart := range p.subcharts {
		for _, key := range subchart.Switches {
			if value, _ := key.Lookup(p.prepared.Values); !subchart.Library && (value == nil || value == subchart.Enabled) {
				p.add(key, strconv.FormatBool(!subchart.Enabled), false, 2)
			}
		}
	}
	for _, choice := range p.prepared.Choices() {
		current, _ := choice.Path.Lookup(p.prepared.Values)
		for _, value := range choice.Values {
			if value != current && plainText.MatchString(value) && !unsetMarker.MatchString(value) {
				p.add(choice.Path, value, false, -1)
			}
		}
	}
}
