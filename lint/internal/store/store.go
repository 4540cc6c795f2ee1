// Package store keeps the results of jobs between runs, and the renders of the releases of clusters.
//
// An entry has the paths that its job has read, and the result. It is sealed with keys that only the same build,
// the same job and the same content at those paths give again. So a stale, damaged or foreign entry does not open,
// and what a result says of a secret can be read only by someone who has that secret.
package store

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// maxSize bounds each of the store's two folders, in bytes.
const maxSize = 128 << 20

// Store is the stored results, as one run sees them. A nil Store has none, and keeps none. It is safe for concurrent use.
type Store struct {
	cache, build string
	files        workspace.Workspace
	began        time.Time
	hasGrown     atomic.Bool
}

// Open returns nil if there is no cache, or if that lies in the repository and so may have come with it.
// began is when the run began.
func Open(view model.View, began time.Time) *Store {
	files := workspace.New(view)
	cache, err := workspace.CacheFolder()
	if err != nil || workspace.Contains(files.RepositoryOf(".").Root, workspace.Disk.Real(cache)) || workspace.BuildID() == "" {
		return nil
	}
	return &Store{cache: cache, build: workspace.BuildID(), files: files, began: began}
}

// entry is one file of the store.
type entry struct{ Reads, Result []byte }

type key [sha256.Size]byte

// subject is what an entry is about.
type subject struct {
	// archives decide in which folder it lies.
	archives []string
	// job returns the request, once it is known what that reads.
	job func(model.Reads) model.Job
}

func resultOf(job model.Job) subject {
	return subject{archivesOf(job), func(model.Reads) model.Job { return job }}
}

// survey is one look at the files. It reads each only once, so it must not last while a job runs.
type survey struct {
	*Store
	states map[fileRead]fileState
}

type fileRead struct {
	path   string
	access model.Access
}

type fileState struct {
	state    string
	modified time.Time
}

func (s *Store) newSurvey() *survey { return &survey{s, map[fileRead]fileState{}} }

func (s *survey) stateOf(read fileRead, limit int64) fileState {
	known, isKnown := s.states[read]
	if !isKnown {
		known.state, known.modified = s.files.StateOf(read.path, read.access, limit)
		s.states[read] = known
	}
	return known
}

// keyOf is all that the result of a job depends on: the build, the request, and the state of what the job has
// read. A revision's files need no part in it, since a job names its commit. Without reads it is the key of their list.
func (s *survey) keyOf(job model.Job, reads model.Reads) (k key, newest time.Time) {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, s.build)
	// Unsaved edits count as far as they are read.
	job.View.Overlay = nil
	// A job that could not be told from others must match none.
	if json.NewEncoder(digest).Encode(job) != nil {
		_, _ = fmt.Fprintln(digest, rand.Text())
	}
	for _, path := range slices.Sorted(maps.Keys(reads)) {
		file := s.stateOf(fileRead{path, reads[path]}, job.Limits.ChartSize)
		_, _ = fmt.Fprintf(digest, "%q %s\n", path, file.state)
		if file.modified.After(newest) && !workspace.Contains(s.cache, path) {
			newest = file.modified
		}
	}
	return key(digest.Sum(nil)), newest
}

// pathOf returns the file of an entry. That of a job with a private chart lies apart, as the chart does.
func (s *Store) pathOf(about subject, listKey key) string {
	part := chart.PublicCache
	if slices.ContainsFunc(about.archives, func(archive string) bool { return !workspace.Contains(filepath.Join(s.cache, part), archive) }) {
		part = chart.PrivateCache
	}
	return filepath.Join(s.folderOf(part), fmt.Sprintf("%x", sha256.Sum256(listKey[:])))
}

func (s *Store) folderOf(part string) string { return filepath.Join(s.cache, part, "results") }

// archivesOf returns the files that a job takes from caches.
func archivesOf(job model.Job) []string {
	archives := slices.Collect(maps.Values(job.Archives))
	for _, dependency := range slices.Concat(job.Dependencies, cmp.Or(job.Base, &model.Base{}).Dependencies) {
		if dependency.Cached && dependency.Path != "" {
			archives = append(archives, dependency.Path)
		}
	}
	return archives
}

// Load returns the result of a job, if that is stored.
func (s *Store) Load(job model.Job) (result model.Result, isStored bool) {
	if s == nil {
		return result, false
	}
	return load[model.Result](s.newSurvey(), resultOf(job))
}

func load[T any](s *survey, about subject) (_ T, isStored bool) {
	var none, content T
	listKey, _ := s.keyOf(about.job(nil), nil)
	data, err := workspace.Disk.ReadRegular(s.pathOf(about, listKey), maxSize)
	var stored entry
	var reads model.Reads
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil || unseal(listKey, stored.Reads, &reads) != nil {
		return none, false
	}
	if whole, _ := s.keyOf(about.job(reads), reads); unseal(whole, stored.Result, &content) != nil {
		return none, false
	}
	return content, true
}

// Save keeps the result of a job and, apart from that, its renders. It keeps nothing of a job that has failed.
func (s *Store) Save(job model.Job, result model.Result) {
	if s == nil || result.Failure != "" {
		return
	}
	files, reads := s.newSurvey(), model.Reads{}
	saveRenders(files, job, result.Renders)
	result.Renders = nil
	workspace.Merge(reads, result.Reads)
	workspace.Merge(reads, result.OtherReads)
	save(files, resultOf(job), reads, result)
}

// save writes an entry, unless one of its files has been written since the run began.
func save[T any](s *survey, about subject, read model.Reads, content T) {
	reads := model.Reads{}
	workspace.Merge(reads, read)
	for _, archive := range archivesOf(about.job(read)) {
		reads[workspace.Disk.Real(archive)] |= model.ReadContent
	}
	listKey, _ := s.keyOf(about.job(nil), nil)
	whole, newest := s.keyOf(about.job(reads), reads)
	var data bytes.Buffer
	if newest.Before(s.began) && gob.NewEncoder(&data).Encode(entry{seal(listKey, reads), seal(whole, content)}) == nil {
		_ = workspace.StoreLoosely(s.pathOf(about, listKey), data.Bytes()) // A store that cannot be written only costs time.
		s.hasGrown.Store(true)
	}
}

// Close deletes the oldest entries, if the run has made the store too large.
func (s *Store) Close() {
	if s != nil && s.hasGrown.Load() {
		workspace.Trim(s.folderOf(chart.PublicCache), maxSize)
		workspace.Trim(s.folderOf(chart.PrivateCache), maxSize)
	}
}

func (k key) cipher() cipher.AEAD {
	block, _ := aes.NewCipher(k[:]) // The key has a size that AES takes.
	sealer, _ := cipher.NewGCMWithRandomNonce(block)
	return sealer
}

func seal[T any](k key, content T) []byte {
	var plain bytes.Buffer
	_ = gob.NewEncoder(&plain).Encode(content) // An entry without content does not open.
	return k.cipher().Seal(nil, nil, plain.Bytes(), nil)
}

func unseal[T any](k key, sealed []byte, content *T) error {
	plain, err := k.cipher().Open(nil, nil, sealed, nil)
	if err != nil {
		return err
	}
	return gob.NewDecoder(bytes.NewReader(plain)).Decode(content)
}
