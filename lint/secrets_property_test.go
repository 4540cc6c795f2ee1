package lint

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/testfiles"
)

// filters each make another text of a text.
var filters = []string{
	"b64enc", "b32enc", "upper", "lower", "title", "swapcase", "quote", "squote", "toJson", "toYaml", "urlquery", "html", "js", "sha256sum", "sha1sum",
	"indent 4", "nindent 2", "trunc 9", "substr 2 14", "repeat 2", "nospace", "kebabcase", "camelcase", "wrap 8", `replace "-" " "`, `splitList "-" | last`,
	`printf "user:%s@host"`, `printf "%q"`, `printf "%x"`, `cat "Bearer"`, `dict "field" | toJson`, `list "one" | join "/"`, `list | toYaml`, "b64enc | b64dec",
	`dict "field" | toYaml | fromYaml | values | first`, `include "pass-on"`, `default "none"`, `htpasswd "user"`,
}

// secretOrigins each give the template a secret, and say how it reads that.
var secretOrigins = map[string]func(text string) (files testfiles.Files, read string){
	"a key of the defaults": func(text string) (testfiles.Files, string) {
		return testfiles.Files{"c/values.yaml": fmt.Sprintf("db: {password: %q}", text), "shop.yaml": helmRelease("shop", "c", "")}, ".Values.db.password"
	},
	"an entry of env": func(text string) (testfiles.Files, string) {
		return testfiles.Files{"shop.yaml": helmRelease("shop", "c", fmt.Sprintf("  values: {env: [{name: API_TOKEN, value: %q}]}", text))}, "(first .Values.env).value"
	},
	"a Secret": func(text string) (testfiles.Files, string) {
		values := base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "motto: %q", text))
		return testfiles.Files{"shop.yaml": helmRelease("shop", "c", "  valuesFrom: [{kind: Secret, name: own}]") +
			"---\napiVersion: v1\nkind: Secret\nmetadata: {name: own, namespace: web}\ndata: {values.yaml: " + values + "}"}, ".Values.motto"
	},
	"a Secret's entry": func(text string) (testfiles.Files, string) {
		return testfiles.Files{"shop.yaml": helmRelease("shop", "c", "  valuesFrom: [{kind: Secret, name: own, valuesKey: a, targetPath: motto}]") +
			fmt.Sprintf("---\napiVersion: v1\nkind: Secret\nmetadata: {name: own, namespace: web}\nstringData: {a: %q}", text)}, ".Values.motto"
	},
	"a URL": func(text string) (testfiles.Files, string) {
		return testfiles.Files{"shop.yaml": helmRelease("shop", "c", fmt.Sprintf("  values: {address: 'https://example.com/?sig=%s'}", text))}, `(.Values.address | splitList "=" | last)`
	},
	"an Application's text": func(text string) (testfiles.Files, string) {
		return testfiles.Files{"shop.yaml": application("shop", fmt.Sprintf("source: {path: c, helm: {values: %q}}", "auth:\n  token: |-\n    "+text+"\n"))}, ".Values.auth.token"
	},
	"a decrypted file": func(text string) (testfiles.Files, string) {
		return testfiles.Files{"helmfile.yaml": "releases: [{name: shop, chart: ./c, values: [prod.dec.yaml]}]", "prod.dec.yaml": fmt.Sprintf("motto: %q", text)}, ".Values.motto"
	},
	"a helmfile's environment": func(text string) (testfiles.Files, string) {
		return testfiles.Files{
			"helmfile.yaml.gotmpl": fmt.Sprintf("environments: {default: {values: [{apiKey: %q}]}}\n---\nreleases: [{name: shop, chart: ./c, values: [a.yaml.gotmpl]}]", text),
			"a.yaml.gotmpl":        "motto: {{ .Values.apiKey }}",
		}, ".Values.motto"
	},
}

// secretSinks each put a text where a diff shows it, and a finding may quote it.
var secretSinks = []string{
	proxy + "          env: [{name: A, value: {{ $text | toJson }}}]\n          imagePullPolicy: {{ $text | toJson }}\n",
	proxy + "          ports: [{containerPort: {{ $text | toJson }}}]\n",
	fmt.Sprintf(configMap, "a", "|\n    first line\n    {{- printf \"use %s here\" $text | nindent 4 }}"),
	fmt.Sprintf(configMap, "a", "b\n  {{ $text | toJson }}: c"),
	strings.Replace(proxy, "name: proxy}", "name: proxy, labels: {a: {{ $text | toJson }}}}", 1),
	proxy + `{{ if ne .Chart.Version "1.0.0" }}{{ fail (printf "%s is too weak" $text) }}{{ end }}`,
}

func markedSecret(random *rand.Rand) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	text := []byte("Q7" + strings.Repeat(" ", 22))
	for i := 2; i < len(text); i++ {
		text[i] = letters[random.IntN(len(letters))]
	}
	text[12] = "-_.+"[random.IntN(4)]
	return string(text)
}

// longWord is too long to stand in an output by chance.
var longWord = regexp.MustCompile(`[A-Za-z0-9]{7,}`)

func TestNoFormOfASecretReachesAnyOutput(t *testing.T) {
	t.Parallel()
	const tries = 12
	for name, origin := range secretOrigins {
		for try := range uint64(tries) {
			t.Run(fmt.Sprint(name, " ", try), func(t *testing.T) {
				t.Parallel()
				random := rand.New(rand.NewPCG(try, uint64(len(name))))
				secrets, chain := [2]string{markedSecret(random), markedSecret(random)}, ""
				testfiles.Make(t, nil)
				for range random.IntN(5) {
					// Some chains leave nothing of the secret.
					if longer := chain + " | " + filters[random.IntN(len(filters))]; formOf(t, secrets[0], longer) != formOf(t, secrets[1], longer) {
						chain = longer
					}
				}
				var sides [2]testfiles.Files
				var read string
				for i, text := range secrets {
					sides[i], read = origin(text)
					sides[i][".chartguard.yaml"], sides[i]["c/Chart.yaml"] = "exclude: [c]\nlocalCharts: {c: c}", strings.Replace(chartFile, "1.0.0", fmt.Sprint("1.0.", i), 1)
					sides[i]["c/templates/_a.tpl"] = `{{ define "pass-on" }}{{ . }}{{ end }}`
					sides[i]["c/templates/a.yaml"] = "{{ $text := " + read + chain + " }}\n" + secretSinks[int(try)%len(secretSinks)]
				}
				change(t, sides[0], sides[1])
				outputs := outputsOf(t)
				for _, text := range secrets {
					for _, word := range longWord.FindAllString(text+" "+formOf(t, text, chain), -1) {
						if strings.Contains(outputs, word) && !strings.Contains(formOf(t, markedSecret(random), chain), word) {
							t.Fatalf("%s of %s%s is in:\n%s", word, text, chain, outputs)
						}
					}
				}
			})
		}
	}
}

// outputsOf returns all that lint, diff and inspect say of a change, with their errors.
func outputsOf(t *testing.T) string {
	request := Request{ChangedSince: "main", ShowDropped: true, ShowAllLines: true, Helm: []string{"4"}}
	report, lintErr := runIn(t, request)
	diff, diffErr := diffIn(t, request)
	if report == nil || report.Summary.Releases != 1 || !strings.Contains(fmt.Sprint(string(diff), diffErr), "(hidden") && !strings.Contains(fmt.Sprint(diffErr), "[redacted]") && !strings.Contains(string(diff), "(random") {
		t.Fatalf("the secret has not reached the diff: %v, %v\n%s", lintErr, diffErr, diff)
	}
	declaration := "shop.yaml"
	if report.Releases[0].Deployer == "helmfile" {
		declaration = report.Releases[0].Location.File
	}
	input, inspectErr := inspectIn(t, Request{Paths: []string{declaration}})
	return fmt.Sprint(asJSON(t, report), lintErr, string(diff), diffErr, string(input), inspectErr)
}

// formOf returns what a chain of filters makes of a text.
func formOf(t *testing.T, text, chain string) string {
	t.Helper()
	rendered, err := Render(t.Context(), rooted(t, Request{Paths: []string{"form"}, Overlay: map[string][]byte{
		"form/Chart.yaml":       []byte(chartFile),
		"form/templates/a.yaml": fmt.Appendf(nil, `{{ define "pass-on" }}{{ . }}{{ end }}kind: {{ %q%s | replace "\n" " " | toJson }}`, text, chain),
	}}), RenderOptions{})
	testfiles.Must(t, err)
	return string(rendered)
}
