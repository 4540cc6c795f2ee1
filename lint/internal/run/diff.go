package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/target"
)

// Diff returns what changes in the manifests since the request's revision. With an error, it holds what was completed.
func Diff(ctx context.Context, request target.Request, options Options) (text []byte, err error) {
	if request.ChangedSince == "" {
		return nil, errors.New("a diff needs a revision to compare with")
	}
	selector, err := newSelector(ctx, request, model.TaskDiff, options.Worker)
	if err != nil {
		return nil, err
	}
	targets, err := selectTargets(ctx, selector, options.Fetch, options, func() ([]target.Target, error) { return selector.Targets(ctx) })
	if err != nil {
		return nil, err
	}
	gaps := gapsAmong(selector.PassedOver)
	if selector.LacksBase {
		// What is running would be shown as created.
		return nil, incompleteError(gaps)
	}
	results := performAll(ctx, targets, options)
	var problems []error
	for i, result := range results {
		if text = append(text, result.Output...); result.Failure != "" {
			problems = append(problems, jobFailure(targets[i].Job, result))
		} else if result.Refusal != "" {
			problems = append(problems, fmt.Errorf("%w: %s", ErrRefused, result.Refusal))
		}
		for _, flaw := range targets[i].Job.Flaws {
			if flaw.Kind == model.FaultDeclaration {
				gaps = append(gaps, fmt.Sprintf("%s: %s: %s", flaw.At.File, flaw.Subject, flaw.Cause))
			}
		}
		if !targets[i].IsUnaffected {
			gaps = slices.Concat(gaps, gapsAmong(targets[i].Skipped), gapsAmong(result.Skipped))
		}
		for _, release := range targets[i].Releases {
			if release.Changed && release.Index < 0 {
				gaps = append(gaps, fmt.Sprintf("the changed release %q was not compared%s", release.Name, reasonOf(release)))
			}
		}
	}
	if len(problems) == 0 && len(gaps) > 0 && !options.allowsIncomplete(selector) {
		return text, incompleteError(gaps)
	}
	return text, cmp.Or(ctx.Err(), errors.Join(problems...))
}
