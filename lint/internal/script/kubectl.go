package script

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var kubectls = []string{"kubectl", "oc"}

// Request is what one kubectl command does with one object, or with a list of one kind.
type Request struct {
	// Command is kubectl's: "get", "wait", "delete", "create", "apply", "replace", "patch", "label", "annotate", "scale",
	// "exec", "logs", "rollout status" or "rollout restart".
	Command string
	// Resource is as typed, in lower case: "pvc", "deployments.apps". It and the other texts may be Unknown.
	Resource string
	// Name is empty for a list. Namespace is empty for the pod's own.
	Name, Namespace, Selector string
	AllNamespaces             bool
	// AbsenceIsFine is set if the command succeeds when the object does not exist.
	AbsenceIsFine bool
	// Waits is set for a deletion that ends only when the object has gone.
	Waits bool
	// ServerSide is set for a server-side apply.
	ServerSide bool
	// Labels are those that "label" sets. One that it removes is empty.
	Labels map[string]string
	// Replicas is the number to which "scale" scales, or -1 if that is not known.
	Replicas int
	// Guessed is set if it comes from the arguments of another program, which may ask in another way.
	Guessed bool
}

const kubectlValued = "-n --namespace -l --selector -o --output -f --filename -p --patch --type --for --timeout --replicas -c --container " +
	"--field-selector --from-literal --from-file --from-env-file --cert --key --image --from --grace-period --request-timeout --patch-file " +
	"--subresource --template --sort-by --field-manager --tail --since -v -k --kustomize --raw --kubeconfig --context -s --server --token --as " +
	"--docker-server --docker-username --docker-password --docker-email --clusterrole --role --serviceaccount --verb --resource"

// kubectl returns the requests of a command line, and what it prints. read returns a file that it is given.
func kubectl(args []string, read func(file string) string) (requests []Request, output string) {
	line := parseArguments(args, kubectlValued)
	command, operands := line.operand(0), line.operands[min(1, len(line.operands)):]
	if command == "rollout" && len(operands) > 0 {
		command, operands = command+" "+operands[0], operands[1:]
	}
	common := Request{
		Command: command, Namespace: line.option("-n", "--namespace"), Selector: line.option("-l", "--selector"), Replicas: -1,
		AllNamespaces: line.option("-A", "--all-namespaces") == "true", ServerSide: line.option("--server-side") == "true",
		AbsenceIsFine: line.option("--ignore-not-found") == "true" || line.option("--for") == "delete",
		Waits:         command == "delete" && line.option("--wait") != "false",
	}
	if line.option("--field-selector") != "" {
		common.Selector = Unknown
	}
	if replicas, err := strconv.Atoi(line.option("--replicas")); err == nil {
		common.Replicas = replicas
	}
	files := slices.Concat(line.options["-f"], line.options["--filename"])
	switch {
	// With other credentials, or another cluster, nothing is known of the request.
	case line.option("--kubeconfig", "--context", "-s", "--server", "--token", "--as", "--raw", "--subresource") != "":
	case command == "exec" || command == "logs":
		requests = targetsOf(common, []string{"pods", Unknown})
	case !slices.Contains([]string{"get", "wait", "delete", "create", "apply", "replace", "patch", "label", "annotate", "scale", "rollout status", "rollout restart"}, command):
	case len(files) > 0 || command == "apply":
		for _, file := range files {
			requests = append(requests, objectsIn(common, read(file))...)
		}
	case command == "create":
		requests = created(common, operands)
	default:
		requests = targetsOf(common, operands)
	}
	if dryRun := cmp.Or(line.option("--dry-run", "--local"), "none"); dryRun == "none" || dryRun == "false" {
		return requests, Unknown
	}
	// A dry run's manifest is usually piped into an apply.
	if len(requests) == 1 && command == "create" {
		return nil, fmt.Sprintf("{kind: %s, metadata: {name: '%s', namespace: '%s'}}", requests[0].Resource, requests[0].Name, requests[0].Namespace)
	}
	return nil, Unknown
}

// created reads `create KIND NAME`, where a Secret and a Service have their type in between.
func created(request Request, operands []string) []Request {
	if len(operands) > 2 && slices.Contains([]string{"secret", "service", "svc"}, operands[0]) {
		operands = []string{operands[0], operands[2]}
	}
	if len(operands) < 2 || operands[0] == "token" {
		return nil
	}
	return targetsOf(request, operands[:2])
}

// targetsOf reads `KIND[,KIND] [NAME...]` or `KIND/NAME...`, and any labels after that.
func targetsOf(request Request, operands []string) (requests []Request) {
	var names []string
	for _, operand := range operands {
		if key, value, isPair := strings.Cut(operand, "="); isPair || strings.HasSuffix(operand, "-") {
			if request.Labels == nil {
				request.Labels = map[string]string{}
			}
			request.Labels[strings.TrimSuffix(key, "-")] = value
		} else {
			names = append(names, operand)
		}
	}
	add := func(resource, name string) {
		request.Resource, request.Name = strings.ToLower(resource), name
		requests = append(requests, request)
	}
	if len(names) == 0 || strings.Contains(names[0], "/") {
		for _, name := range names {
			resource, name, _ := strings.Cut(name, "/")
			add(resource, name)
		}
		return requests
	}
	for resource := range strings.SplitSeq(names[0], ",") {
		if len(names) == 1 {
			add(resource, "")
		}
		for _, name := range names[1:] {
			add(resource, name)
		}
	}
	return requests
}

// objectsIn returns a request for each object of a manifest, or one for an unknown object if it cannot be read.
func objectsIn(request Request, manifest string) (requests []Request) {
	for decoder := yaml.NewDecoder(strings.NewReader(manifest)); ; {
		var object struct {
			APIVersion string `yaml:"apiVersion"`
			Kind       string
			Metadata   struct{ Name, Namespace string }
		}
		if decoder.Decode(&object) != nil {
			break
		}
		if found := request; object.Kind != "" {
			found.Resource, found.Name, found.Namespace = strings.ToLower(object.Kind), cmp.Or(object.Metadata.Name, Unknown), cmp.Or(object.Metadata.Namespace, request.Namespace)
			if group, _, grouped := strings.Cut(object.APIVersion, "/"); grouped {
				found.Resource += "." + group
			}
			requests = append(requests, found)
		}
	}
	if len(requests) == 0 {
		request.Resource, request.Name = Unknown, Unknown
		return []Request{request}
	}
	return requests
}

// awaitedBy reads a waiting program's `job NAME` or `pod -l SELECTOR`.
func awaitedBy(program string, args []string) []Request {
	if !isWaiter(program) {
		return nil
	}
	line := parseArguments(args, "-n --namespace -l --selector")
	// A suffix says how to treat a failed pod.
	kind, _, _ := strings.Cut(line.operand(0), "-")
	if !slices.Contains([]string{"job", "pod", "deployment", "statefulset"}, kind) {
		return nil
	}
	request := Request{Command: "wait", Namespace: line.option("-n", "--namespace"), Selector: line.option("-l", "--selector"), Guessed: true}
	return targetsOf(request, append([]string{kind}, line.operands[1:min(2, len(line.operands))]...))
}
