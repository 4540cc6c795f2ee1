package locate

import (
	"sync"

	"github.com/chartguard/chartguard/lint/internal/textfile"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Locator caches the parsed files and the traces that it has needed. The zero value is ready, and safe for concurrent
// use.
type Locator struct {
	mutex  sync.Mutex
	trees  map[string]func() yamlpos.Tree
	traces sync.Map
}

// Tree returns the positions in a YAML file.
func (l *Locator) Tree(data []byte) yamlpos.Tree {
	l.mutex.Lock()
	// Unlike a sync.Map, a plain one is searched without a copy of the file.
	parse := l.trees[string(data)]
	if parse == nil {
		if l.trees == nil {
			l.trees = map[string]func() yamlpos.Tree{}
		}
		parse = sync.OnceValue(func() yamlpos.Tree { return yamlpos.Parse(textfile.Decode(data)) })
		l.trees[string(data)] = parse
	}
	l.mutex.Unlock()
	return parse()
}
