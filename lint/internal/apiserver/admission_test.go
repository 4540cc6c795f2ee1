package apiserver

import (
	"strings"
	"testing"

	"github.com/chartguard/chartguard/lint/internal/kube"
	"github.com/chartguard/chartguard/lint/internal/manifest"
)

func TestPodSecurityBeginsWithItsVersion(t *testing.T) {
	o := parse(t, workloadWith("Deployment", "", podSpec("hostPID: true", "")))
	namespace := Namespace{Labels: map[string]string{"pod-security.kubernetes.io/enforce": "baseline"}}
	if got := New(kube.Version{Minor: 22}).Admit(o, namespace).Denials; len(got) > 0 {
		t.Errorf("1.22 gives %+v", got)
	}
	if got := server.Admit(o, namespace).Denials; len(got) != 1 || !got[0].Tolerated || !strings.Contains(got[0].Fix, "hostPID") {
		t.Errorf("1.34 gives %+v", got)
	}
}

func TestAQuotaCountsWhatALimitRangeAdds(t *testing.T) {
	namespace := Namespace{LimitRanges: []*manifest.Object{parse(t, object("v1", "LimitRange", "spec: {limits: [{type: Container, default: {memory: 1Gi}}]}"))}}
	quota := parse(t, object("v1", "ResourceQuota", "spec: {hard: {limits.memory: 2Gi, count/deployments.apps: 1, secrets: 0}}"))
	admission := server.Admit(parse(t, workload("Deployment", "")), namespace)
	if denial := server.NewBudget(quota).Charge(admission, 3, 0); denial == nil || denial.Detail != "limits.memory would reach 3Gi, and is limited to 2Gi" {
		t.Errorf("three pods give %+v", denial)
	}
	budget := server.NewBudget(quota)
	if denial := budget.Charge(admission, 2, 0); denial != nil {
		t.Errorf("two pods give %+v", denial)
	}
	for _, next := range []Admission{admission, server.Admit(parse(t, object("v1", "Secret", "")), namespace)} {
		if denial := budget.Charge(next, 0, 0); denial == nil || denial.Tolerated {
			t.Errorf("one object too many gives %+v", denial)
		}
	}
}
