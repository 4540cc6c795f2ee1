package secret

import (
	"maps"
	"slices"
	"strings"
)

// place is a scalar of values or of an object, with what stands around it.
type place struct {
	// name is its key, or that of its list. parent is the key of the map that has it.
	name, parent string
	siblings     map[string]any
	// previous is the item before it in a list.
	previous any
	// inSecret is set within the data of a Secret object.
	inSecret bool
	value    any
}

// replaceScalars returns a tree with each scalar replaced. It shares the parts in which none has changed.
func replaceScalars(at place, replace func(place) any) (_ any, isChanged bool) {
	switch tree := at.value.(type) {
	case map[string]any:
		result := tree
		for key, item := range tree {
			inSecret := at.inSecret || (key == "data" || key == "stringData") && tree["kind"] == "Secret"
			if replaced, differs := replaceScalars(place{name: key, parent: at.name, siblings: tree, inSecret: inSecret, value: item}, replace); differs {
				if !isChanged {
					result, isChanged = maps.Clone(tree), true
				}
				result[key] = replaced
			}
		}
		return result, isChanged
	case []any:
		result, inner := tree, at
		inner.value = nil
		for i, item := range tree {
			inner.previous, inner.value = inner.value, item
			if replaced, differs := replaceScalars(inner, replace); differs {
				if !isChanged {
					result, isChanged = slices.Clone(tree), true
				}
				result[i] = replaced
			}
		}
		return result, isChanged
	case string, int64, float64:
		replaced := replace(at)
		return replaced, replaced != tree
	}
	return at.value, false
}

// Finder tells the credentials in values and in objects, by their keys and by their form.
type Finder struct {
	// Referred holds the names of Secrets, and of their keys, that the objects at hand have or refer to.
	Referred map[string]bool
	// Texts are secret wherever they stand as a word, since a deployer has filled them in from a credential.
	Texts []string
}

func (f Finder) isReferredTo(text string) bool { return f.Referred[text] }

// WithDecoys returns an object with a decoy for each credential, and for all data of a Secret.
func (f Finder) WithDecoys(object map[string]any) (_ map[string]any, isChanged bool) {
	replaced, isChanged := replaceScalars(place{value: object}, f.decoyAt)
	return replaced.(map[string]any), isChanged
}

// decoyAt returns the scalar itself if it holds no secret.
func (f Finder) decoyAt(at place) any {
	if f.isCredential(at) {
		return Decoy(at.value)
	}
	if text, isText := at.value.(string); isText {
		return f.withDecoysInText(text)
	}
	return at.value
}

// smallestSecret is the least number that is taken for a credential, and not for a count.
const smallestSecret = 1000

func (f Finder) isCredential(at place) bool {
	if at.inSecret {
		return true
	}
	switch value := at.value.(type) {
	case int64:
		return value >= smallestSecret && at.secrecy() == always
	case float64:
		return value >= smallestSecret && at.secrecy() == always
	}
	return at.secrecy().holds(at.value.(string), f.isReferredTo)
}

var (
	// besideKey are the fields beside which "key" is that of a selector, a toleration or a Secret's entry.
	besideKey = []string{"name", "operator", "effect", "path", "value", "values", "property"}
	// secretNames are the keys that name the Secret in which their neighbours name an entry.
	secretNames = []string{"existingSecret", "secretName", "secretRef", "remoteRef"}
	contentKeys = setOf("value content contents data plain text")
)

func (at place) hasAny(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return at.siblings[key] != nil && at.siblings[key] != "" })
}

func (at place) secrecy() secrecy {
	if flag, _ := at.previous.(string); strings.HasPrefix(flag, "--") && !strings.ContainsAny(flag, "= ") {
		if text, _ := at.value.(string); !strings.HasPrefix(text, "-") {
			return secrecyOf(flag)
		}
	}
	// An entry of env, or a parameter of a deployer, has its name beside its value.
	if name, _ := at.siblings["name"].(string); at.name == "value" && name != "" {
		return secrecyOf(name)
	}
	own, outer := secrecyOf(at.name), secrecyOf(at.parent)
	switch {
	case own == plain && outer >= unlessReferredTo && (contentKeys[at.name] || isPlural(at.parent) && !IsProperty(at.name)):
		return min(outer, unlessReferredTo)
	case own == plain:
		return plain
	case at.name == "key" && at.hasAny(besideKey), strings.HasSuffix(at.parent, "Ref") && own != always:
		return plain
	case namesEntries(at.parent), strings.HasSuffix(strings.ToLower(at.name), "key") && at.hasAny(secretNames):
		return min(own, unlessNameLike)
	}
	return own
}

// namesEntries reports whether a map's values are keys of a Secret, as those of secretKeys and existingSecret are.
func namesEntries(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(name, "secretkeys") || strings.HasSuffix(name, "mapping") || strings.HasPrefix(name, "existing")
}

// Values are the secrets among a chart's values, with their decoys. A secret is known by its text and its key's last
// name, which both stay when Helm hands it to a subchart.
type Values map[Value]any

// Value is a scalar, and the key of it or of its list.
type Value struct {
	Name   string
	Scalar any
}

// AddCredentials adds the scalars of a tree that are credentials, or hold some.
func (v Values) AddCredentials(tree map[string]any, f Finder) {
	v.add(place{value: tree}, f.decoyAt)
}

// AddIf adds the scalars at and below a key that pass a test.
func (v Values) AddIf(name string, tree any, test func(Value) bool) {
	v.add(place{name: name, value: tree}, func(at place) any {
		if test(Value{at.name, at.value}) {
			return Decoy(at.value)
		}
		return at.value
	})
}

func (v Values) add(root place, decoyAt func(place) any) {
	replaceScalars(root, func(at place) any {
		if decoy := decoyAt(at); decoy != at.value {
			v[Value{at.name, at.value}] = decoy
		}
		return at.value
	})
}

// Replace returns a tree with a decoy for each of the secrets.
func (v Values) Replace(tree map[string]any) map[string]any {
	replaced, _ := replaceScalars(place{value: tree}, func(at place) any {
		if decoy, isSecret := v[Value{at.name, at.value}]; isSecret {
			return decoy
		}
		return at.value
	})
	return replaced.(map[string]any)
}

// Credentials lists the secret texts in some values, for a deployer that fills them into other files.
func Credentials(tree map[string]any) (texts []string) {
	found := Values{}
	found.AddCredentials(tree, Finder{})
	for value, decoy := range found {
		if text, isText := value.Scalar.(string); isText {
			for _, span := range Differences(text, decoy.(string)) {
				texts = append(texts, span.In(text))
			}
		}
	}
	return texts
}
