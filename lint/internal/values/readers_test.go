package values

import (
	"reflect"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/model"
)

// Every file of up to four of these pieces is given to the readers of both major versions.
func TestReadDifferentlyMissesNoDifference(t *testing.T) {
	pieces := []string{"---", "a: ", "|", "\n", "\r", "\n  x", " {b: 1}", " # c"}
	differences := 0
	var extend func(text string, more int)
	extend = func(text string, more int) {
		file := model.File{Data: []byte(text)}
		helm3, fault3 := Parse(file, false)
		helm4, fault4 := Parse(file, true)
		if (fault3 == nil) != (fault4 == nil) || len(helm3)+len(helm4) > 0 && !reflect.DeepEqual(helm3, helm4) {
			if differences++; !ReadDifferently(file.Data) {
				t.Errorf("%q: Helm 3 reads %v, %v and Helm 4 %v, %v", text, helm3, fault3, helm4, fault4)
			}
		}
		for i := 0; more > 0 && i < len(pieces); i++ {
			extend(text+pieces[i], more-1)
		}
	}
	if extend("", 4); differences == 0 {
		t.Error("the readers never differed")
	}
}

func TestOrdinaryFilesAreReadOnce(t *testing.T) {
	for _, text := range []string{"", "a: 1", "---\na: |\n  x\n", "--- # c\r\na: 1\r\n"} {
		if ReadDifferently([]byte(text)) {
			t.Errorf("%q is said to differ between Helm 3 and 4", text)
		}
	}
}
