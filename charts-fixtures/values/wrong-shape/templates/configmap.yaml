apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  hosts: "{{ range .Values.hosts }}{{ . }} {{ end }}"
