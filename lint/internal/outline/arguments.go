package outline

import (
	"fmt"
	"reflect"
	"sync"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"
)

// arity is the least and the most arguments that a function takes. The most is -1 if there is no limit.
type arity struct{ least, most int }

var arities = sync.OnceValue(func() map[string]arity {
	known := map[string]arity{}
	for name, function := range sprig.TxtFuncMap() {
		if signature := reflect.TypeOf(function); signature.IsVariadic() {
			known[name] = arity{signature.NumIn() - 1, -1}
		} else {
			known[name] = arity{signature.NumIn(), signature.NumIn()}
		}
	}
	// These are Go's and Helm's own.
	for count, names := range map[arity][]string{
		{1, 1}: {"not", "len", "toYaml", "fromYaml", "toJson", "fromJson"}, {2, 2}: {"ne", "lt", "le", "gt", "ge", "include", "tpl", "required"},
		{2, -1}: {"eq"}, {1, -1}: {"and", "or", "index", "printf"}, {4, 4}: {"lookup"},
	} {
		for _, name := range names {
			known[name] = count
		}
	}
	return known
})

// checkArguments finds a call with too few or too many arguments, which mostly lacks its parentheses.
func (r *reader) checkArguments(node *parse.IdentifierNode, given int) {
	if wanted, isKnown := arities()[node.Ident]; isKnown && (given < wanted.least || wanted.most >= 0 && given > wanted.most) {
		r.mistake(WrongArguments, node, fmt.Sprintf("`%s` takes %d, and gets %d", node.Ident, wanted.least, given), nil)
	}
}
