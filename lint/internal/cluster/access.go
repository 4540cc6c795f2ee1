package cluster

import (
	"cmp"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/script"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Access is what the server's authorizer is asked for one request.
type Access struct {
	// Verbs holds more than one if any of them will do.
	Verbs []string
	// Resource is empty if it is not known, and any role then counts. Namespace and Name may be unknown.
	Group, Resource, Namespace, Name string
}

// Accesses returns all that kubectl needs for a request. exists is set if its object is known to be there.
func (r Request) Accesses(exists bool) []Access {
	read := "get"
	if r.Name == "" {
		read = "list"
	}
	var needed []Access
	need := func(subresource string, verbs ...string) {
		access := Access{Verbs: verbs, Group: r.Group, Namespace: r.Key.Namespace, Name: cmp.Or(r.Name, script.Unknown)}
		if r.Plural != "" {
			access.Resource = r.Plural + subresource
		}
		// The server takes a request about a namespace as one within it.
		if r.Plural == "namespaces" {
			access.Namespace = r.Name
		}
		needed = append(needed, access)
	}
	if r.Guessed {
		need("", "get", "list")
		return needed
	}
	if r.Command != "create" && !r.ServerSide && (r.Command != "delete" || r.Name == "") {
		need("", read)
	}
	switch r.Command {
	case "wait", "rollout status":
		need("", "list")
	case "create", "delete":
		need("", r.Command)
	case "replace":
		need("", "update", "create")
	case "patch", "label", "annotate", "rollout restart":
		need("", "patch")
	case "scale":
		need("/scale", "patch", "update")
	case "apply":
		if exists || r.ServerSide {
			need("", "patch")
		} else {
			need("", "create", "patch")
		}
	}
	return needed
}

// Grant is a binding that gives an account some access.
type Grant struct {
	Binding *timeline.Item
	// Role is nil if the case does not have it. It is then taken to allow all.
	Role *timeline.Item
}

// Grants returns each pair of versions, of any step, by which a workload's account has an access.
func (s *State) Grants(workload *timeline.Item, access Access) []Grant {
	var grants []Grant
	for _, binding := range slices.Concat(s.OfKind("RoleBinding"), s.OfKind("ClusterRoleBinding")) {
		inScope := binding.Namespace == "" || binding.Namespace == access.Namespace || !script.IsKnown(access.Namespace) || access.Resource == ""
		if !inScope || !binds(binding, workload.Namespace, workload.Workload.Account()) {
			continue
		}
		key := timeline.BuiltInKey(binding.Get("roleRef", "kind").Text(), "", binding.Get("roleRef", "name").Text())
		if key.Kind == "Role" {
			key.Namespace = binding.Namespace
		}
		if len(s.versions[key]) == 0 {
			grants = append(grants, Grant{Binding: binding})
		}
		for _, role := range s.versions[key] {
			if access.Resource == "" || role.Get("aggregationRule").Set() || s.allows(role, access) {
				grants = append(grants, Grant{binding, role})
			}
		}
	}
	return grants
}

func binds(binding *timeline.Item, namespace, account string) bool {
	return slices.ContainsFunc(binding.Get("subjects").Items(), func(subject manifest.Field) bool {
		switch name := subject.Get("name").Text(); subject.Get("kind").Text() {
		case "ServiceAccount":
			return name == account && cmp.Or(subject.Get("namespace").Text(), binding.Namespace) == namespace
		case "User":
			return name == "system:serviceaccount:"+namespace+":"+account
		default:
			return name == "system:authenticated" || name == "system:serviceaccounts" || name == "system:serviceaccounts:"+namespace
		}
	})
}

type accessKey struct {
	role                         *manifest.Object
	verbs, group, resource, name string
}

// allows reports whether a role's rules cover an access. Most cases have the same roles, and ask the same of them.
func (s *State) allows(role *timeline.Item, access Access) bool {
	key := accessKey{role.Object, strings.Join(access.Verbs, " "), access.Group, access.Resource, access.Name}
	isAllowed, isKnown := s.scripts.accesses.Load(key)
	if !isKnown || reuse.IsOff() {
		isAllowed = covers(role, access)
		s.scripts.accesses.Store(key, isAllowed)
	}
	return isAllowed.(bool)
}

func covers(role *timeline.Item, access Access) bool {
	resource, _, _ := strings.Cut(access.Resource, "/")
	if listed := role.RuleLists(); resource == access.Resource && !listed[[2]string{"resources", resource}] && !listed[[2]string{"resources", "*"}] {
		return false
	}
	var rules []rbacv1.PolicyRule
	for _, written := range role.Get("rules").Items() {
		rule := rbacv1.PolicyRule{Resources: written.Get("resources").List()}
		// The library is slow, so it gets only the rules that may matter.
		if resource == access.Resource && !slices.Contains(rule.Resources, resource) && !slices.Contains(rule.Resources, "*") {
			continue
		}
		rule.Verbs, rule.APIGroups = written.Get("verbs").List(), written.Get("apiGroups").List()
		if script.IsKnown(access.Name) {
			rule.ResourceNames = written.Get("resourceNames").List()
		}
		rules = append(rules, rule)
	}
	return slices.ContainsFunc(access.Verbs, func(verb string) bool {
		asked := rbacv1.PolicyRule{Verbs: []string{verb}, APIGroups: []string{access.Group}, Resources: []string{access.Resource}}
		// The name of a new object is in the request's body, which the authorizer does not see.
		if verb != "create" {
			asked.ResourceNames = []string{access.Name}
		}
		covered, _ := validation.Covers(rules, []rbacv1.PolicyRule{asked})
		return covered
	})
}
