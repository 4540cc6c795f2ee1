package secret

import (
	"errors"
	"slices"
)

// The marks that stand for a secret in a sentence, and in an object or in values.
const (
	Redacted = "[redacted]"
	Hidden   = "(hidden)"
)

// WithoutLogins returns a text without the logins and the queries of its URLs.
func WithoutLogins(text string) string { return Hide(text, inURLs(text), Redacted) }

// InMessage is for a message that no render has made, such as a library's complaint about a deployer's file. It hides
// what WithoutLogins does, and each value that the message quotes with a credential's name.
func InMessage(text string) string {
	return Hide(text, slices.Concat(inURLs(text), Finder{}.inAssignments(text, assignments[:inMessages])), Redacted)
}

// InError is [InMessage] for an error, which may be nil. The result is the same error to [errors.Is].
func InError(err error) error {
	if err == nil || InMessage(err.Error()) == err.Error() {
		return err
	}
	return redactedError{InMessage(err.Error()), err}
}

// redactedError does not unwrap, since that would give the secret away again.
type redactedError struct {
	text     string
	original error
}

func (e redactedError) Error() string { return e.text }

func (e redactedError) Is(target error) bool { return errors.Is(e.original, target) }
