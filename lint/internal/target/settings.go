package target

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/config"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/triage"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// A pull request brings its own config, rules, baseline and ignore comments, and so could switch off what judges it.
// This file has the report say so.

// refuseNewOutsidePaths keeps a change from having the run open a file outside the repository, by a config that the
// user has not named. It must come before anything that the config names is read.
func (s *Selector) refuseNewOutsidePaths(ctx context.Context) error {
	if !s.IsChange() || s.request.Config != "" || !s.Config.HasOutsidePaths() {
		return nil
	}
	revision, err := s.findBase(ctx)
	if revision == nil {
		return err
	}
	files, err := s.files.At(ctx, *revision)
	if err != nil {
		return err
	}
	defer files.Close()
	earlier, err := config.Load(files.Recorded(), "")
	if err != nil {
		// A config that does not load vouches for no path.
		earlier = &config.Config{}
	}
	if path, isFound := s.Config.NewOutsidePath(earlier); isFound {
		return s.Config.Blame(path.Line, fmt.Errorf("%s leads out of the repository, and the config of %s does not have that path; "+
			"if you trust the change, name the config with --config", path.Name, revision.Name))
	}
	return nil
}

// settingsFiles lists the files and folders that bear on every finding.
func (s *Selector) settingsFiles() []string {
	paths := []string{s.Config.Path, s.BaselinePath()}
	for _, policy := range s.Config.Policies {
		paths = append(paths, policy.Name)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// compareSettings adds a line for each way in which the change alters how it is judged.
func (c *comparison) compareSettings() {
	say := func(file, format string, arguments ...any) {
		c.head.PassedOver = append(c.head.PassedOver, model.Skipped{Chart: file, Code: model.SkipSettingsChanged, Reason: fmt.Sprintf(format, arguments...)})
	}
	now, old := c.head.Config, c.base.Config
	name := cmp.Or(now.Path, old.Path)
	if c.base.configFailure != nil && c.differs(name) {
		say(name, "the change is judged by its own config, and that of %s cannot be read", c.revision.Name)
	} else if keys := config.DifferingKeys(old, now); len(keys) > 0 {
		say(name, "the change is judged by its own config, in which it alters %s", strings.Join(keys, ", "))
	}
	// A folder of rules reads each file below it.
	for _, file := range slices.Sorted(maps.Keys(c.differing)) {
		isSetting := func(path string) bool {
			target := c.head.files.Real(path)
			return path != now.Path && path != old.Path && !workspace.IsProse(file) &&
				(workspace.Contains(target, file) || slices.Contains(c.differing.Among(c.head.files.ReadsOf(path)), file))
		}
		if slices.ContainsFunc(slices.Concat(c.head.settingsFiles(), c.base.settingsFiles()), isSetting) {
			say(c.head.files.Display(file), "the change alters this baseline or rule, by which it is judged")
		}
		if added := c.addedIgnores(file); len(added) > 0 && c.listed[file] {
			say(c.head.files.Display(file), "the change adds comments that ignore %s", strings.Join(added, ", "))
		}
	}
}

// addedIgnores returns the rules that a file ignores more often, or more widely, than in the base.
func (c *comparison) addedIgnores(file string) (rules []string) {
	if workspace.IsProse(file) || workspace.IsProgram(file) {
		return nil
	}
	read := func(files workspace.Workspace, path string) []model.Directive {
		// A file that cannot be read hides nothing.
		data, _ := files.Recorded().ReadRegular(path, c.head.limits.FileSize)
		return triage.Directives(model.File{Data: data})
	}
	now, old := read(c.head.files, file), read(c.base.files, file)
	if len(now) > 0 && !c.base.files.Has(file) && c.renames()[file] != "" {
		old = read(c.base.files, c.renames()[file])
	}
	c.newComments[file] = !slices.Equal(now, old)
	for _, comment := range now {
		at := slices.IndexFunc(old, func(other model.Directive) bool {
			return other.Rule == comment.Rule && other.WholeFile == comment.WholeFile
		})
		if at >= 0 {
			old = slices.Delete(old, at, at+1)
		} else if !slices.Contains(rules, comment.Rule) {
			rules = append(rules, comment.Rule)
		}
	}
	return rules
}
