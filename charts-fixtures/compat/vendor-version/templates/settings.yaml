apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
  modern: {{ semverCompare ">=1.21" .Capabilities.KubeVersion.Version | quote }}
