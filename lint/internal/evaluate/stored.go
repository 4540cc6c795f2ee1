package evaluate

import (
	"bytes"
	"encoding/gob"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// Renders are those of one release, in the form in which they outlast a run.
type Renders struct {
	// Texts holds each distinct document once.
	Texts    []string
	Variants []storedRender
}

// storedRender holds for each Helm version that agrees on Noted, in each cluster of which it would learn the same.
type storedRender struct {
	Helm            helmver.Version
	Noted           helmver.Traits
	Kube            kube.Version
	Learnt          learnt
	AssumedAPIs     []string
	Files, CRDs     []storedFile
	Partial, Failed bool
}

type storedFile struct {
	Name, Path              string
	Random, LooksUp, Varies bool
	Documents               []storedDocument
}

// storedDocument has the index of its text.
type storedDocument struct{ Text, Offset int }

// EncodeRenders returns the renders of the deployers' releases, by their digests. It leaves out the digests in but, and
// each release that has been given placeholders.
func (e *Evaluator) EncodeRenders(but map[string]bool) map[string][]byte {
	steps, hasGuesses := map[string][]knownStep{}, map[string]bool{}
	for key, known := range e.shared.known {
		for _, step := range known {
			hasGuesses[key.digest] = hasGuesses[key.digest] || step.Source.hasGuesses()
			if len(step.Source.Assignments) == 0 && !step.Upgrade && !step.Release.IsPlain() && !but[key.digest] {
				steps[key.digest] = append(steps[key.digest], step)
			}
		}
	}
	encoded := map[string][]byte{}
	for digest, known := range steps {
		var data bytes.Buffer
		if !hasGuesses[digest] && gob.NewEncoder(&data).Encode(rendersOf(known)) == nil {
			encoded[digest] = data.Bytes()
		}
	}
	return encoded
}

// DecodeRenders reads what [Evaluator.EncodeRenders] has returned for one release.
func DecodeRenders(data []byte) (*Renders, error) {
	renders := new(Renders)
	return renders, gob.NewDecoder(bytes.NewReader(data)).Decode(renders)
}

func rendersOf(steps []knownStep) (all Renders) {
	indexes := map[*manifest.Content]int{}
	store := func(files []timeline.File) (stored []storedFile) {
		for _, file := range files {
			own := storedFile{Name: file.Name, Path: file.Path, Random: file.Random, LooksUp: file.LooksUp, Varies: file.Varies}
			for _, document := range file.Documents {
				if _, isKnown := indexes[document.Content]; !isKnown {
					indexes[document.Content], all.Texts = len(all.Texts), append(all.Texts, document.Text)
				}
				own.Documents = append(own.Documents, storedDocument{indexes[document.Content], document.Offset})
			}
			stored = append(stored, own)
		}
		return stored
	}
	for _, step := range steps {
		all.Variants = append(all.Variants, storedRender{
			Helm: step.helm, Noted: step.noted, Kube: step.kube, Learnt: step.learnt, AssumedAPIs: step.assumedAPIs,
			Files: store(step.Files), CRDs: store(step.CRDs), Partial: step.Partial, Failed: len(step.Faults) > 0,
		})
	}
	return all
}

func (r *Renders) filesOf(stored []storedFile, parser *manifest.Parser) (files []timeline.File) {
	for _, file := range stored {
		own := timeline.File{Name: file.Name, Path: file.Path, Random: file.Random, LooksUp: file.LooksUp, Varies: file.Varies}
		for _, document := range file.Documents {
			own.Documents = append(own.Documents, parser.ParsePiece(manifest.Piece{Text: r.Texts[document.Text], Offset: document.Offset}))
		}
		files = append(files, own)
	}
	return files
}
