package fetch

import (
	"errors"
	"io/fs"
	"os"

	"github.com/opencontainers/go-digest"

	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// cachedVersion returns the spelling in which the cache has an exact version, or "".
func cachedVersion(ref model.ChartRef) string {
	version := versionOfTag(ref.Version)
	if !isExact(version) {
		return ""
	}
	bare := strings.TrimPrefix(version, "v")
	for _, spelling := range []string{version, bare, "v" + bare} {
		if cachedDigest(ref, spelling) != "" {
			return spelling
		}
	}
	return ""
}

// cachedDigest returns that of a version's archive in the cache. It is empty if there is none, or if that is damaged.
func cachedDigest(ref model.ChartRef, version string) digest.Digest {
	for _, part := range []string{chart.PrivateCache, chart.PublicCache} {
		path, err := chart.CachePath(part, ref, version)
		if err != nil || !chart.IsIntact(path) {
			continue
		}
		if archive, err := workspace.Disk.ReadRegular(path, defaultLimits.archiveSize); err == nil {
			return digest.FromBytes(archive)
		}
	}
	return ""
}

// store puts an archive into the part of the cache that its source belongs in, and takes an older one out of the other.
func store(from *source, ref model.ChartRef, version string, archive []byte) error {
	part, other := chart.PublicCache, chart.PrivateCache
	if from.isPrivate.Load() {
		part, other = other, part
	}
	path, err := chart.CachePath(part, ref, version)
	if err != nil {
		return err
	}
	twin, _ := chart.CachePath(other, ref, version) // It has the same folder.
	if err = workspace.Store(path, archive); err == nil {
		err = os.Remove(twin)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the cache cannot be written (%w); name another folder in CHARTGUARD_CACHE", err)
	}
	return nil
}
