package outline

import (
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Use is a set of ways in which templates use a key.
type Use uint32

// The uses.
const (
	// Whole is set if all that lies below the key may be read.
	Whole Use = 1 << iota
	Tested
	// Printed is set if the key is printed as it is, and Dumped if it goes through toYaml or its kin.
	Printed
	Dumped
	Ranged
	// AsText, AsNumber, AsList and AsMap are set if the key is given to a function that needs that type.
	AsText
	AsNumber
	AsList
	AsMap
	// Inspected is set if a template asks for the key's type, or whether it is there.
	Inspected
	// Written is set if a template sets the key or merges into it, so that values.yaml need not have it.
	Written
	// DropsZero is set if the key is printed only while it is not empty.
	DropsZero
	// Enabling is set for the condition of a subchart.
	Enabling
	// AsBlock is set for a text that is indented, and AmongItems for what is printed after the items of a list.
	AsBlock
	AmongItems
	// Required is set if the chart asks for the key with `required`.
	Required
	// Alternative is set if an `or` tests the key after another one.
	Alternative
	// Counted is set if the key, or what is made of it, is given to `len`.
	Counted
)

// Key is a key of the values that some template reads, or that lies above one.
type Key struct {
	Parent *Key
	// Name is empty at the top, and for an Item.
	Name     string
	Children map[string]*Key
	// Item stands for any item of a list, and for any entry of a map whose name the template computes.
	Item *Key
	Uses Use
	// Compared holds the constants with which it is compared.
	Compared []any
	// Reads are some of the places that read it.
	Reads []Reading
	// Fields are the fields of manifests into which it is printed.
	Fields []Field

	path       model.Path
	inItem     bool
	isSubchart bool
	readers    []*call
	// lastRead is the step at which the key, or one below it, was last read.
	lastRead int
	sorting  sync.Once
	sorted   []*Key
}

// Reading is one place that reads a key.
type Reading struct {
	Site Site
	When *Condition
}

// Field is a field of a manifest, as far as the template's text shows it.
type Field struct {
	// Kind is that of the object, if it is known.
	Kind, Name string
}

func (k *Key) child(name string) *Key {
	if name == "global" && k.isSubchart {
		for k.Parent != nil {
			k = k.Parent
		}
	}
	if k.Children[name] == nil {
		if k.Children == nil {
			k.Children = map[string]*Key{}
		}
		k.Children[name] = &Key{Parent: k, Name: name, path: k.path.With(name), inItem: k.inItem}
	}
	return k.Children[name]
}

func (k *Key) item() *Key {
	if k.Item == nil {
		k.Item = &Key{Parent: k, path: k.path.With("*"), inItem: true}
	}
	return k.Item
}

// Has reports whether the key has any of some uses. A nil key has none.
func (k *Key) Has(uses Use) bool { return k != nil && k.Uses&uses != 0 }

// IsItem reports whether the key is its parent's Item.
func (k *Key) IsItem() bool { return k.Parent != nil && k.Parent.Item == k }

// Path leads to the key, with "*" for each Item.
func (k *Key) Path() model.Path { return k.path }

// IsInItem reports whether the key is an Item, or lies below one.
func (k *Key) IsInItem() bool { return k.inItem }

// Sorted returns the children by name, in a list that must not be changed. It is for an outline that has been read.
func (k *Key) Sorted() []*Key {
	k.sorting.Do(func() {
		k.sorted = slices.Clip(slices.SortedFunc(maps.Values(k.Children), func(a, b *Key) int { return strings.Compare(a.Name, b.Name) }))
	})
	return k.sorted
}

// Walk visits all keys below this one, parents first.
func (k *Key) Walk(visit func(*Key)) {
	below := k.Sorted()
	if k.Item != nil {
		below = append(below, k.Item)
	}
	for _, child := range below {
		visit(child)
		child.Walk(visit)
	}
}

// Find returns the key that stands for a path: the one of that name, or else an Item. It is nil if there is none.
func (k *Key) Find(path model.Path) *Key {
	if len(path) == 0 || k == nil {
		return k
	}
	if path[0] == "global" && k.isSubchart {
		return k.Parent.Find(path)
	}
	if found := k.Children[path[0]].Find(path[1:]); found != nil {
		return found
	}
	return k.Item.Find(path[1:])
}

// MayRead reports whether some template could read a path below the key under some values.
func (k *Key) MayRead(path model.Path) bool {
	switch {
	case k == nil:
		return false
	case len(path) == 0 || k.Has(Whole):
		return true
	case path[0] == "global" && k.isSubchart:
		return k.Parent.MayRead(path)
	}
	return k.Children[path[0]].MayRead(path[1:]) || k.Item.MayRead(path[1:])
}

// Files returns a bit for each file whose text may depend on the key.
func (k *Key) Files() *big.Int {
	files := new(big.Int)
	for _, reader := range k.readers {
		files.Or(files, &reader.files)
	}
	for above := k.Parent; above != nil; above = above.Parent {
		if above.Has(Whole) {
			return files.Or(files, above.Files())
		}
	}
	return files
}
