package fetch

import (
	"compress/gzip"
	"crypto/tls"
	"io"
	"net/http"
	"net/url"

	"helm.sh/helm/v3/pkg/getter"
)

// wish says what a request is for.
type wish struct {
	what     string
	limit    int64
	compress bool
}

// get downloads a file with Helm's HTTP getter. It is made directly, since getter.All would load plugins.
func get(next http.RoundTripper, address *url.URL, wanted wish) ([]byte, error) {
	// The getter takes no other type of transport. The empty map keeps HTTP/2 from claiming https.
	shell := &http.Transport{TLSNextProto: map[string]func(string, *tls.Conn) http.RoundTripper{}}
	shell.RegisterProtocol("http", fileGuard{next, wanted})
	shell.RegisterProtocol("https", fileGuard{next, wanted})
	options := []getter.Option{getter.WithTransport(shell), getter.WithUserAgent(userAgent)}
	if !wanted.compress {
		// Some hosts answer with a description of the file otherwise.
		options = append(options, getter.WithAcceptHeader("application/gzip,application/octet-stream,*/*;q=0.1"))
	}
	helm, err := getter.NewHTTPGetter(options...)
	if err != nil {
		return nil, err
	}
	data, err := helm.Get(address.String())
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

// fileGuard caps what the getter reads, and reports a status itself, since the getter's error has it only as text.
type fileGuard struct {
	next http.RoundTripper
	wish
}

func (g fileGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if g.compress {
		request = request.Clone(request.Context())
		request.Header.Set("Accept-Encoding", "gzip")
	}
	response, err := g.next.RoundTrip(request)
	if err != nil || isRedirect(response) {
		return response, err
	}
	body, err := g.open(response)
	if err != nil {
		response.Body.Close()
		return nil, err
	}
	response.Body = readCloser{body, response.Body}
	return response, nil
}

func (g fileGuard) open(response *http.Response) (io.Reader, error) {
	if response.StatusCode != http.StatusOK {
		return nil, statusError{host: response.Request.URL.Host, code: response.StatusCode, what: g.what}
	}
	if response.ContentLength > g.limit {
		return nil, tooLarge(g.what, g.limit)
	}
	body := capped(response.Body, g.what, g.limit)
	if !g.compress || response.Header.Get("Content-Encoding") != "gzip" {
		return body, nil
	}
	unzipped, err := gzip.NewReader(body)
	if err != nil {
		return nil, err
	}
	return capped(unzipped, g.what, g.limit), nil
}

func isRedirect(response *http.Response) bool {
	return response.StatusCode/100 == 3 && response.Header.Get("Location") != ""
}

type readCloser struct {
	io.Reader
	io.Closer
}
