package analyze

import (
	"regexp"
	"strings"

	"github.com/chartguard/chartguard/lint/internal/timeline"
)

var (
	// notHosts matches the parts of an address or a command that name a user, a database or a path.
	notHosts = regexp.MustCompile(`[^\s/]*@|\)/\S*|(?i:\b(?:user(?:name| id)?|database(?:name)?|dbname|password)=)[^\s;&]*|` +
		`\s(?:-[UuDd] ?|--(?:user|username|dbname|database) )[^\s;]+`)
	aroundHost  = regexp.MustCompile(`[\w:+]*://([^/\s]+)\S*`)
	dottedWord  = regexp.MustCompile(`[\w][-\w.]*`)
	numberedPod = regexp.MustCompile(`-\d+$`)
)

// hostsIn returns the words of a command or an address that could be hosts, each split at its dots.
func hostsIn(text string) [][]string {
	var hosts [][]string
	for _, word := range dottedWord.FindAllString(notHosts.ReplaceAllString(aroundHost.ReplaceAllString(text, " $1"), " "), -1) {
		hosts = append(hosts, strings.Split(word, "."))
	}
	return hosts
}

// answersTo reports whether a host is a Service's name, or that of a StatefulSet's pod under it. An empty second
// label is what remains of a variable for the namespace, and matches any.
func answersTo(service *timeline.Item, host []string) bool {
	if len(host) > 1 && host[0] != service.Name && numberedPod.MatchString(host[0]) {
		host = host[1:]
	}
	return host[0] == service.Name && (len(host) == 1 || host[1] == "" || host[1] == service.Namespace)
}
