package workspace

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

func TestUpdatesAtOnceLoseNothing(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"link": "-> count", "count": ""})
	var running sync.WaitGroup
	for range 20 {
		running.Go(func() {
			if err := New(testfiles.View(t)).Update("link", 100, func(old []byte) ([]byte, error) { return append(old, 'x'), nil }); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	data, err := New(testfiles.View(t)).Read("count", 100)
	testfiles.Must(t, err)
	testfiles.Equal(t, strings.Repeat("x", 20), string(data))
}

func TestAFailedUpdateLeavesTheFileAndNoLock(t *testing.T) {
	testfiles.Enter(t, testfiles.Files{"file": "old"})
	testfiles.WantError(t, New(testfiles.View(t)).Update("file", 100, func([]byte) ([]byte, error) { return []byte("new"), errors.New("refused") }), "refused")
	data, err := New(testfiles.View(t)).Read("file", 100)
	testfiles.Must(t, err)
	testfiles.Equal(t, "old", string(data))
	testfiles.Equal(t, []string{"file"}, New(testfiles.View(t)).Glob("file*"))
}
