// Package bytesize reads and writes sizes in the notation of Kubernetes, such as 512Mi.
// It uses neither the disk nor the network.
package bytesize

import (
	"errors"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// largest leaves room to multiply a size without overflow.
const largest = 1 << 50

// Parse reads a positive size. A closing B, as in 512MiB, is allowed.
func Parse(text string) (int64, error) {
	// An exponent could make the parser compute an enormous number, and "m" would mean thousandths.
	if !strings.ContainsAny(text, "eEmun") {
		quantity, err := resource.ParseQuantity(strings.TrimSuffix(text, "B"))
		if err == nil && quantity.CmpInt64(1) >= 0 && quantity.CmpInt64(largest) <= 0 {
			return quantity.Value(), nil
		}
	}
	return 0, errors.New("want a size such as 512Mi or 2Gi")
}

// Format writes a size so that Parse reads it back.
func Format(size int64) string {
	if size%1024 != 0 {
		return strconv.FormatInt(size, 10)
	}
	return resource.NewQuantity(size, resource.BinarySI).String()
}
