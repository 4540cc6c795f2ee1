package manifest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	yamlv2 "go.yaml.in/yaml/v2"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/reuse"
	"github.com/chartguard/chartguard/lint/internal/yamlblock"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

// Parser parses each distinct document once. It is safe for concurrent use.
type Parser struct {
	files     sync.Map
	documents sync.Map
	// Blocks may be given other texts too, which then share its work.
	Blocks yamlblock.Decoder
}

// Document is one YAML document of a file: where it stands, and what it holds.
type Document struct {
	Piece
	*Content
}

// Content is what a document's text holds. Documents with the same text share it.
type Content struct {
	// Objects holds the document's object or the items of its List. A document of comments has none.
	Objects []*Object
	// Kind and Name are those of the document itself, by which Helm orders it.
	Kind, Name string
	// Hook is nil for a regular document.
	Hook *Hook
	// Fault says why the text is no manifest, and FaultLine where in it, if that is known.
	Fault     string
	FaultLine int
}

// fileKey knows a text by its address. Renders share the texts that did not change, which can be megabytes to hash.
type fileKey struct {
	text   *byte
	length int
	traits helmver.Traits
}

const splitTraits = helmver.KeepsTrailingSpace | helmver.KeepsSpaceBeforeSeparator

// Parse returns the documents of a rendered file, and the traits of Helm on which the result depends.
func (p *Parser) Parse(text string, helm helmver.Version) ([]Document, helmver.Traits) {
	return p.parse(text, helm.Traits&splitTraits)
}

// ParseCRDs is Parse for a file under crds/, which every Helm reads alike.
func (p *Parser) ParseCRDs(text string) []Document {
	documents, _ := p.parse(text, helmver.KeepsSpaceBeforeSeparator)
	return documents
}

func (p *Parser) parse(text string, traits helmver.Traits) ([]Document, helmver.Traits) {
	key := fileKey{unsafe.StringData(text), len(text), traits}
	type parsed struct {
		documents []Document
		noted     helmver.Traits
	}
	if known, ok := p.files.Load(key); ok && !reuse.IsOff() {
		return known.(parsed).documents, known.(parsed).noted
	}
	var file parsed
	// Space at a document's end counts only in a block scalar that keeps it.
	if strings.Contains(text, "|+") || strings.Contains(text, ">+") {
		file.noted = splitTraits
	}
	for _, piece := range Split(text, helmver.Version{Traits: traits}) {
		if file.noted == 0 {
			piece.Text = strings.TrimSpace(piece.Text)
		}
		file.documents = append(file.documents, p.ParsePiece(piece))
	}
	p.files.Store(key, file)
	return file.documents, file.noted
}

// ParsePiece returns the document of a piece, such as that of an earlier document.
func (p *Parser) ParsePiece(piece Piece) Document {
	known, _ := p.documents.LoadOrStore(piece.Text, sync.OnceValue(func() *Content { return p.parseContent(piece.Text + "\n") }))
	return Document{piece, known.(func() *Content)()}
}

func (p *Parser) parseContent(text string) *Content {
	if body, ok := p.Blocks.Decode(text); ok {
		return contentOf(body, nil)
	}
	var decoded any
	var repeats []yamlpos.Repeat
	err := yamlv2.UnmarshalStrict([]byte(text), &decoded)
	if _, repeated := errors.AsType[*yamlv2.TypeError](err); repeated {
		decoded, repeats = nil, yamlpos.Parse(text).Repeats()
		err = yamlv2.Unmarshal([]byte(text), &decoded)
	}
	if err == nil {
		decoded, err = asJSON(decoded)
	}
	if err != nil {
		line, cause := yamlpos.Fault(text, err)
		return &Content{Fault: cause, FaultLine: line}
	}
	body, isMap := decoded.(map[string]any)
	if !isMap && decoded != nil {
		return &Content{Fault: "the document is not a map of fields", FaultLine: yamlpos.Parse(text).FirstLine()}
	}
	return contentOf(body, repeats)
}

func contentOf(body map[string]any, repeats []yamlpos.Repeat) *Content {
	if len(body) == 0 {
		return &Content{}
	}
	outer := newObject(body, nil, repeats)
	content := &Content{Objects: []*Object{outer}, Kind: outer.Kind, Name: outer.Name, Hook: hookOf(outer.Annotations)}
	if items, hasItems := body["items"]; hasItems && strings.HasSuffix(outer.Kind, "List") || outer.Kind == "List" {
		content.Objects = nil
		list, _ := items.([]any)
		for i, item := range list {
			if body, isMap := item.(map[string]any); isMap {
				content.Objects = append(content.Objects, newListItem(outer, body, model.Path{"items"}.At(i), repeats))
			}
		}
	}
	return content
}

// asJSON gives decoded YAML the types of JSON, with int64 for whole numbers.
func asJSON(value any) (any, error) {
	var err error
	switch value := value.(type) {
	case map[any]any:
		converted := make(map[string]any, len(value))
		for key, item := range value {
			name, isText := key.(string)
			if key == nil {
				return nil, errors.New("a key is empty or null")
			} else if !isText {
				name = fmt.Sprint(key)
			}
			if converted[name], err = asJSON(item); err != nil {
				return nil, err
			}
		}
		return converted, nil
	case []any:
		for i, item := range value {
			if value[i], err = asJSON(item); err != nil {
				return nil, err
			}
		}
	case int:
		return int64(value), nil
	case uint64:
		return float64(value), nil
	case float64:
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, errors.New("JSON cannot hold the number " + strconv.FormatFloat(value, 'g', -1, 64))
		}
		if value == math.Trunc(value) && math.Abs(value) < 1<<62 {
			return int64(value), nil
		}
	}
	return value, nil
}

// Edited returns the document with other bodies for its objects, but for CRDs, which can be megabytes. Its text stays.
func (d Document) Edited(edit func(body map[string]any) (edited map[string]any, isChanged bool)) Document {
	for i, o := range d.Objects {
		if o.Is("CustomResourceDefinition") {
			continue
		}
		if body, isChanged := edit(o.Body); isChanged {
			d.Content = new(*d.Content)
			d.Objects = slices.Clone(d.Objects)
			d.Objects[i] = newObject(body, o.Prefix, o.Repeats)
		}
	}
	return d
}
