package model

import (
	"path"
	"slices"
)

// Owner is one of a tool's objects, such as a Kustomization, that makes other objects.
type Owner struct {
	// ID is the same for the same object on both sides of a change.
	ID string
	// Prunes is set if it deletes an object that it no longer declares, and Cascades if deleting it deletes its objects.
	Prunes, Cascades bool
}

// IsDeletedWith reports whether a tool deletes a release's objects, if only the owners for which remains is true are
// still declared. isOwnerGone is false if all of them are.
func (r *Release) IsDeletedWith(remains func(id string) bool) (isDeleted, isOwnerGone bool) {
	gone := slices.IndexFunc(r.Owners, func(owner Owner) bool { return !remains(owner.ID) })
	if gone < 0 {
		return false, false
	}
	isPruned := gone == 0 || r.Owners[gone-1].Prunes
	return isPruned && !slices.ContainsFunc(r.Owners[gone:], func(owner Owner) bool { return !owner.Cascades }), true
}

// Project holds the kinds that a project of Argo CD lets its Applications deploy.
type Project struct {
	Name string
	// ClusterAllowed lists all cluster-scoped kinds that are allowed. An empty NamespacedAllowed allows all.
	ClusterAllowed, ClusterDenied, NamespacedAllowed, NamespacedDenied []KindPattern
}

// KindPattern matches objects by patterns in which * stands for any text. An empty Name matches all.
type KindPattern struct{ Group, Kind, Name string }

// Matches reports whether an object fits the pattern.
func (p KindPattern) Matches(group, kind, name string) bool {
	fits := func(pattern, text string) bool {
		matches, _ := path.Match(pattern, text)
		return matches
	}
	return fits(p.Group, group) && fits(p.Kind, kind) && (p.Name == "" || fits(p.Name, name))
}

// IgnoredFields are some fields of the objects that match a pattern and, if it is set, a namespace.
type IgnoredFields struct {
	KindPattern
	Namespace string
	// Paths may have "*" for any item of a list.
	Paths []Path
}
