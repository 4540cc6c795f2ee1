apiVersion: v1
kind: ConfigMap
metadata: {name: store, namespace: default}
