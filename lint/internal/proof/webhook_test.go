//go:build proof && linux

package proof

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"

	admissionv1 "k8s.io/api/admission/v1"
)

const podNetworkSocket = "pods.sock"

// serveWebhooks stands in for every pod that the API server calls, and allows all.
// The API server still picks a ready endpoint first, and fails if there is none.
func (p *controlPlane) serveWebhooks(ctx context.Context) error {
	listener, err := net.Listen("unix", p.path(podNetworkSocket))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { listener.Close() })
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer connection.Close()
				if err := p.admit(connection); err != nil {
					log.Printf("simulating a webhook: %v", err)
				}
			}()
		}
	}()
	return nil
}

// admit accepts a tunnel and answers one review in it, so that the endpoint is picked anew for the next.
func (p *controlPlane) admit(connection net.Conn) error {
	if _, err := http.ReadRequest(bufio.NewReader(connection)); err != nil {
		return err
	}
	if _, err := io.WriteString(connection, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return err
	}
	tunnel := tls.Server(connection, &tls.Config{GetCertificate: p.certificateFor})
	defer tunnel.Close()
	request, err := http.ReadRequest(bufio.NewReader(tunnel))
	if err != nil {
		return err
	}
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(request.Body).Decode(&review); err != nil {
		return err
	}
	review.Request, review.Response = nil, &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
	if _, err := fmt.Fprint(tunnel, "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n"); err != nil {
		return err
	}
	return json.NewEncoder(tunnel).Encode(review)
}

func (p *controlPlane) certificateFor(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	certificate, key, err := p.authority.issue(hello.ServerName)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	return &pair, err
}
