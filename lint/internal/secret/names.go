package secret

import (
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/chartguard/chartguard/lint/internal/lazy"
)

// secrecy is what the name of a key says of its value.
type secrecy int

const (
	plain secrecy = iota
	// unlessNameLike is a key that mostly names something, as tlsSecret and passwordKey do.
	unlessNameLike
	// unlessReferredTo is a key that holds a secret in some charts and names one in others, as secretKey does.
	unlessReferredTo
	always
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	wordOfName = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+(?:s\b)?`)
	// credentialWord also matches words that were written together, as in PGPASSWORD.
	credentialWord = lazy.Regexp(`(passwords?|passwd|passphrase|tokens?|credentials?|(api|access|private|secret|license)key|clientsecret)$|^(pass|pwd|pw|creds|dsn|salt|authorization|requirepass|masterauth)$`)

	// switches begin a name that says whether there is a secret, or how many.
	switches = setOf("existing external use create enable disable allow has is mount automount checksum max min num")
	// properties follow a credential's word in a name that is about the secret, as in passwordFile.
	properties = setOf(`name names ref refs reference path paths file filename dir directory url uri endpoint enabled type kind ttl length
		policy mode expiration expiry lifetime duration seconds timeout interval period namespace annotations labels provider store source
		method header var prefix suffix format algorithm size audience issuer rotation manager backend version selector template from
		location field attribute claim server host port class command mount volume required strategy scope usage override overrides create role
		authentication encryption mapping region project engine`)
	// keyKinds make a credential of the word key.
	keyKinds = setOf(`api access private encryption signing master license licence shared session ssh tls client app application account
		auth hmac jwt fernet crypto unseal gossip routing integration write secret`)
	// publicKeyKinds are the keys that are never secret.
	publicKeyKinds = setOf("topology public label annotation selector cache sort partition taint toleration node zone")
	// secretKinds say that the word secret stands for a Secret object.
	secretKinds = setOf("tls ssl pull password token credential credentials cert certs certificate ca auth from config env")
)

func wordsOf(name string) []string {
	// The domain of a label or an annotation says nothing of its value.
	words := wordOfName().FindAllString(acronymEnd().ReplaceAllString(name[strings.LastIndex(name, "/")+1:], "$1 $2"), -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}

var acronymEnd = lazy.Regexp(`([A-Z])([A-Z][a-z]{2})`)

// knownNames holds the answers so far, since each release asks about every key of its values.
var knownNames sync.Map

func secrecyOf(name string) secrecy {
	known, found := knownNames.Load(name)
	if !found {
		known = secrecyOfWords(wordsOf(name))
		knownNames.Store(name, known)
	}
	return known.(secrecy)
}

func secrecyOfWords(words []string) secrecy {
	if len(words) == 0 || switches[words[0]] || slices.Contains(words, "existing") {
		return plain
	}
	// Whoever knows the address of a chat's webhook can post to it.
	if joined := strings.Join(words, ""); strings.HasSuffix(joined, "webhookurl") || strings.HasSuffix(joined, "slackapiurl") || strings.HasSuffix(joined, "connectionstring") {
		return always
	}
	for i, word := range slices.Backward(words) {
		before := ""
		if i > 0 {
			before = words[i-1]
		}
		switch isKey, isSecret := word == "key" || word == "keys", word == "secret" || word == "secrets"; {
		case properties[word], isKey && publicKeyKinds[before]:
			return plain
		case credentialWord().MatchString(word):
			return always
		case isKey && keyKinds[before], isSecret && !secretKinds[before]:
			return unlessReferredTo
		case isKey, isSecret:
			return unlessNameLike
		}
	}
	return plain
}

// IsProperty reports whether a key names, places or configures something, as secretName and nameOverride do.
func IsProperty(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && (properties[words[len(words)-1]] || switches[words[0]])
}

// MayName reports whether a key could be meant for a secret, if only with a slip in its spelling.
func MayName(name string) bool {
	return secrecyOf(name) != plain || !IsProperty(name) && slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return slices.ContainsFunc([]string{"password", "passphrase", "secret", "token", "credential", "apikey", "private"}, func(right string) bool { return isMisspelling(word, right) })
	})
}

// isMisspelling allows one wrong letter, two in a long word, or the right letters with two of them swapped.
func isMisspelling(word, right string) bool {
	letters := func(text string) []byte { return slices.Sorted(slices.Values([]byte(text))) }
	distance := levenshtein.ComputeDistance(word, right)
	return distance <= 1 || distance == 2 && (len(right) >= len("password") || slices.Equal(letters(word), letters(right)))
}

// isPlural reports whether a key's last word says that each entry of its map is a secret.
func isPlural(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "s") || slices.ContainsFunc(wordsOf(name), func(word string) bool { return word == "env" || word == "data" })
}

var (
	// nameLike matches the name of an object, a label or an entry of a Secret.
	nameLike = lazy.Regexp(`^[-_./]*(([A-Z]?[a-z]+)+|[A-Z]+|k[38]s|s3)([-_./:]+(([A-Z]?[a-z]+)+\d?|[A-Z]+\d?|k[38]s|\d{1,4}))*$`)
	// pointer matches a value that only says where a secret is: a variable, a file, or an entry of a secret store.
	pointer = lazy.Regexp(`^(\$[A-Z_][A-Z0-9_]*|\$[a-z][\w-]*([.:][\w-]+)+|\$__\w+\{.*\}|(/[a-z0-9_.-]+){2,}|ENC\[.*|ref\+\w+://.*|vault:.*|<path:.*>|true|false|null)$`)
)

// holds reports whether a text is a secret under a key of this secrecy.
func (s secrecy) holds(text string, isReferredTo func(string) bool) bool {
	if s == plain || strings.TrimSpace(text) == "" || pointer().MatchString(text) {
		return false
	}
	return s == always || !isReferredTo(text) && (s == unlessReferredTo || !nameLike().MatchString(text))
}
