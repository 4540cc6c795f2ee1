package memcap

import (
	"math"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// job holds this process alone.
var job = sync.OnceValues(func() (windows.Handle, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	return handle, windows.AssignProcessToJobObject(handle, windows.CurrentProcess())
})

// Set has the system refuse to commit more than size to the process, which
// stops one huge allocation before it is filled. If that fails, the watchdog remains.
func Set(size int64) {
	handle, err := job()
	if err != nil {
		return
	}
	limits := windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION{ProcessMemoryLimit: uintptr(min(size, math.MaxInt))}
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY
	_, _ = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
}
