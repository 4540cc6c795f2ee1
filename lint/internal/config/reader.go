package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// These stop aliases that multiply, or that contain themselves.
const (
	maxNodes      = 200_000
	maxMergeDepth = 32
	maxTextBytes  = 4 * maxSize
)

// reader turns YAML nodes into Go values. It keeps the first error and then reads nothing more.
type reader struct {
	config *Config
	// folder is the one that relative paths start from.
	folder    string
	nodes     int
	textBytes int
	err       error
}

// setter reads a node into its place in the config.
type setter func(*yaml.Node)

// fields are the keys that a map may have.
type fields map[string]setter

func (f fields) with(more fields) fields {
	maps.Copy(f, more)
	return f
}

func (r *reader) fail(node *yaml.Node, err error) {
	if r.err == nil && err != nil {
		r.err = r.config.Blame(node.Line, err)
	}
}

// open returns the node that an alias stands for, or nil if there is nothing to read.
func (r *reader) open(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	r.textBytes += len(node.Value)
	if r.nodes++; r.nodes > maxNodes || r.textBytes > maxTextBytes {
		r.fail(node, errors.New("the aliases expand to too much"))
	}
	if r.err != nil || node.ShortTag() == "!!null" {
		return nil
	}
	return node
}

func (r *reader) mismatch(node *yaml.Node, wanted string) {
	found := strconv.Quote(node.Value)
	switch node.Kind {
	case yaml.MappingNode:
		found = "a map"
	case yaml.SequenceNode:
		found = "a list"
	}
	r.fail(node, fmt.Errorf("expected %s, found %.80s", wanted, found))
}

// entries visits a map's own keys in their order, then those that "<<" merges in.
func (r *reader) entries(node *yaml.Node, visit func(key, value *yaml.Node)) {
	r.mergedEntries(node, map[string]bool{}, 0, visit)
}

func (r *reader) mergedEntries(node *yaml.Node, taken map[string]bool, depth int, visit func(key, value *yaml.Node)) {
	if depth > maxMergeDepth {
		r.fail(node, errors.New("the map merges itself"))
	}
	if node = r.open(node); node == nil {
		return
	}
	if node.Kind != yaml.MappingNode {
		r.mismatch(node, "a map")
		return
	}
	own := map[string]int{}
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := r.open(pair[0]), pair[1]
		switch {
		case key == nil || key.Kind != yaml.ScalarNode:
			r.mismatch(pair[0], "a name as the key")
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case own[key.Value] > 0:
			r.fail(key, fmt.Errorf("key %q is already set on line %d", key.Value, own[key.Value]))
		default:
			own[key.Value] = key.Line
			if !taken[key.Value] {
				taken[key.Value] = true
				visit(key, value)
			}
		}
	}
	for _, list := range merged {
		r.each(func(other *yaml.Node) { r.mergedEntries(other, taken, depth+1, visit) })(list)
	}
}

// object reads a map with fixed keys. Keys that begin with "x-" are free, as a place for anchors.
func (r *reader) object(node *yaml.Node, known fields, required ...string) {
	r.entries(node, func(key, value *yaml.Node) {
		set, ok := known[key.Value]
		switch {
		case ok:
			set(value)
			if r.open(value) != nil {
				required = slices.DeleteFunc(required, func(name string) bool { return name == key.Value })
			}
		case !strings.HasPrefix(key.Value, "x-"):
			r.fail(key, &UnknownError{What: "key", Name: key.Value, Valid: slices.Sorted(maps.Keys(known))})
		}
	})
	if len(required) > 0 {
		r.fail(node, fmt.Errorf("key %q is required here", required[0]))
	}
}

// each reads the items of a list. Anything else stands for the list of just that.
func (r *reader) each(item setter) setter {
	return func(node *yaml.Node) {
		if node = r.open(node); node == nil {
			return
		}
		if node.Kind != yaml.SequenceNode {
			item(node)
			return
		}
		for _, child := range node.Content {
			item(child)
		}
	}
}

// scalar hands over a value as it is written, so that 3.10 does not become 3.1.
func (r *reader) scalar(wanted string, use func(text string) error) setter {
	return func(node *yaml.Node) {
		if node = r.open(node); node == nil {
			return
		}
		if node.Kind != yaml.ScalarNode || strings.TrimSpace(node.Value) == "" {
			r.mismatch(node, wanted)
			return
		}
		if err := use(node.Value); errors.Is(err, errMismatch) {
			r.mismatch(node, wanted)
		} else {
			r.fail(node, err)
		}
	}
}

var errMismatch = errors.New("not the expected type")

func anyText(string) error { return nil }

func (r *reader) text(target *string, check func(string) error) setter {
	return r.scalar("text", func(text string) error {
		*target = text
		return check(text)
	})
}

func (r *reader) texts(target *[]string, check func(string) error) setter {
	return r.each(r.scalar("text", func(text string) error {
		*target = append(*target, text)
		return check(text)
	}))
}

// truths holds YAML 1.1's words too, since Helm's users write them in values.
var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func (r *reader) truth(use func(bool)) setter {
	return r.scalar("true or false", func(text string) error {
		value, ok := truths[strings.ToLower(text)]
		if !ok {
			return errMismatch
		}
		use(value)
		return nil
	})
}

func (r *reader) optionalTruth(target **bool) setter {
	return r.truth(func(value bool) { *target = &value })
}

func (r *reader) count(target *int) setter {
	return r.scalar("a whole number from 1", func(text string) (err error) {
		if *target, err = strconv.Atoi(text); err != nil || *target < 1 {
			return errMismatch
		}
		return nil
	})
}

func (r *reader) duration(target *time.Duration) setter {
	return r.scalar("a time such as 30s", func(text string) (err error) {
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return errMismatch
		}
		return nil
	})
}

var sizePattern = lazy.Regexp(`^[1-9]\d{0,15}(Ki|Mi|Gi|k|M|G)?B?$`)

func (r *reader) size(target *int64) setter {
	const largest = 1 << 50
	return r.scalar("a size such as 512Mi", func(text string) error {
		if !sizePattern().MatchString(text) {
			return errMismatch
		}
		quantity, err := resource.ParseQuantity(strings.TrimSuffix(text, "B"))
		if err != nil || quantity.CmpInt64(largest) > 0 {
			return errMismatch
		}
		*target = quantity.Value()
		return nil
	})
}

// path reads the name of a file or a folder that a run opens, or a pattern for some.
func (r *reader) path(target *Path) setter {
	return func(node *yaml.Node) {
		r.filter(target)(node)
		if target.Name != "" && !r.config.repository.Holds(target.Name) {
			r.config.outside = append(r.config.outside, *target)
		}
	}
}

// filter reads a path that is only compared with others.
func (r *reader) filter(target *Path) setter {
	return func(node *yaml.Node) {
		r.scalar("a path", func(name string) (err error) {
			if strings.Contains(name, "://") {
				return fmt.Errorf("%s is a URL, and a config cannot make chartguard use the network: give a local copy", name)
			}
			target.Line = node.Line
			// A config written on Windows must work in CI too.
			target.Name, err = r.config.repository.Resolve(r.folder, strings.ReplaceAll(name, `\`, "/"))
			return err
		})(node)
	}
}

func (r *reader) paths(target *[]Path) setter { return r.listOfPaths(target, r.path) }

func (r *reader) listOfPaths(target *[]Path, item func(*Path) setter) setter {
	return r.each(func(node *yaml.Node) {
		var path Path
		item(&path)(node)
		if path.Name != "" {
			*target = append(*target, path)
		}
	})
}

func choice[T ~string](r *reader, what string, target *T, valid []T) setter {
	return r.scalar("a "+what, func(text string) error {
		*target = T(text)
		return CheckChoice(what, *target, valid)
	})
}
