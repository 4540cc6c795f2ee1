package emulator

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"net"
	"reflect"
	"strings"
)

// certificate has the fields of what sprig's certificate functions return.
type certificate struct{ Cert, Key string }

// certificateRequest is all that a generated certificate depends on.
type certificateRequest struct {
	// keySeed stands for the key, hosts holds the DNS names with a space after each, and issuer is the CA's certificate.
	keySeed, hosts, issuer string
}

func (t functionTable) makeKeysRepeatable() {
	t["genPrivateKey"].run = func(m *machine, _ []any) any {
		return m.generate(certificateRequest{keySeed: m.randomText(letters, ed25519.SeedSize)}).Key
	}
	sprigCertificate := t["genSignedCert"].parameters[4]
	for name := range strings.FieldsSeq("genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey") {
		for i, parameter := range t[name].parameters {
			if parameter == sprigCertificate {
				t[name].parameters[i] = reflect.TypeFor[certificate]()
			}
		}
		t[name].run = func(m *machine, a []any) any {
			request := certificateRequest{keySeed: m.randomText(letters, ed25519.SeedSize)}
			if strings.HasSuffix(name, "WithKey") {
				request.keySeed = a[len(a)-1].(string)
			}
			if !strings.HasPrefix(name, "genCA") {
				request.hosts = checkedHosts(a[1], a[2])
			}
			if strings.HasPrefix(name, "genSigned") {
				request.issuer = a[4].(certificate).Cert
			}
			return m.generate(request)
		}
	}
	t["buildCustomCert"].run = func(_ *machine, a []any) any {
		cert, certErr := base64.StdEncoding.DecodeString(a[0].(string))
		key, keyErr := base64.StdEncoding.DecodeString(a[1].(string))
		if block, _ := pem.Decode(cert); block == nil || certErr != nil || keyErr != nil {
			panic(errors.New("unable to decode certificate"))
		}
		return certificate{string(cert), string(key)}
	}
}

// checkedHosts refuses the addresses and host names that sprig does, and joins the latter.
func checkedHosts(addresses, hosts any) (joined string) {
	list, _ := addresses.([]any)
	for _, address := range list {
		if text, _ := address.(string); net.ParseIP(text) == nil {
			panic(fmt.Errorf("error parsing ip: %v", address))
		}
	}
	list, _ = hosts.([]any)
	for _, host := range list {
		text, isText := host.(string)
		if !isText {
			panic(fmt.Errorf("error processing alternate dns name: %v is not a string", host))
		}
		joined += text + " "
	}
	return joined
}

// generate makes a real certificate, since an upgrade may hand it to Helm's own functions. It has the hosts that were
// asked for and names its issuer's key, but signs itself. Ed25519 takes a thousandth of RSA's time. The key of a
// function WithKey only seeds the one that is returned.
func (m *machine) generate(request certificateRequest) certificate {
	return m.set.library.cachedResult(request, func() any {
		seed := sha256.Sum256([]byte(request.keySeed))
		key := ed25519.NewKeyFromSeed(seed[:])
		id := key.Public().(ed25519.PublicKey)[:20]
		template := &x509.Certificate{
			SerialNumber: big.NewInt(1), IsCA: true, BasicConstraintsValid: true, DNSNames: strings.Fields(request.hosts),
			SubjectKeyId: id, AuthorityKeyId: id,
		}
		if block, _ := pem.Decode([]byte(request.issuer)); block != nil {
			template.AuthorityKeyId = nil
			if issuer, err := x509.ParseCertificate(block.Bytes); err == nil {
				template.AuthorityKeyId = issuer.SubjectKeyId
			}
		}
		cert, certErr := x509.CreateCertificate(nil, template, template, key.Public(), key)
		private, keyErr := x509.MarshalPKCS8PrivateKey(key)
		if err := errors.Join(certErr, keyErr); err != nil {
			panic(err)
		}
		encode := func(kind string, data []byte) string {
			return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
		}
		return certificate{encode("CERTIFICATE", cert), encode("PRIVATE KEY", private)}
	}).(certificate)
}
