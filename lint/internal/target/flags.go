package target

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// FlagsDigest stands for the flags that make the run differ from the one that the config describes.
// It is empty if there are none, and the same from any working folder.
func (s *Selector) FlagsDigest() string {
	r, folder := s.request, s.files.Real(filepath.Dir(s.BaselinePath()))
	var flags []string
	add := func(name string, words ...string) {
		if text := strings.Join(words, "\x00"); text != "" {
			flags = append(flags, name, text)
		}
	}
	relative := func(path string) string { return s.files.RelativeTo(folder, path) }
	for _, file := range r.Values.Files {
		add("values", relative(file))
	}
	for _, path := range r.Existing {
		add("existing", relative(path))
	}
	add("set", slices.Concat(r.Values.Set, r.Values.SetString, r.Values.SetJSON, r.Values.SetFile, r.Values.SetLiteral)...)
	add("helm", r.Helm...)
	add("api-versions", r.APIVersions...)
	add("release-name", r.ReleaseName)
	add("namespace", r.Namespace)
	add("kube-version", r.KubeVersion)
	add("wait", string(r.Wait))
	if r.UpgradeFrom != "" {
		add("upgrade-from", relative(r.UpgradeFrom))
	}
	if r.Cluster != (model.Cluster{}) {
		add("cluster", fmt.Sprint(r.Cluster))
	}
	if r.WaitForJobs != nil {
		add("wait-for-jobs", strconv.FormatBool(*r.WaitForJobs))
	}
	if len(r.HelmFlags) > 0 {
		add("helm-flags", fmt.Sprint(r.HelmFlags))
	}
	if r.Budget > 0 {
		add("budget", strconv.Itoa(r.Budget))
	}
	if len(flags) == 0 {
		return ""
	}
	// It is committed with the baseline, and too short to confirm a guess at a secret in --set.
	digest := sha256.Sum256([]byte(strings.Join(flags, "\x00")))
	return hex.EncodeToString(digest[:2])
}

// SkipsExploring tells whether a flag turns exploring off.
func (s *Selector) SkipsExploring() bool { return s.request.Explore != nil && !*s.request.Explore }
