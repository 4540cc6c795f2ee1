apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: {app: web}
  ports:
    - name: http
      port: {{ .Values.servce.port }}
    {{- if .Values.metrics.enabled }}
    - name: http
      port: {{ .Values.metrics.port }}
    {{- end }}
