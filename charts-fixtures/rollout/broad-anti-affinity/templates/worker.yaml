apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: shop, component: worker}
  template:
    metadata:
      labels: {app: shop, component: worker}
    spec:
      containers:
        - name: worker
          image: worker:1.0
