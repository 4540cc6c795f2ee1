package foreign

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// IsTerraform reports whether a file is named as those of Terraform and OpenTofu are.
func IsTerraform(name string) bool { return path.Ext(name) == ".tf" || path.Ext(name) == ".tofu" }

// block is a part of a Terraform module that may have a part in a release.
type block struct {
	file string
	// name is the one by which others refer to it, such as var.port. refers lists the names that it uses.
	name   string
	refers []string
	// isRelease is set for a helm_release, and source for the call of a module in this repository.
	isRelease bool
	source    string
	// code is its text without comments and spaces, and texts are its strings.
	code  string
	texts []string
}

// findTerraform returns a deployment for each file that has a helm_release, a call of a module with one, or a
// variable or a local value that those use.
func findTerraform(files workspace.Workspace, candidates []model.File) (found []Deployment) {
	if !slices.ContainsFunc(candidates, func(file model.File) bool { return bytes.Contains(file.Data, []byte("helm_release")) }) {
		return nil
	}
	var blocks []block
	for _, file := range candidates {
		blocks = append(blocks, blocksOf(file)...)
	}
	// wanted holds the folders of the modules that deploy, and within them the names that their releases use.
	wanted, isTaken := map[[2]string]bool{}, make([]bool, len(blocks))
	for isGrowing := true; isGrowing; {
		isGrowing = false
		for i, b := range blocks {
			folder := path.Dir(b.file)
			if isTaken[i] || !b.isRelease && !wanted[[2]string{folder, b.name}] && (!strings.HasPrefix(b.source, ".") || !wanted[[2]string{path.Join(folder, b.source)}]) {
				continue
			}
			isTaken[i], isGrowing, wanted[[2]string{folder}] = true, true, true
			for _, name := range b.refers {
				wanted[[2]string{folder, name}] = true
			}
		}
	}
	for i, b := range blocks {
		if !isTaken[i] {
			continue
		}
		folder := files.Abs(path.Dir(b.file))
		if len(found) == 0 || found[len(found)-1].File != b.file {
			found = append(found, Deployment{File: b.file, What: "it has a part in a helm_release of Terraform"})
		}
		d := &found[len(found)-1]
		d.Content, d.Reads = fmt.Sprintf("%x", sha256.Sum256([]byte(d.Content+b.code))), append(d.Reads, namedPaths(files, folder, b.texts)...)
		if strings.HasPrefix(b.name, "var.") {
			d.Reads = append(d.Reads, folder+"/**/*.tfvars{,.json}")
		}
	}
	return found
}

// blocksOf takes a file that does not parse for one release, if it may have any.
func blocksOf(file model.File) (blocks []block) {
	parsed, faults := hclsyntax.ParseConfig(file.Data, file.Path, hcl.InitialPos)
	if faults.HasErrors() {
		return []block{{file: file.Path, isRelease: bytes.Contains(file.Data, []byte("helm_release")), code: string(file.Data)}}
	}
	for _, top := range parsed.Body.(*hclsyntax.Body).Blocks {
		switch labels := strings.Join(top.Labels, "."); top.Type {
		case "locals":
			for _, name := range slices.Sorted(maps.Keys(top.Body.Attributes)) {
				blocks = append(blocks, newBlock(file, "local."+name, top.Body.Attributes[name]))
			}
		case "variable":
			blocks = append(blocks, newBlock(file, "var."+labels, top))
		case "resource":
			if strings.HasPrefix(labels, "helm_release.") {
				blocks = append(blocks, newBlock(file, labels, top))
				blocks[len(blocks)-1].isRelease = true
			}
		case "module":
			if source := top.Body.Attributes["source"]; source != nil {
				call := newBlock(file, "", top)
				call.source = strings.Trim(string(source.Expr.Range().SliceBytes(file.Data)), `"`)
				// The module's own files are judged one by one.
				call.texts = slices.DeleteFunc(call.texts, func(text string) bool { return text == call.source })
				blocks = append(blocks, call)
			}
		}
	}
	return blocks
}

func newBlock(file model.File, name string, node hclsyntax.Node) block {
	b := block{file: file.Path, name: name}
	tokens, _ := hclsyntax.LexConfig(node.Range().SliceBytes(file.Data), file.Path, hcl.InitialPos) // The file has parsed.
	var code strings.Builder
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			fmt.Fprintf(&code, "%s ", token.Bytes)
		}
	}
	b.code = code.String()
	_ = hclsyntax.VisitAll(node, func(inner hclsyntax.Node) hcl.Diagnostics { // The visit has no faults.
		switch inner := inner.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			if len(inner.Traversal) > 1 {
				if member, isMember := inner.Traversal[1].(hcl.TraverseAttr); isMember {
					b.refers = append(b.refers, inner.Traversal.RootName()+"."+member.Name)
				}
			}
		case *hclsyntax.TemplateExpr:
			text := strings.Trim(string(inner.Range().SliceBytes(file.Data)), `"`)
			b.texts = append(b.texts, strings.NewReplacer("${path.module}", ".", "${path.root}", ".").Replace(text))
		}
		return nil
	})
	return b
}
