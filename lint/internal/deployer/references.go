package deployer

import (
	"slices"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// ObjectName names an object. Namespace is empty for one that its tool finds by its name alone.
type ObjectName struct{ Kind, Namespace, Name string }

func (n ObjectName) String() string {
	return n.Kind + " " + strings.TrimPrefix(n.Namespace+"/"+n.Name, "/")
}

// Reference is a field by which one of a tool's objects names another that it cannot do without, such as its source.
// The other may be made by hand, so only a comparison with the base of a change can show that it is missing.
type Reference struct {
	Target ObjectName
	At     model.Location
	// IsProject is set for an Application's project. OtherFiles then lists the repository's files that declare the
	// project, deployed or not.
	IsProject  bool
	OtherFiles []string

	// The stack fills in the other fields. Subject is the title of the object with the field, and SubjectID its ID
	// if it is the owner of some releases.
	Subject, SubjectID string
	// IsDeclared is set if the cluster's objects have the target, and MayBeMade if one of them may make it.
	IsDeclared, MayBeMade bool
	// TargetOwners lead to the target. There are none if it is applied by hand, or is marked to outlive them.
	TargetOwners []model.Owner
}

// Permission says whether the sourceRepos of an Application's project allow one of its repositories.
type Permission struct {
	Subject, Project, Repository string
	At                           model.Location
	IsListed                     bool
	// IsOfDependency is set if only a dependency of the Application's chart comes from the repository.
	IsOfDependency bool
}

// SetOwners records the tool's objects that delete an object which is no longer declared.
func (t *Tree) SetOwners(o Object, owners []model.Owner) { t.ownersOf[o.Root] = owners }

// resolve says what the tree has of the target of a release's reference.
func (t *Tree) resolve(d *Release, reference Reference) Reference {
	target := reference.Target
	o, found := t.findOwn(target.Kind, target.Namespace, target.Name)
	// A cluster has only what it deploys. A release that no cluster leads to may get its source from any file.
	if !found && !t.IsCluster {
		o, found = t.findGiven(d.At.File, target.Kind, target.Namespace, target.Name)
	}
	reference.Subject, reference.IsDeclared, reference.TargetOwners = d.Title, found, t.ownersOf[o.Root]
	if len(d.Owners) > 0 {
		reference.SubjectID = d.Owners[len(d.Owners)-1].ID
	}
	if !found && (target.Kind == "Secret" || target.Kind == "ConfigMap") {
		reference.MayBeMade = slices.ContainsFunc(t.objects, func(maker Object) bool { return t.mayMake(maker, target) })
	}
	return reference
}

// mayMake reports whether a controller may make a Secret or a ConfigMap of an object: of a custom resource that has its
// name in any field, as an ExternalSecret does, or of an annotated namesake that is copied between namespaces.
func (t *Tree) mayMake(maker Object, target ObjectName) bool {
	if maker.IsBuiltIn() {
		return maker.Kind == target.Kind && maker.Name == target.Name && !maker.Get("metadata", "annotations").IsZero()
	}
	group, _, _ := strings.Cut(maker.APIVersion, "/")
	isNear := maker.Namespace == "" || maker.Namespace == target.Namespace
	return isNear && !t.Tool.Defines(group, maker.Kind) && slices.Contains(yamlpos.Scalars(maker.Root), target.Name)
}
