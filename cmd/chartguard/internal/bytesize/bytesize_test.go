package bytesize

import (
	"math/rand"
	"testing"
	"testing/quick"
)

func TestParse(t *testing.T) {
	const refused = 0
	for text, want := range map[string]int64{
		"1": 1, "512Mi": 512 << 20, "512MiB": 512 << 20, "1.5Gi": 3 << 29, "2G": 2e9, "64k": 64000,
		"": refused, "0": refused, "-1Mi": refused, "512m": refused, "lots": refused,
		"1e999999999": refused, "9999999999Ti": refused, "0.5": refused,
	} {
		got, err := Parse(text)
		if got != want || (err != nil) != (want == refused) {
			t.Errorf("Parse(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
}

func TestParseReadsWhatFormatWrites(t *testing.T) {
	roundTrip := func(number uint16, shift uint8) bool {
		size := (int64(number) + 1) << (shift % 34)
		got, err := Parse(Format(size))
		return err == nil && got == size
	}
	if err := quick.Check(roundTrip, &quick.Config{MaxCount: 1000, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}
