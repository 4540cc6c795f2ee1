package model

// View says which files a run sees. Nothing else of the process, such as its working folder, has a part in that.
type View struct {
	// Root is the real path of the folder from which relative paths start.
	Root string
	// Overlay holds the files that differ from the disk, by their real paths.
	Overlay map[string]Edit
}

// Edit is the state of a file that is not saved.
type Edit struct {
	Data    []byte
	Deleted bool
}

// Access is a set of the things that were learnt of a path.
type Access uint8

// The kinds of access.
const (
	// ReadContent is the text of a file, or the target of a link.
	ReadContent Access = 1 << iota
	// ReadListing is the names in a folder.
	ReadListing
	// FoundFile, FoundFolder and FoundAbsent are the answers to the question of what is at a path.
	FoundFile
	FoundFolder
	FoundAbsent
	// ReadFailed is a file or a folder that is there and could not be read.
	ReadFailed
	// Carried is a file of a chart that was loaded, and that no template can use.
	Carried
	// LeftOut is a file of a chart that was loaded without it. All that was learnt is that it is no larger than MaxLeftOutSize.
	LeftOut
)

// MaxLeftOutSize is in bytes.
const MaxLeftOutSize = 32 << 10

// Reads is all that some work has learnt of the files, by their absolute paths. No folder in such a path is a link.
type Reads map[string]Access
