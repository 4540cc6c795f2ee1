apiVersion: v1
kind: Service
metadata:
  name: admin
spec:
  type: NodePort
  ports:
    - {name: main, port: 80, nodePort: {{ .Values.adminPort }}}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: NodePort
  ports:
    - {name: main, port: 80, nodePort: {{ .Values.webPort }}}
