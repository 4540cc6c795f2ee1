package fetch

import (
	"fmt"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/chart"
	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/workspace"
)

// cachedVersion finds a version or a digest in the cache. What a range or a tag means can change, so it finds neither.
func cachedVersion(ref model.ChartRef) (version string, found bool) {
	if _, pinned := digestIn(ref.Version); pinned {
		return ref.Version, isCached(ref, ref.Version)
	}
	version = versionOfTag(ref.Version)
	if !isExact(version) {
		return "", false
	}
	bare := strings.TrimPrefix(version, "v")
	for _, spelling := range []string{version, bare, "v" + bare} {
		if isCached(ref, spelling) {
			return spelling, true
		}
	}
	return "", false
}

func isCached(ref model.ChartRef, version string) bool {
	path, err := chart.CachePath(ref, version)
	return err == nil && workspace.Disk.Has(path)
}

func store(ref model.ChartRef, version string, archive []byte) error {
	path, err := chart.CachePath(ref, version)
	if err != nil {
		return err
	}
	if err := workspace.Store(path, archive); err != nil {
		return fmt.Errorf("the cache cannot be written (%w); name another folder in CHARTGUARD_CACHE", err)
	}
	return nil
}
