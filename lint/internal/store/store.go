// Package store keeps the results of jobs between runs.
//
// An entry has the paths that its jobs have read, and their results. It is sealed with keys that only the same build,
// the same jobs and the same content at those paths give again. So a stale, damaged or foreign entry does not open,
// and what a result says of a secret can be read only by someone who has that secret.
package store

import (
	"bytes"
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
func Open(view model.View) *Store {
	files := workspace.New(view)
	cache, err := workspace.CacheFolder()
	if err != nil || workspace.Contains(files.RepositoryOf(".").Root, workspace.Disk.Real(cache)) || workspace.BuildID() == "" {
		return nil
	}
	return &Store{cache: cache, build: workspace.BuildID(), files: files, began: time.Now()}
}

// entry is one file of the store.
type entry struct{ Reads, Results []byte }

type key [sha256.Size]byte

// keyOf is all that the results of some jobs depend on: the build, the request, and the state of what the jobs have
// read. A revision's files need no part in it, since a job names its commit. Without reads it is the key of their list.
func (s *Store) keyOf(jobs []model.Job, reads model.Reads) (k key, newest time.Time) {
	digest := sha256.New()
	_, _ = fmt.Fprintln(digest, s.build)
	for _, job := range jobs {
		// Unsaved edits count as far as they are read.
		job.View.Overlay = nil
		// A job that could not be told from others must match none.
		if json.NewEncoder(digest).Encode(job) != nil {
			_, _ = fmt.Fprintln(digest, rand.Text())
		}
	}
	for _, path := range slices.Sorted(maps.Keys(reads)) {
		state, modified := s.files.StateOf(path, reads[path], jobs[0].Limits.ChartSize)
		if _, _ = fmt.Fprintf(digest, "%q %s\n", path, state); modified.After(newest) {
			newest = modified
		}
	}
	return key(digest.Sum(nil)), newest
}

// pathOf returns the file of an entry. That of jobs with a private chart lies apart, as the chart does.
func (s *Store) pathOf(jobs []model.Job, listKey key) string {
	part := chart.PublicCache
	if slices.ContainsFunc(archivesOf(jobs), func(archive string) bool { return !workspace.Contains(filepath.Join(s.cache, part), archive) }) {
		part = chart.PrivateCache
	}
	return filepath.Join(s.folderOf(part), fmt.Sprintf("%x", sha256.Sum256(listKey[:])))
}

func (s *Store) folderOf(part string) string { return filepath.Join(s.cache, part, "results") }

// archivesOf returns the files that some jobs take from caches.
func archivesOf(jobs []model.Job) (archives []string) {
	for _, job := range jobs {
		archives = slices.AppendSeq(archives, maps.Values(job.Archives))
		dependencies := job.Dependencies
		if job.Base != nil {
			dependencies = slices.Concat(dependencies, job.Base.Dependencies)
		}
		for _, dependency := range dependencies {
			if dependency.Cached && dependency.Path != "" {
				archives = append(archives, dependency.Path)
			}
		}
	}
	return archives
}

// Load returns the results of some jobs that are done together, or nil.
func (s *Store) Load(jobs []model.Job) (results []model.Result) {
	if s == nil {
		return nil
	}
	listKey, _ := s.keyOf(jobs, nil)
	data, err := workspace.Disk.ReadRegular(s.pathOf(jobs, listKey), maxSize)
	var stored entry
	var reads model.Reads
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(&stored) != nil || unseal(listKey, stored.Reads, &reads) != nil {
		return nil
	}
	if whole, _ := s.keyOf(jobs, reads); unseal(whole, stored.Results, &results) != nil {
		return nil
	}
	return results
}

// Save keeps the results of some jobs, unless one has failed or a file has been written since the run began.
func (s *Store) Save(jobs []model.Job, results []model.Result) {
	if s == nil || slices.ContainsFunc(results, func(result model.Result) bool { return result.Failure != "" }) {
		return
	}
	reads := model.Reads{}
	for _, result := range results {
		workspace.Merge(reads, result.Reads)
		workspace.Merge(reads, result.OtherReads)
	}
	for _, archive := range archivesOf(jobs) {
		reads[workspace.Disk.Real(archive)] |= model.ReadContent
	}
	listKey, _ := s.keyOf(jobs, nil)
	whole, newest := s.keyOf(jobs, reads)
	var data bytes.Buffer
	if newest.Before(s.began) && gob.NewEncoder(&data).Encode(entry{seal(listKey, reads), seal(whole, results)}) == nil {
		_ = workspace.StoreLoosely(s.pathOf(jobs, listKey), data.Bytes()) // A store that cannot be written only costs time.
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
