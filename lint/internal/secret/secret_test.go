package secret

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartguard/chartguard/lint/internal/model"
	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// hiddenIn returns the texts of some values that are taken for secrets.
func hiddenIn(t *testing.T, text string) (parts []string) {
	t.Helper()
	var tree map[string]any
	testfiles.Must(t, yaml.Unmarshal([]byte(text), &tree))
	decoys, _ := Finder{Referred: map[string]bool{"own-tls2": true}}.WithDecoys(tree)
	model.Walk(tree, func(path model.Path, value any) {
		decoy, _ := path.Lookup(decoys)
		for _, span := range (Twin{Value: decoy}).Differences(value) {
			parts = append(parts, span.In(Text(value)))
		}
	})
	return parts
}

func TestACredentialIsKnownByItsKey(t *testing.T) {
	for _, text := range []string{
		"password: %s", "PGPASSWORD: %s", "db.passwd: %s", "apiToken: %s", "TOKEN_GITHUB: %s", "passwordHash: %s", "secret: %s", "clientSecret: %s", "secretKey: %s",
		"AWS_SECRET_ACCESS_KEY: %s", "APIKey: %s", "tls.key: %s", "key: %s", "secretKeyBase: %s", "authSecret: %s", "slackWebhookUrl: %s", "password: {value: %s}",
		"tokens: [%s]", "secrets: {A: %s}", "secretEnv: {A: %s}", "env: [{name: DB_PASS, value: %s}]", "parameters: [{name: db.password, value: %s}]",
		"args: [--password, %s]", "extra: [{kind: Secret, stringData: {a: %s}}]", "{existingSecret: '', secretKey: %s}",
	} {
		testfiles.Equal(t, []string{text, "hunter2"}, append([]string{text}, hiddenIn(t, fmt.Sprintf(text, "hunter2"))...))
	}
	testfiles.Equal(t, []string{"123456"}, hiddenIn(t, "password: 123456"))
}

func TestWhatOnlyNamesOrConfiguresASecretIsNone(t *testing.T) {
	for _, text := range []string{
		"existingSecret: db2", "secretName: db2", "tlsSecret: web-tls", "secret: own-tls2", "imagePullSecrets: [registry]", "passwordKey: admin-password",
		"{existingSecret: db, secretKey: admin-password}", "secretKeys: {password: db-password}", "secretKeyRef: {name: a1, key: a1}", "passwordFile: a1", "tokenTTL: 3600s",
		"usePassword: 'yes'", "maxTokens: 4096", "topologyKey: kubernetes.io/hostname", "tolerations: [{key: gpu2, effect: NoSchedule}]", "key: tls.crt",
		"secret: {secretName: a1, defaultMode: 420}", "serviceAccountToken: {audience: vault}", "privateKey: /etc/tls/key.pem", "password: $DB_PASSWORD",
		"password: '{{ .Values.global.word }}'", "password: ${WORD}", "password: 'ENC[AES256_GCM,data:abc]'", "password: ''", "token: true",
		"url: ssh://git@example.com/a?ref=v1", "url: https://example.com:8080/a@b", "image: example.com/a@sha256:abc", "note: the password is set below",
		`script: "TOKEN=$(cat a)\nrun --password \"$WORD\""`,
	} {
		if got := hiddenIn(t, text); got != nil {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestACredentialIsFoundWithinAText(t *testing.T) {
	for text, want := range map[string]string{
		"postgres://app:hunter2@db/shop":                                 "postgres://*@db/shop",
		"amqp://app:a/b+c@queue":                                         "amqp://*@queue",
		"https://hunter2@example.com/a.git?ref=v1&sig=abc":               "https://*@example.com/a.git?ref=v1&sig=*",
		"app:hunter2@tcp(db)/shop":                                       "app:*@tcp(db)/shop",
		"run --password hunter2 --token=abc -v":                          "run --password * --token=* -v",
		"host=db;Password=hunter2;user=app":                              "host=db;Password=*;user=app",
		`{"user":"app","password":"hunter2"}`:                            `{"user":"app","password":"*"}`,
		"[db]\npassword = two words\nport = 1":                           "[db]\npassword = *\nport = 1",
		"requirepass hunter2\nport 1":                                    "requirepass *\nport 1",
		"cp a/b+c/password=hunter2 token/a":                              "cp a/b+c/password=* token/a",
		"<password>hunter2</password>":                                   "<password>*</password>",
		"curl -H 'Authorization: Bearer abc' host":                       "curl -H 'Authorization: Bearer *' host",
		"a\n-----BEGIN PRIVATE KEY-----\nAB\nCD\n-----END PRIVATE KEY--": "a\n-----BEGIN PRIVATE KEY-----\n*\n-----END PRIVATE KEY--",
		"token: |\n  ab\n  cd\nimage: password\n":                        "token: |\n  *\nimage: password\n",
		"env:\n- name: A_TOKEN\n  value: abc\n- name: B\n  value: abc\n": "env:\n- name: A_TOKEN\n  value: *\n- name: B\n  value: abc\n",
		"values: |\n  a: b\n  token: >\n    abc\n  c: d\n":               "values: |\n  a: b\n  token: >\n    *\n  c: d\n",
	} {
		testfiles.Equal(t, want, Hide(text, Differences(text, Finder{}.withDecoysInText(text)), "*"))
	}
}

func TestNoLetterOfASecretShowsBesideItsDecoy(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(24, 0)), []rune("az09AZfg é中!:=\"/@,-\n")
	for range 5000 {
		text := make([]rune, 1+random.IntN(20))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		shown := Hide("before "+string(text)+" after", Differences("before "+string(text)+" after", "before "+Decoy(string(text)).(string)+" after"), "*")
		if middle := strings.TrimSuffix(strings.TrimPrefix(shown, "before "), " after"); strings.ContainsFunc(middle, isWordRune) {
			t.Fatalf("%q shows as %q", string(text), shown)
		}
	}
}

func TestAnErrorKeepsItsKindAndLosesItsLogin(t *testing.T) {
	err := InError(fmt.Errorf("secrets.yaml: reading https://a:hunter2@example.com/b?sig=abc: %w", io.EOF))
	testfiles.Equal(t, "secrets.yaml: reading https://[redacted]@example.com/b?sig=[redacted]: EOF", err.Error())
	testfiles.Equal(t, true, errors.Is(err, io.EOF) && errors.Unwrap(err) == nil)
}

func FuzzDecoysInText(f *testing.F) {
	f.Add("values: |\n  token: >\n    abc\nurl: https://a:b@c?d=e\n")
	f.Fuzz(func(t *testing.T, text string) {
		if shown := Hide(text, Differences(text, Finder{}.withDecoysInText(text)), ""); len(shown) > len(text) {
			t.Errorf("%q has grown to %q", text, shown)
		}
	})
}
