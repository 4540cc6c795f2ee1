package fetch

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/chartguard/chartguard/lint/internal/lazy"
	"github.com/chartguard/chartguard/lint/internal/model"
)

// plainError is worded for people and holds no secret. What libraries wrap it in is dropped, since that has whole URLs.
type plainError string

func (e plainError) Error() string { return string(e) }

func plainf(format string, args ...any) error { return plainError(fmt.Sprintf(format, args...)) }

const errDigest = plainError("the download does not match its digest, so it was changed or damaged; tell the repository's owner")

func tooLarge(what string, limit int64) error {
	return plainf("%s is larger than the limit of %s; check the URL, or vendor the chart", what, model.FormatSize(limit))
}

// statusError is an HTTP status. The server's own words are left out, since they may repeat a login.
type statusError struct {
	host string
	code int
	// what was asked for, and the command that logs in, if they are known.
	what, login string
}

func (e statusError) isRefusal() bool {
	return e.code == http.StatusUnauthorized || e.code == http.StatusForbidden
}

func (e statusError) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.host, e.code, http.StatusText(e.code)))
	if e.what != "" {
		text += " for " + e.what
	}
	switch {
	case e.isRefusal():
		return text + "; check the address and the login, which " + e.login + " sets"
	case e.code == http.StatusNotFound:
		return text + "; check the URL and the chart's name"
	case e.code == http.StatusProxyAuthRequired:
		return text + "; check the login in HTTP_PROXY"
	}
	return text + "; try again later"
}

func connectionError(host string, err error) error {
	if failure, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return plainf("the certificate of %s is not trusted (%v); name its authority with `helm repo add --ca-file` or in SSL_CERT_FILE", host, failure.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return plainf("%s does not speak TLS; use an http URL, or --plain-http for a registry", host)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "remote error" {
		return plainf("%s refused the connection (%v); if it wants a client certificate, name one with `helm repo add --cert-file --key-file`", host, failure.Err)
	}
	unreachable := plainf("%s cannot be reached (%v); check the URL, the network and HTTPS_PROXY", host, err)
	if failure, ok := errors.AsType[*net.DNSError](err); ok && failure.IsNotFound {
		return unreachable
	}
	return transient{error: unreachable}
}

// secretsInURL matches the login and the query of a URL within a text.
var secretsInURL = lazy.Regexp(`(//)[^/\s"]*@|\?[^\s"]+`)

// explain words the failure of a download, without secrets.
func (s *source) explain(err error) error {
	if plain, ok := errors.AsType[plainError](err); ok {
		return plain
	}
	if status, ok := s.statusOf(err); ok {
		if failure := s.loginFailure.Load(); failure != nil && status.isRefusal() {
			return plainf("%s answered %d %s, and %v", status.host, status.code, http.StatusText(status.code), *failure)
		}
		status.login = "`helm repo add --username`"
		if s.isRegistry() {
			status.login = "`helm registry login " + s.address.Host + "`"
		} else if status.host != s.address.Host {
			status.login = "`helm repo add --username --pass-credentials`"
		}
		return status
	}
	if errors.Is(err, content.ErrMismatchedDigest) || errors.Is(err, content.ErrTrailingData) {
		return errDigest
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return plainf("the server's answer cannot be used (%s); check the URL", secretsInURL().ReplaceAllString(err.Error(), "$1"))
}

func (s *source) statusOf(err error) (statusError, bool) {
	if response, ok := errors.AsType[*errcode.ErrorResponse](err); ok {
		return statusError{host: response.URL.Host, code: response.StatusCode}, true
	}
	switch {
	case errors.Is(err, auth.ErrBasicCredentialNotFound):
		return statusError{host: s.address.Host, code: http.StatusUnauthorized}, true
	case errors.Is(err, errdef.ErrNotFound):
		return statusError{host: s.address.Host, code: http.StatusNotFound}, true
	}
	return errors.AsType[statusError](err)
}

func isNotFound(err error) bool {
	status, ok := errors.AsType[statusError](err)
	return ok && status.code == http.StatusNotFound
}
