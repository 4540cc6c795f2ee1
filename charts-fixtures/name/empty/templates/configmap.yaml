{{- define "base" }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
{{- end }}

{{- define "overrides" }}
metadata:
{{- with .Values.metadata }}
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- $base := include "base" . | fromYaml }}
{{- include "overrides" . | fromYaml | mergeOverwrite $base | toYaml }}
