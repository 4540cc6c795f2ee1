package locate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"
)

var (
	secretKey = regexp.MustCompile(`(?i)passw|passphrase|token|secret|credential|apikey|api_key|private|accesskey|^key$|^pass$|^pwd$|dsn$`)
	// referenceKey matches the keys that say where a secret is, or whether there is one. "userPassword" is not "use".
	referenceKey = regexp.MustCompile(`(?i)existing|name$|ref$|path$|file$|keys?\.|(password|token)key$|enabled?$|^create|^use([^r]|(?-i:R))`)
	// entryName matches a value such as "admin-password" or "apiToken", which names an entry of a Secret.
	entryName = regexp.MustCompile(`^[-_.a-z]+$|(?i)^[-_.a-z]*(password|token|secret|key|id|name)$`)
	// wordOfKey matches one word of a key in camelCase, snake_case or UPPER_CASE.
	wordOfKey = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// urlPassword matches the password in scheme://user:password@host, and in MySQL's user:password@tcp(host).
	urlPassword = regexp.MustCompile(`://[^\s:/@]*:(\S+)@|[\w.-]+:([^\s/]+)@(?:tcp|unix)\(`)
)

// isSecretName reports whether a key's name says that its value is a secret, and not the name of one.
func isSecretName(name string) bool {
	known, found := secretNames.Load(name)
	if !found {
		known = secretKey.MatchString(name) && !referenceKey.MatchString(name)
		secretNames.Store(name, known)
	}
	return known.(bool)
}

// secretNames holds the answers so far, since each finding asks about every key of the values.
var secretNames sync.Map

// IsSecretValue reports whether a key of some name holds a secret. Charts use "secretKey" both for a secret, as S3 and Django do,
// and for the name of an entry in a Secret.
func IsSecretValue(name, value string) bool {
	return isSecretName(name) && (!strings.HasSuffix(strings.ToLower(name), "secretkey") || !entryName.MatchString(value))
}

// mayNameSecret is a wider isSecretName, which also takes misspellings and vaguer words. It is for snippets, where
// a wrong guess costs one line of context. In a message it would blank out ordinary words.
func mayNameSecret(name string) bool {
	if referenceKey.MatchString(name) || name == "topologyKey" {
		return false
	}
	words := wordOfKey.FindAllString(name, -1)
	for i, word := range words {
		word = strings.ToLower(word)
		if i == len(words)-1 && slices.Contains([]string{"key", "pass", "pwd", "pw", "salt", "authorization"}, word) ||
			slices.ContainsFunc([]string{"password", "passphrase", "secret", "token", "credential", "apikey"}, func(right string) bool { return isMisspelling(word, right) }) {
			return true
		}
	}
	return secretKey.MatchString(name)
}

// isMisspelling allows one wrong letter, two in a long word, or the right letters with two of them swapped.
func isMisspelling(word, right string) bool {
	letters := func(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
	distance := levenshtein.ComputeDistance(word, right)
	return distance <= 1 || distance == 2 && (len(right) >= len("password") || slices.Equal(letters(word), letters(right)))
}
