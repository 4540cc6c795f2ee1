package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// lockWait bounds the wait for another run, which holds the lock only while it writes.
const lockWait = 10 * time.Second

// Update replaces a file on disk with what edit makes of its content, which is nil if there is no file.
// Readers see the old file or the new one, and runs that update it at once take turns, as they do in git:
// the new content is written to FILE.lock, which only one can create, and that is then renamed.
func (w Workspace) Update(path string, limit int64, edit func(old []byte) ([]byte, error)) error {
	target := Disk.Real(w.Abs(path))
	lock, err := w.createLock(target + ".lock")
	if err != nil {
		return Explain(path, err)
	}
	err = errors.Join(writeEdited(lock, target, limit, edit), lock.Close())
	if err == nil {
		err = os.Rename(lock.Name(), target)
	}
	if err != nil {
		return errors.Join(err, os.Remove(lock.Name()))
	}
	return nil
}

func (w Workspace) createLock(path string) (*os.File, error) {
	for start := time.Now(); ; time.Sleep(lockWait / 1000) {
		lock, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return lock, err
		}
		if time.Since(start) > lockWait {
			return nil, fmt.Errorf("another run is writing it; if none is, remove %s", w.Display(path))
		}
	}
}

func writeEdited(lock *os.File, target string, limit int64, edit func(old []byte) ([]byte, error)) error {
	old, err := Disk.ReadRegular(target, limit)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	edited, err := edit(old)
	if err != nil {
		return err
	}
	if info, err := os.Stat(target); err == nil {
		if err := lock.Chmod(info.Mode().Perm()); err != nil {
			return err
		}
	}
	if _, err := lock.Write(edited); err != nil {
		return err
	}
	return lock.Sync()
}
