package argo

import (
	"net/url"
	"strings"

	"github.com/gobwas/glob"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// defaultProject is the project that Argo CD makes by itself.
const defaultProject = "default"

// repositoryUse is a source of an Application, to be held against its project once the whole tree is known.
type repositoryUse struct {
	application *deployer.Release
	deployer.Permission
}

// referToProject records that an Application needs its project.
func (r *reader) referToProject(start *deployer.Release, o deployer.Object) {
	name := o.Get("spec", "project")
	if len(r.Changed) == 0 || name.Value == "" || name.Value == defaultProject || strings.Contains(name.Value, model.UnknownText) {
		return
	}
	start.References = append(start.References, deployer.Reference{
		Target: deployer.ObjectName{Kind: Project.Name, Name: name.Value}, At: o.At(name),
		IsProject: true, OtherFiles: r.FilesDeclaring(start.At.File, Project.Name, name.Value),
	})
}

// useDependencies adds the repositories of the dependencies of a chart in a source's folder.
func (r *reader) useDependencies(use repositoryUse, folder string) {
	if len(r.Changed) == 0 || folder == "" {
		return
	}
	for _, repository := range chart.RepositoriesOf(r.Files, folder) {
		if !strings.HasPrefix(repository, "file://") {
			use.Repository, use.At, use.IsOfDependency = strings.TrimPrefix(repository, "oci://"), use.application.At, true
			r.repositories = append(r.repositories, use)
		}
	}
}

// addPermissions holds each source against its project's sourceRepos. A repository that those lack is no finding by
// itself, since a Secret of the cluster or a global project may add it.
func (r *reader) addPermissions() {
	for _, use := range r.repositories {
		project, found := r.Find(&deployer.Release{}, Project.Name, "", use.Project)
		if !found || use.Repository == "" || strings.Contains(use.Repository, model.UnknownText) {
			continue
		}
		patterns := yamlpos.Scalars(project.Get("spec", "sourceRepos"))
		use.IsListed = allowsRepository(patterns, use.Repository)
		// A project without the field gets all of its repositories in those other ways.
		if len(patterns) > 0 && !use.IsListed && !use.IsOfDependency {
			use.application.Note("the sourceRepos of its project %q do not allow one of its repositories; a Secret of the cluster or a global project is taken to add it", use.Project)
		}
		if !r.isConfigured(use.application.At.File, "globalProjects") {
			use.application.Permissions = append(use.application.Permissions, use.Permission)
		}
	}
}

// allowsRepository matches as Argo CD does: a pattern with ! in front refuses what it matches, and allows all else.
func allowsRepository(patterns []string, repository string) (isAllowed bool) {
	for _, written := range patterns {
		pattern, refuses := strings.CutPrefix(written, "!")
		pattern = normalURL(pattern)
		compiled, err := glob.Compile(pattern, '/')
		matches := pattern == "*" && !refuses || err == nil && compiled.Match(normalURL(repository))
		if refuses && matches {
			return false
		}
		isAllowed = isAllowed || refuses || matches
	}
	return isAllowed
}

// shortSSH matches an address such as git@example.com:team/shop.
var shortSSH = lazy.Regexp(`^[^/:]*@[^@]+$`)

// normalURL returns the form in which Argo CD compares the addresses of repositories.
func normalURL(address string) string {
	address = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(address)), ".git")
	if shortSSH().MatchString(address) {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(parsed.String(), "ssh://")
}
