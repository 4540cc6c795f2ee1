package render

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v3/pkg/chart"

	"github.com/chartguard/chartguard/lint/internal/model"
)

const (
	// maxRecord is what the Secret in which Helm keeps a release may hold.
	maxRecord = 1 << 20
	// recordMargin allows for the other order in which Helm has the manifests.
	recordMargin = maxRecord / 50
)

// Oversized returns a fault if Helm could not store the release: the chart without its subcharts, and the manifests.
func (r *Rendered) Oversized() []Fault {
	root := r.Prepared.Chart.root
	record := struct {
		Chart     *chart.Chart
		Manifests []string
	}{Chart: root.chart}
	total, largest, largestPath := 0, 0, ""
	count := func(path string, size int) {
		if total += size; size > largest {
			largest, largestPath = size, path
		}
	}
	for _, file := range slices.Concat(root.chart.Templates, root.chart.Files) {
		count(root.paths[file.Name], len(file.Data))
	}
	for _, file := range r.Files {
		count(file.Path, len(file.Text))
		record.Manifests = append(record.Manifests, file.Text)
	}
	// Not even text that is encoded twice and does not compress at all grows to double its size.
	if total < maxRecord/2 {
		return nil
	}
	// Helm versions mostly render the same text, so each text is compressed only once.
	measured, _ := r.Prepared.Chart.recordSizes.LoadOrStore(strings.Join(record.Manifests, ""), sync.OnceValue(func() int {
		text, err := json.Marshal(record)
		if err != nil || base64.StdEncoding.EncodedLen(estimatedSize(text)) < maxRecord*9/10 {
			return 0
		}
		return base64.StdEncoding.EncodedLen(gzippedSize(text))
	}))
	size := measured.(func() int)()
	if size <= maxRecord+recordMargin {
		return nil
	}
	return []Fault{{
		Kind: model.FaultTooLarge, Location: model.Location{File: largestPath},
		Cause: fmt.Sprintf("the release takes about %d KiB compressed, and a Secret holds %d", size>>10, maxRecord>>10),
	}}
}

// estimatedSize compresses a sixteenth of a text, in pieces from all over it. Pieces compress worse than the whole.
func estimatedSize(text []byte) int {
	const share, piece = 16, 4 << 10
	var sample []byte
	for stretch := range slices.Chunk(text, share*piece) {
		sample = append(sample, stretch[:len(stretch)/share]...)
	}
	return share * gzippedSize(sample)
}

func gzippedSize(text []byte) int {
	var compressed bytes.Buffer
	// The level is valid, and writing to a buffer cannot fail.
	writer, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression)
	_, _ = writer.Write(text)
	_ = writer.Close()
	return compressed.Len()
}
