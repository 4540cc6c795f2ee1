package terraform

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"go.yaml.in/yaml/v3"

	"github.com/chartguard/chartguard/lint/internal/deployer"
	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/yamlpos"
)

var (
	mentionsHelm = lazy.Regexp(`(?i)helm|chart|values`)
	// helmSetting matches an argument or a key that is named after Helm or a chart, and a source that is named after Helm.
	helmSetting = lazy.Regexp(`(?i)(\b|_)(helm|charts?)(_\w+)?\s*=[^=]|\bsource\s*=\s*"[^"]*\bhelm\b`)
	// valuesSetting matches an argument, a key or a file that is named after values.
	valuesSetting = lazy.Regexp(`(?i)(\b|_)values(_\w+)?\s*=[^=]|values[\w.-]*\.ya?ml`)
	// quotedInJSON matches a text in an expression that is itself in a text of JSON.
	quotedInJSON = lazy.Regexp(`\\"([^"\\]+)\\"`)
)

// BlindSpots returns what some files of Terraform deploy with Helm and no tree shows: the releases in JSON, those of a
// module that was not planned, and the calls of remote modules that speak of Helm.
func BlindSpots(shared *deployer.Reader, files []model.File, isPlanned func(file string) bool) (spots []deployer.BlindSpot) {
	l := newLibrary(shared)
	isModule, variables := sortOut(files)
	mayUseHelm := map[string]bool{}
	for _, file := range files {
		if IsSource(file.Path) && mentionsHelm().Match(file.Data) {
			mayUseHelm[path.Dir(file.Path)] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(mayUseHelm)) {
		s := &scope{planner: &planner{library: l, root: folder}, module: l.module(folder)}
		for _, file := range s.module.unread {
			if MayDeclare(file.Path, file.Data) {
				spots = append(spots, s.blindSpotInJSON(file))
			}
		}
		if s.module.fault != nil {
			continue
		}
		own := variablesOf(folder, variables, isModule)
		for _, name := range s.module.order {
			switch block := s.module.blocks[name]; {
			case block.Type == "module" && l.calledBy(s.module, block) == nil:
				spots = append(spots, s.blindSpotsOfCall(name, own)...)
			case strings.HasPrefix(name, releaseType+".") && !isPlanned(block.TypeRange.Filename):
				spot := s.suspect(block.TypeRange.Filename, "no root module that was checked leads to its "+name, s.expressionsBehind(block, own))
				// Package discover accounts for the file that declares it.
				spot.DeclaredIn = nil
				spots = append(spots, spot)
			}
		}
	}
	return spots
}

func (s *scope) blindSpotInJSON(file model.File) deployer.BlindSpot {
	var texts []string
	for _, match := range quotedInJSON().FindAllSubmatch(file.Data, -1) {
		texts = append(texts, string(match[1]))
	}
	patterns := s.pathsAmong(texts...)
	return deployer.BlindSpot{
		Kind: deployer.Suspected, File: file.Path, Reason: "it declares releases, and modules in JSON are not read",
		Content: yamlpos.Digest(&yaml.Node{Kind: yaml.ScalarNode, Value: string(file.Data)}), DeclaredIn: s.ChangedAmong(file.Path), Feeds: s.Feeding(patterns), Patterns: patterns,
	}
}

// blindSpotsOfCall returns that of a remote module's call, if anything says that the module deploys a chart. If only
// the word "values" or the provider says so, just the files of YAML that it gets count.
func (s *scope) blindSpotsOfCall(name string, variables []string) []deployer.BlindSpot {
	block := s.module.blocks[name]
	source := s.sourceOf(block.Range())
	speaksOfHelm := helmSetting().MatchString(source)
	if !speaksOfHelm && !s.module.configuresHelm && !valuesSetting().MatchString(source) {
		return nil
	}
	reason := fmt.Sprintf("its %s may deploy a chart, and a module from elsewhere is not read", name)
	spot := s.suspect(block.TypeRange.Filename, reason, s.expressionsBehind(block, variables))
	if !speaksOfHelm {
		spot.Patterns = yamlAmong(spot.Patterns)
		spot.Content, spot.DeclaredIn, spot.Feeds = "", nil, s.Feeding(spot.Patterns)
	}
	return []deployer.BlindSpot{spot}
}

// suspect returns the blind spot of a deployment that some expressions describe.
func (s *scope) suspect(file, reason string, expressions []hcl.Expression) deployer.BlindSpot {
	spot := deployer.BlindSpot{Kind: deployer.Suspected, File: file, Reason: reason}
	content, files := &yaml.Node{Kind: yaml.SequenceNode}, []string{file}
	for _, expression := range expressions {
		span := expression.Range()
		content.Content = append(content.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: strings.Join(strings.Fields(s.sourceOf(span)), " ")})
		files = append(files, span.Filename)
		if _, isNative := expression.(hclsyntax.Node); isNative {
			spot.Patterns = append(spot.Patterns, s.pathsIn(expression)...)
		}
	}
	spot.Content, spot.DeclaredIn, spot.Feeds = yamlpos.Digest(content), s.ChangedAmong(files...), s.Feeding(spot.Patterns)
	return spot
}

// expressionsBehind returns those of a block, and of the locals and variables that it leads to. A variable has its
// default, and what each of some files sets it to.
func (s *scope) expressionsBehind(block *hclsyntax.Block, variables []string) []hcl.Expression {
	expressions, seen := expressionsIn(block.Body), map[string]bool{}
	for i := 0; i < len(expressions); i++ {
		for _, reference := range expressions[i].Variables() {
			attribute, isAttribute := reference[min(1, len(reference)-1)].(hcl.TraverseAttr)
			name := reference.RootName() + "." + attribute.Name
			if !isAttribute || seen[name] {
				continue
			}
			seen[name] = true
			if local := s.module.locals[attribute.Name]; local != nil && reference.RootName() == "local" {
				expressions = append(expressions, local.Expr)
			} else if declared := s.module.blocks[name]; declared != nil && declared.Type == "variable" {
				expressions = append(expressions, s.settingsOf(declared, variables)...)
			}
		}
	}
	return expressions
}

func (s *scope) settingsOf(variable *hclsyntax.Block, files []string) (expressions []hcl.Expression) {
	if fallback := variable.Body.Attributes["default"]; fallback != nil {
		expressions = append(expressions, fallback.Expr)
	}
	for _, file := range files {
		settings, _ := s.variablesIn(file) // A file that does not parse sets nothing.
		if setting := settings[strings.Join(variable.Labels, ".")]; setting != nil {
			expressions = append(expressions, setting.Expr)
		}
	}
	return expressions
}
