apiVersion: v1
kind: ConfigMap
metadata: {name: shop, namespace: default}
