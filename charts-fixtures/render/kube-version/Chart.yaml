apiVersion: v2
name: kube-version
version: 1.0.0
kubeVersion: ">=1.25.0-0 <1.30.0-0"
