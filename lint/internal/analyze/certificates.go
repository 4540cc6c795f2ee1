package analyze

import (
	"bytes"
	"crypto/x509"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/client-go/util/cert"

	"github.com/chartguard/chartguard/lint/internal/manifest"
	"github.com/chartguard/chartguard/lint/internal/timeline"
)

// certificateProblem says why the API server would not accept the certificate of the pods that it calls, as a value of
// facts.BrokenCall.Problem. It is empty unless the case shows which certificate they serve.
func (a *analyzer) certificateProblem(item *timeline.Item, config manifest.Field) (problem string, by *timeline.Item) {
	key, end := calledService(config), item.Run.End
	host := key.Name + "." + key.Namespace + ".svc"
	servers := sync.OnceValue(func() []*timeline.Item { return a.serversOf(key) })
	isMounted := func(namespace, secret string) bool {
		return namespace == key.Namespace && slices.ContainsFunc(servers(), func(server *timeline.Item) bool {
			return server.IsLiveAt(end) && server.Workload.Refers("Secret", secret)
		})
	}
	if config.Get("insecureSkipTLSVerify").True() {
		return "", nil
	}
	if source := item.Annotations["cert-manager.io/inject-ca-from"]; source != "" {
		return a.requestedNameProblem(source, host, end, isMounted)
	}
	bundle, _ := base64.StdEncoding.DecodeString(config.Get("caBundle").Text())
	authorities, err := cert.ParseCertsPEM(bundle)
	if err != nil {
		return "", nil
	}
	if _, overwritten := a.BundleWriter(item); overwritten {
		return "", nil
	}
	for _, secret := range a.OfKind("Secret") {
		if !secret.IsLiveAt(end) || !isMounted(secret.Namespace, secret.Name) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(secret.Data())) {
			chain, err := cert.ParseCertsPEM([]byte(secret.Data()[name].Text))
			if err != nil {
				continue
			}
			switch isNamed, isTrusted := chain[0].VerifyHostname(host) == nil, mayBeIssuedBy(chain, authorities); {
			case isNamed && isTrusted:
				return "", nil
			case isNamed:
				problem, by = "untrusted", secret
			case isTrusted && problem == "" && (len(chain[0].DNSNames) > 0 || !slices.ContainsFunc(authorities, chain[0].Equal)):
				problem, by = "wrong-name", secret
			}
		}
	}
	return problem, by
}

// mayBeIssuedBy compares the IDs of keys, since the emulator's certificates have no real signature.
func mayBeIssuedBy(chain, authorities []*x509.Certificate) bool {
	return slices.ContainsFunc(chain, func(link *x509.Certificate) bool {
		return slices.ContainsFunc(authorities, func(authority *x509.Certificate) bool {
			return link.Equal(authority) || len(link.AuthorityKeyId) == 0 || len(authority.SubjectKeyId) == 0 || bytes.Equal(link.AuthorityKeyId, authority.SubjectKeyId)
		})
	})
}

// requestedNameProblem looks at the cert-manager Certificates whose Secrets the server mounts. source names the one
// whose CA is injected, as NAMESPACE/NAME.
func (a *analyzer) requestedNameProblem(source, host string, when timeline.Moment, isMounted func(namespace, secret string) bool) (problem string, by *timeline.Item) {
	for _, request := range a.CustomResources() {
		if request.Group != "cert-manager.io" || request.Kind != "Certificate" || !request.IsLiveAt(when) || !isMounted(request.Namespace, secretCreatedBy(request)) {
			continue
		}
		if (&x509.Certificate{DNSNames: request.Get("spec", "dnsNames").List()}).VerifyHostname(host) == nil {
			return "", nil
		}
		if !request.Get("spec", "isCA").True() && (problem == "" || strings.HasSuffix(source, "/"+request.Name)) {
			problem, by = "wrong-name", request
		}
	}
	return problem, by
}
