apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "0 3 29 2 *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          volumes:
            - name: data
              persistentVolumeClaim: {claimName: data}
          containers:
            - name: backup
              image: backup:1.0
              volumeMounts:
                - {name: data, mountPath: /data}
