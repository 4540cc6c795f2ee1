//go:build proof && linux

package proof

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// controlPlane is etcd and Kubernetes' three servers, on loopback, with their state in one folder.
type controlPlane struct {
	folder    string
	authority *authority
	config    *rest.Config
	client    *kubernetes.Clientset
	servers   []*exec.Cmd

	// balanced holds the namespaces whose Services get an address.
	balanced sync.Map
	// defaultClass is held by each case that has claims, and held alone by one that changes the default class.
	defaultClass sync.RWMutex
}

const (
	kubeconfigText = `{apiVersion: v1, kind: Config, current-context: proof,
  clusters: [{name: proof, cluster: {server: %q, certificate-authority: %q}}],
  users: [{name: proof, user: {token: %q}}],
  contexts: [{name: proof, context: {cluster: proof, user: proof}}]}`

	// egressText sends all that the API server has to say to pods into a socket of the suite.
	egressText = `{apiVersion: apiserver.k8s.io/v1beta1, kind: EgressSelectorConfiguration, egressSelections: [
  {name: cluster, connection: {proxyProtocol: HTTPConnect, transport: {uds: {udsName: %q}}}}]}`
)

func (p *controlPlane) path(name string) string { return filepath.Join(p.folder, name) }

func (p *controlPlane) start(ctx context.Context) error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	etcd, peers := "http://127.0.0.1:"+ports[0], "http://127.0.0.1:"+ports[1]
	if err := p.configure("https://127.0.0.1:" + ports[2]); err != nil {
		return err
	}
	if err := p.spawn("etcd", "--data-dir="+p.path("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+etcd, "--advertise-client-urls="+etcd, "--listen-peer-urls="+peers); err != nil {
		return err
	}
	if err := p.spawn("kube-apiserver", "--etcd-servers="+etcd, "--secure-port="+ports[2],
		"--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--tls-cert-file="+p.path("server.crt"), "--tls-private-key-file="+p.path("server.key"),
		"--service-account-key-file="+p.path("server.crt"), "--service-account-signing-key-file="+p.path("server.key"),
		"--service-account-issuer=proof", "--token-auth-file="+p.path("tokens.csv"), "--authorization-mode=RBAC",
		"--service-cluster-ip-range=10.96.0.0/16", "--allow-privileged",
		"--enable-aggregator-routing", "--egress-selector-config-file="+p.path("egress.yaml"),
		"--enable-admission-plugins=PodNodeSelector", "--disable-admission-plugins=TaintNodesByCondition"); err != nil {
		return err
	}
	if err := p.await(ctx, "kube-apiserver", func() error { return p.client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() }); err != nil {
		return err
	}
	common := []string{"--kubeconfig=" + p.path("kubeconfig"), "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400"}
	if err := p.spawn("kube-scheduler", common...); err != nil {
		return err
	}
	// The two controllers that are left out would find that no kubelet answers.
	if err := p.spawn("kube-controller-manager", append(common, "--controllers=*,-nodelifecycle,-attachdetach",
		"--flex-volume-plugin-dir="+p.path("plugins"))...); err != nil {
		return err
	}
	return p.await(ctx, "kube-controller-manager", func() error { return p.hasServiceAccount(ctx, "default") })
}

func (p *controlPlane) hasServiceAccount(ctx context.Context, namespace string) error {
	_, err := p.client.CoreV1().ServiceAccounts(namespace).Get(ctx, "default", metav1.GetOptions{})
	return err
}

// configure makes the credentials, the servers' files and the suite's own client.
func (p *controlPlane) configure(server string) (err error) {
	if p.authority, err = newAuthority(); err != nil {
		return err
	}
	certificate, key, err := p.authority.issue("127.0.0.1")
	if err != nil {
		return err
	}
	token := rand.Text()
	for name, text := range map[string][]byte{
		"ca.crt": p.authority.pem(), "server.crt": certificate, "server.key": key,
		"tokens.csv":  []byte(token + ",admin,admin,system:masters\n"),
		"kubeconfig":  fmt.Appendf(nil, "---\n"+kubeconfigText, server, p.path("ca.crt"), token),
		"egress.yaml": fmt.Appendf(nil, "---\n"+egressText, p.path(podNetworkSocket)),
	} {
		if err := os.WriteFile(p.path(name), text, 0o600); err != nil {
			return err
		}
	}
	p.config = &rest.Config{
		Host: server, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: p.authority.pem()},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	}
	p.client, err = kubernetes.NewForConfig(p.config)
	return err
}

func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

// command returns a process that dies with the suite, and that inherits nothing which could name another cluster.
func (p *controlPlane) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// With SSL_CERT_FILE the API server trusts the simulated webhook, so charts need no caBundle.
	cmd.Env = []string{"HOME=" + p.folder, "KUBECONFIG=" + p.path("kubeconfig"), "SSL_CERT_FILE=" + p.path("ca.crt")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

func (p *controlPlane) spawn(name string, args ...string) error {
	log, err := os.Create(p.path(name + ".log"))
	if err != nil {
		return err
	}
	defer log.Close()
	server := p.command(context.Background(), name, args...)
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		return err
	}
	p.servers = append(p.servers, server)
	return nil
}

func (p *controlPlane) await(ctx context.Context, name string, ready func() error) error {
	if err := eventually(ctx, ready); err != nil {
		const shown = 2000
		log, _ := os.ReadFile(p.path(name + ".log"))
		return fmt.Errorf("%s did not start: %w\n%s", name, err, log[max(len(log)-shown, 0):])
	}
	return nil
}

func (p *controlPlane) stop() {
	for _, server := range slices.Backward(p.servers) {
		// Both fail only for a server that has ended.
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	os.RemoveAll(p.folder)
}
