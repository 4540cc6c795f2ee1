package analyze

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/distribution/reference"

	"github.com/chartguard/chartguard/lint/internal/facts"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// pullNeed returns a need with a State if every one of the pods' pull secrets comes too late or is already deleted,
// and one of them is for the registry of their images.
func (a *analyzer) pullNeed(item *timeline.Item) (needed facts.Need) {
	for _, secret := range item.Workload.Spec.Get("imagePullSecrets").Items() {
		name := secret.Get("name")
		need := a.needOf(item, manifest.Reference{Kind: "Secret", Name: name.Text(), Path: name.Path})
		if need.State != needLate && need.State != needDeleted {
			return facts.Need{}
		}
		if registries, known := registriesOf(a.Item(need.Provider[0].ID)); pullsFrom(item, registries, known) {
			needed = need
			needed.Inferred = "an image cannot be pulled without it"
		}
	}
	return needed
}

// registriesOf returns the hosts to which a Secret logs in, if it can be read.
func registriesOf(secret *timeline.Item) (hosts []string, known bool) {
	var login struct {
		Auths map[string]json.RawMessage `json:"auths"`
	}
	if json.Unmarshal([]byte(secret.Data()[".dockerconfigjson"].Text), &login) != nil {
		return nil, false
	}
	for address := range login.Auths {
		host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://"), "/")
		hosts = append(hosts, strings.TrimPrefix(host, "index."))
	}
	return hosts, true
}

// pullsFrom reports whether one of the item's images may need a login to one of the registries, or to any if they are
// not known.
func pullsFrom(item *timeline.Item, registries []string, known bool) bool {
	return slices.ContainsFunc(item.Workload.Containers, func(container facts.Container) bool {
		image, err := reference.ParseNormalizedNamed(item.Get(container.Path...).Get("image").Text())
		if err != nil {
			return false
		}
		// An image whose familiar name has no owner is an official one, which anyone may pull.
		return strings.Contains(reference.FamiliarName(image), "/") && (!known || slices.Contains(registries, reference.Domain(image)))
	})
}
