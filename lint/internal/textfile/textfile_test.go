package textfile

import (
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "a: é\nb: 2\n"
	for name, data := range map[string]string{
		"plain":                  clean,
		"byte order mark":        "\ufeff" + clean,
		"CRLF":                   "a: é\r\nb: 2\r\n",
		"UTF-16":                 testfiles.UTF16(clean),
		"UTF-16 with high first": "\xfe\xff\x00a\x00:\x00 \x00\xe9\x00\n\x00b\x00:\x00 \x002\x00\n",
	} {
		if text := Decode([]byte(data)); text != clean {
			t.Errorf("%s: got %q", name, text)
		}
	}
}

func TestWhatIsNoTextIsKept(t *testing.T) {
	testfiles.Equal(t, "b: \xe9\n", Decode([]byte("b: \xe9\n")))
	testfiles.Equal(t, "a\ufffd", Decode([]byte("\xff\xfea\x00b")))
}
