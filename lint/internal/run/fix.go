package run

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/repair"
	"github.com/chartguard/chartguard/lint/internal/target"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// maxRounds bounds the runs of one fix. Each mends all that does not hide behind another fault.
const maxRounds = 50

// fixer applies repairs to an overlay, so that nothing is written until none is left.
type fixer struct {
	request target.Request
	options Options
	files   workspace.Workspace
	stdin   []byte
	edited  editedFiles
	// refused holds the repairs that have brought a finding in another chart or release than their own.
	refused map[string]bool
}

// editedFiles holds them by the paths that the report has.
type editedFiles map[string]editedFile

type editedFile struct {
	old, now  []byte
	edits     int
	isPrivate bool
}

// fix returns the report of what remains after the repairs or, in a dry run, that of the files as they are.
func fix(ctx context.Context, request target.Request, options Options) (*model.Report, error) {
	f, err := newFixer(request, options)
	if err != nil {
		return nil, err
	}
	first, firstErr := f.lint(ctx, f.edited)
	report, runErr := first, firstErr
	for round := 0; report != nil && ctx.Err() == nil && round < maxRounds; round++ {
		repairs := f.next(report)
		if len(repairs) == 0 {
			break
		}
		if report, runErr = f.apply(ctx, repairs, report, runErr); report == nil {
			return nil, runErr
		}
	}
	if report == nil || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), runErr)
	}
	if options.DryRun {
		first.Fixed = f.edited.describe()
		return first, firstErr
	}
	if err := f.write(); err != nil {
		return nil, err
	}
	if options.UpdateBaseline {
		f.options.UpdateBaseline = true
		if report, runErr = f.lint(ctx, f.edited); report == nil {
			return nil, runErr
		}
	}
	report.Fixed = f.edited.describe()
	return report, runErr
}

func newFixer(request target.Request, options Options) (*fixer, error) {
	if options.Fix != model.FixSafe && options.Fix != model.FixAll {
		return nil, fmt.Errorf("the level of fixing %q is neither safe nor all", options.Fix)
	}
	view, err := workspace.NewView(request.Root, request.Overlay)
	if err != nil {
		return nil, err
	}
	f := &fixer{request: request, options: options, files: workspace.New(view), edited: editedFiles{}, refused: map[string]bool{}}
	f.options.UpdateBaseline, f.options.StoresResults = false, false
	for _, name := range slices.Concat(request.Paths, request.Values.Files) {
		if info, statErr := f.files.Stat(name); name == "-" && request.Stdin != nil && f.stdin == nil {
			f.stdin, err = workspace.ReadAll(model.StdinName, request.Stdin, request.Limits.WithDefaults().ChartSize)
		} else if statErr == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return nil, fmt.Errorf("%s is a pipe, and --fix has to read it more than once; save it to a file", name)
		}
	}
	return f, err
}

func (f *fixer) lint(ctx context.Context, edited editedFiles) (*model.Report, error) {
	request := f.request
	request.RepairsAll = true
	request.Stdin, request.Overlay = bytes.NewReader(f.stdin), maps.Collect(maps.All(request.Overlay))
	for path, file := range edited {
		request.Overlay[path] = file.now
	}
	return lint(ctx, request, f.options)
}

// next returns the repairs of a report that are asked for, as far as they leave each other's lines alone.
func (f *fixer) next(report *model.Report) (chosen []*model.Repair) {
	var taken []model.TextEdit
	for _, r := range report.Repairs {
		isTaken := func(edit model.TextEdit) bool {
			return slices.ContainsFunc(taken, func(other model.TextEdit) bool { return repair.Touch(edit, other) })
		}
		if (r.Safe || f.options.Fix == model.FixAll) && !f.refused[fmt.Sprint(r.Edits)] && !slices.ContainsFunc(r.Edits, isTaken) {
			chosen, taken = append(chosen, r), append(taken, r.Edits...)
		}
	}
	return chosen
}

// apply makes some repairs, and returns the report after them with its error. A job has tried each on its own release,
// so if together they bring a finding, it halves them until it has found one to refuse.
func (f *fixer) apply(ctx context.Context, repairs []*model.Repair, before *model.Report, beforeErr error) (*model.Report, error) {
	for ; ; repairs = repairs[:len(repairs)/2] {
		edited, err := f.withRepairs(repairs)
		if err != nil {
			return nil, err
		}
		after, err := f.lint(ctx, edited)
		if after == nil || !isWorse(before, after) && !f.wouldUndo(edited, after) {
			f.edited = edited
			return after, err
		}
		if len(repairs) == 1 {
			f.refused[fmt.Sprint(repairs[0].Edits)] = true
			return before, beforeErr
		}
	}
}

// wouldUndo reports whether a repair of the report after a round would put a file back as it was before that round.
func (f *fixer) wouldUndo(edited editedFiles, after *model.Report) bool {
	return slices.ContainsFunc(after.Repairs, func(r *model.Repair) bool {
		path := r.Edits[0].File
		file, isEdited := edited[path]
		before := file.old
		if earlier, wasEdited := f.edited[path]; wasEdited {
			before = earlier.now
		}
		next, err := repair.Apply(file.now, r.Edits)
		return isEdited && err == nil && bytes.Equal(next, before)
	})
}

// isWorse reports whether a chart that had rendered has more declared errors and warnings of some rule than before.
func isWorse(before, after *model.Report) bool {
	counts := map[[3]string]int{}
	for sign, report := range map[int]*model.Report{-1: before, 1: after} {
		for _, f := range report.Findings {
			// What is mended may have hidden other findings.
			hadRepair := slices.ContainsFunc(before.Findings, func(old model.Finding) bool {
				return old.Repair != nil && old.Chart == f.Chart && old.Release == f.Release
			})
			if !f.Latent && f.Severity != model.Note && !hadRepair {
				counts[[3]string{f.Chart, f.Release, f.Rule}] += sign
			}
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(counts)), func(count int) bool { return count > 0 })
}

func (f *fixer) withRepairs(repairs []*model.Repair) (_ editedFiles, err error) {
	edited, edits := maps.Clone(f.edited), map[string][]model.TextEdit{}
	for _, r := range repairs {
		for _, edit := range r.Edits {
			file, isKnown := edited[edit.File]
			if !isKnown {
				if file.old, err = f.files.ReadRegular(edit.File, math.MaxInt32); err != nil {
					return nil, err
				}
				file.now = file.old
			}
			if sha256.Sum256(file.now) != r.Digests[edit.File] {
				return nil, workspace.Explain(edit.File, workspace.ErrChanged)
			}
			file.edits, file.isPrivate = file.edits+1, file.isPrivate || r.IsPrivate
			edited[edit.File], edits[edit.File] = file, append(edits[edit.File], edit)
		}
	}
	for path, own := range edits {
		file := edited[path]
		if file.now, err = repair.Apply(file.now, own); err != nil {
			return nil, err
		}
		edited[path] = file
	}
	return edited, nil
}

// write first looks at all files, so that it writes none if one has changed.
func (f *fixer) write() error {
	paths := slices.Sorted(maps.Keys(f.edited))
	for _, path := range paths {
		if now, err := workspace.Disk.ReadRegular(f.files.Abs(path), math.MaxInt32); err != nil || !bytes.Equal(now, f.edited[path].old) {
			return fmt.Errorf("nothing was mended: %w", workspace.Explain(path, cmp.Or(err, workspace.ErrChanged)))
		}
	}
	for _, path := range paths {
		if err := f.files.Rewrite(path, f.edited[path].old, f.edited[path].now); err != nil {
			return err
		}
	}
	return nil
}

func (files editedFiles) describe() []model.FixedFile {
	fixed := []model.FixedFile{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		file := files[path]
		fixed = append(fixed, model.FixedFile{File: path, Edits: file.edits, Diff: repair.Diff(path, file.old, file.now, file.isPrivate)})
	}
	return fixed
}
