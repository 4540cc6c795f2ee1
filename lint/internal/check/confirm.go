package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/emulator"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/values"
)

// confirm excuses a finding that a graver one supersedes, or that Helm's engine does not show. The engine repeats the
// files that show a finding, and all others only if it disagrees on those or the render fails.
func (s *session) confirm(m *merged) error {
	if triage.Drops(m.excuse) {
		return nil
	}
	staysNote := s.StaysNote(m.Finding)
	if staysNote && s.found.supersedes(m) {
		m.excuse = model.Superseded
	} else if staysNote && !s.job.Stack && len(s.job.ValueSets) == 0 && isOnlyInTestValuesOrThirdParty(m) {
		m.excuse = model.NotTheCharts
	} else if m.Traits.IsAboutIdleObject && !m.latent && (s.job.Stack || len(s.job.ValueSets) == 0) {
		m.excuse = model.Leftover
	} else if m.excuse == "" && s.echoesTestValue(m) {
		m.excuse = model.TestValues
	}
	if hasEffect, err := s.falseHasEffect(m); err != nil {
		return err
	} else if hasEffect {
		m.excuse = model.HasEffect
	}
	if triage.Drops(m.excuse) || s.job.Revision != nil {
		return nil
	}
	if m.partial != nil && !m.partial.Failed() {
		if result, _, err := s.Confirm(m.partial, m.Finding); err != nil || result == m.partial {
			return err
		}
	}
	result, confirmed, err := s.Confirm(m.result, m.Finding)
	if confirmed != nil {
		m.result, m.Finding = result, *confirmed
	} else {
		m.excuse = model.NotConfirmed
	}
	return err
}

// isOnlyInTestValuesOrThirdParty reports whether only a chart's test values have a finding about an object, or a third party writes that.
func isOnlyInTestValuesOrThirdParty(m *merged) bool {
	chart := m.result.Steps[m.Step].Source.Loaded.Chart
	return m.Item != nil && chart != nil && (chart.IsForeignFile(m.Item.File.Path) || m.result.Case.Installed == 0 && model.AreTestSets(m.valueSets))
}

// echoesTestValue reports whether only a chart's test values have a finding, and they give the faulty field its content.
func (s *session) echoesTestValue(m *merged) bool {
	if m.Item == nil || m.result.Case.Installed > 0 || !model.AreTestSets(m.valueSets) {
		return false
	}
	rendered, field := m.result.Steps[m.Item.RenderedAt].Rendered, m.Item.Get(m.FieldPath()...)
	keys, _ := s.Locator.KeysBehind(rendered, m.Item, m.FieldPath())
	return slices.ContainsFunc(keys, func(key model.Path) bool {
		given, _ := key.Lookup(rendered.Prepared.Given)
		return model.AnyScalar(given, nil, func(_ []string, scalar any) bool {
			text, _ := scalar.(string)
			return text != "" && model.AnyScalar(field.Value, nil, func(_ []string, held any) bool { return strings.HasSuffix(fmt.Sprint(held), text) })
		})
	})
}

// falseHasEffect reports whether the files that replace a finding's false render otherwise with true in its place.
func (s *session) falseHasEffect(m *merged) (bool, error) {
	key, step := model.ParseKey(m.Value), m.result.Steps[m.Step]
	if !m.Traits.IsAboutLostFalse || len(m.result.Case.Releases) > 1 || slices.ContainsFunc(key, model.IsIndex) {
		return false, nil
	}
	c := m.result.Case.Clone()
	c.FollowUp, c.Last().Assignments = false, append(slices.Clip(c.Last().Assignments), values.Assignment{Path: key, Value: true})
	other, err := s.FirstStep(c, m.result.Helm)
	if err != nil || len(other.Faults) > 0 {
		return false, err
	}
	return !slices.ContainsFunc(step.Rendered.Outputs, func(own *emulator.Output) bool {
		return slices.ContainsFunc(own.Hints, func(hint emulator.Hint) bool { return hint.Kind == emulator.Swallowed && hint.Key == m.Value }) &&
			slices.ContainsFunc(other.Rendered.Outputs, func(output *emulator.Output) bool {
				return output.Name == own.Name && strings.TrimSpace(own.Text) != "" && withoutSums(output.Text) == withoutSums(own.Text)
			})
	}), nil
}

var checksum = lazy.Regexp(`[0-9a-f]{64}`)

func withoutSums(text string) string { return checksum().ReplaceAllString(text, "") }
