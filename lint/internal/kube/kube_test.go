package kube

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/kubernetes/scheme"
)

func TestServedFollowsTheRelease(t *testing.T) {
	for _, c := range []struct {
		minor  int
		api    string
		served bool
	}{
		{24, "policy/v1beta1/PodSecurityPolicy", true},
		{25, "policy/v1beta1", false},
		{20, "batch/v1/CronJob", false},
		{21, "batch/v1/CronJob", true},
		{21, "extensions/v1beta1/Ingress", true},
		{21, "extensions/v1beta1/Deployment", false},
		{34, "admissionregistration.k8s.io/v1beta1", false},
	} {
		if got := slices.Contains(Served(Version{Minor: c.minor}), c.api); got != c.served {
			t.Errorf("1.%d serves %s: got %v", c.minor, c.api, got)
		}
	}
}

// This fails when the client library is updated and the tables are not.
func TestKnownToClientIsTheLinkedLibrary(t *testing.T) {
	want := []string{"apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1"}
	for _, version := range scheme.Scheme.PrioritizedVersionsAllGroups() {
		want = append(want, version.String())
	}
	slices.Sort(want)
	if diff := cmp.Diff(want, KnownToClient(NewestMinor)); diff != "" {
		t.Error(diff)
	}
}

func TestParseVersions(t *testing.T) {
	for text, want := range map[string]string{
		"": "[v1.37.0]", "1.34": "[v1.34.0]", "v1.27.3-gke.100": "[v1.27.3-gke.100]", "1.30.2+k3s1": "[v1.30.2+k3s1]", "1.30.2-0": "[v1.30.2-0]",
		"1.28, 1.34,1.28": "[v1.34.0 v1.28.0]", "1.28-1.30": "[v1.30.0 v1.29.0 v1.28.0]", "v1.28.3 - v1.29.1,1.9": "[v1.29.1 v1.28.3 v1.9.0]",
	} {
		if got, err := ParseVersions(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("ParseVersions(%q) = %s, %v; want %s", text, got, err, want)
		}
	}
	if all, err := ParseVersions("all"); err != nil || all[0].Short() != "1.37" || all[len(all)-1].Short() != "1.16" {
		t.Errorf("all is %v, %v", all, err)
	}
	for _, text := range []string{"latest", "2.0", "1", "1.28,", "1.34-1.28", "1.28-1.999999999"} {
		if _, err := ParseVersions(text); err == nil {
			t.Errorf("ParseVersions(%q) gives no error", text)
		}
	}
}
