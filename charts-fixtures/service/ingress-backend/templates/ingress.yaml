apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  defaultBackend:
    service:
      name: "{{ .Release.Name }}"
      port: {name: ui}
