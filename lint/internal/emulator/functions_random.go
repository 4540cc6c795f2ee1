package emulator

import (
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"time"
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// makeRepeatable replaces the random, clock and key functions with cheap ones
// whose results have the right form and depend only on the seed and the file.
func (t functionTable) makeRepeatable() {
	for name, alphabet := range map[string]string{
		"randAlpha": letters, "randAlphaNum": letters + digits, "randNumeric": digits, "randAscii": letters + digits,
	} {
		t[name].run = func(m *machine, a []any) any { return m.randomText(alphabet, a[0].(int)) }
	}
	t["randBytes"].run = func(m *machine, a []any) any {
		return base64.StdEncoding.EncodeToString([]byte(m.randomText(letters, a[0].(int))))
	}
	t["randInt"].run = func(m *machine, a []any) any { return a[0].(int) + m.rand().IntN(a[1].(int)-a[0].(int)) }
	t["shuffle"].run = func(m *machine, a []any) any {
		runes := []rune(a[0].(string))
		m.rand().Shuffle(len(runes), func(i, j int) { runes[i], runes[j] = runes[j], runes[i] })
		return string(runes)
	}
	t["uuidv4"].run = func(m *machine, _ []any) any {
		hex := func(length int) string { return m.randomText(digits+"abcdef", length) }
		return fmt.Sprintf("%s-%s-4%s-a%s-%s", hex(8), hex(4), hex(3), hex(3), hex(12))
	}
	t["now"].run = func(m *machine, _ []any) any {
		m.rand()
		// Each seed differs from the next in every field of the date.
		step := int(m.request.Seed % 9)
		return time.Date(2030+step, time.Month(1+step), 1+step, step, step, step, step, time.UTC)
	}
	t["ago"].run = func(m *machine, _ []any) any { return (time.Duration(m.rand().IntN(1<<20)) * time.Second).String() }
	bcrypt := func(m *machine, a []any) string { return "$2a$10$" + m.saltedText(letters+digits, 53, a) }
	t["bcrypt"].run = func(m *machine, a []any) any { return bcrypt(m, a) }
	t["htpasswd"].run = func(m *machine, a []any) any { return a[0].(string) + ":" + bcrypt(m, a) }
	t["derivePassword"].run = func(m *machine, a []any) any { return m.saltedText(letters, 14, a) }
	t["encryptAES"].run = func(m *machine, a []any) any {
		return base64.StdEncoding.EncodeToString([]byte(m.saltedText(letters, 16, a) + a[1].(string)))
	}
	t.wrap("decryptAES", func(m *machine, a []any, inner runner) any {
		if data, err := base64.StdEncoding.DecodeString(a[1].(string)); err == nil && len(data) >= 16 && strings.Trim(string(data[:16]), letters) == "" {
			return string(data[16:])
		}
		return inner(m, a)
	})
	t.makeKeysRepeatable()
}

func (m *machine) rand() *rand.Rand {
	m.impure++
	if m.random == nil {
		name := fnv.New64a()
		name.Write([]byte(m.output.Name))
		m.random = rand.New(rand.NewPCG(m.request.Seed, name.Sum64()))
		m.output.Random = true
	}
	return m.random
}

func (m *machine) randomText(alphabet string, length int) string {
	m.reserve(float64(length))
	text := make([]byte, max(length, 0))
	for i := range text {
		text[i] = alphabet[m.rand().IntN(len(alphabet))]
	}
	// A fault that only some draws cause, such as a name that reads as a number, is not reported.
	if len(text) > 0 && strings.HasPrefix(alphabet, letters) {
		text[0] = letters[m.rand().IntN(26)]
	}
	return string(text)
}

// saltedText stands in for a salted hash of some arguments: it differs from draw to draw, and with each of those.
func (m *machine) saltedText(alphabet string, length int, arguments []any) string {
	text, hash := []byte(m.randomText(alphabet, length)), sha512.Sum512(fmt.Append(nil, arguments...))
	for i := 1; i < len(text); i++ {
		text[i] = alphabet[(strings.IndexByte(alphabet, text[i])+int(hash[i]))%len(alphabet)]
	}
	return string(text)
}
