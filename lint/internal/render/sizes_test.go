package render

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/helmver"
	"github.com/chartguard/chartguard/lint/internal/model"
)

func TestSizeLimitsHoldForTheVersionsThatHaveThem(t *testing.T) {
	const mebibyte = 1 << 20
	zeros, noise := make([]byte, 5*mebibyte+1), make([]byte, 3*mebibyte)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	full := zeros[:5*mebibyte]
	for name, c := range map[string]struct {
		// chart is the chart's path and top the path of its Chart.yaml's folder. With packed set,
		// the copies of data lie in the archive of a subchart.
		chart, top string
		packed     bool
		data       []byte
		copies     int
		// want holds the versions that refuse the chart, and the file that the first of them names.
		want string
	}{
		"a file at the limit":             {"c", "c", false, full, 1, ""},
		"a file over it":                  {"c", "c", false, zeros, 1, "3.17.3-3.22.2 4.0.0-4.2.4 c/0"},
		"a file in an archive":            {"c.tgz", "c.tgz/c", false, zeros, 1, "3.17.3-3.22.2 4.0.0-4.2.4 c.tgz/c/0"},
		"a file in a packed subchart":     {"c", "c", true, zeros, 1, "3.17.3-3.22.2 4.0.0-4.2.4 c/charts/s.tgz/s/0"},
		"a subchart that packs well":      {"c", "c", true, full, 2, ""},
		"a subchart that does not":        {"c", "c", true, noise, 2, "3.17.3-3.22.2 4.0.0-4.2.4 c/charts/s.tgz"},
		"a large archive that packs well": {"c.tgz", "c.tgz/c", false, full, 19, ""},
		"an archive over 100 MiB":         {"c.tar.gz", "c.tar.gz/c", false, full, 20, "3.17.3-3.22.1 4.0.0-4.3.2 c.tar.gz"},
		"a folder over 100 MiB":           {"c", "c", false, full, 20, "4.3.0-4.3.2 c/Chart.yaml"},
		"a folder over 300 MiB":           {"c", "c", false, full, 60, "3.22.2 4.3.0-4.3.2 c/Chart.yaml"},
	} {
		stored := &model.Chart{Path: c.chart, Files: []model.ChartFile{{Name: "Chart.yaml", Path: c.top + "/Chart.yaml", Data: []byte(plainChart)}}}
		folder, shown := "", c.top+"/"
		if c.packed {
			folder, shown = "charts/s/", c.top+"/charts/s.tgz/s/"
			stored.Files = append(stored.Files, model.ChartFile{Name: folder + "Chart.yaml", Path: shown + "Chart.yaml", Data: []byte("name: s\nversion: 1.0.0")})
		}
		for i := range c.copies {
			stored.Files = append(stored.Files, model.ChartFile{Name: fmt.Sprint(folder, i), Path: fmt.Sprint(shown, i), Data: c.data})
		}
		chart, fault := Load(stored, model.Limits{}.WithDefaults(), false)
		if fault != nil {
			t.Fatalf("%s: %v", name, fault)
		}
		file := ""
		versions := helmver.Ranges(func(helm helmver.Version) bool {
			faults := prepare(t, chart, helm, "").Faults
			if len(faults) > 0 && file == "" {
				file = faults[0].Location.File
			}
			return len(faults) > 0
		})
		if got := strings.Join(append(versions, file), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
