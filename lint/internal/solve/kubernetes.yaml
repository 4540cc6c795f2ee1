# Valid values for the fields of Kubernetes that charts leave to their users. Lists have two items and maps two
# keys, and some texts are ones that YAML reads as something else, since that is what breaks templates.
# TAG and 9999 are replaced with a word and a port that differ from key to key.
accessModes: [ReadWriteOnce]
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        preference: {matchExpressions: [{key: pool, operator: Exists}]}
annotations: {example.com/owner-TAG: shop/web, example.com/scrape-TAG: "true"}
args: [--TAG, --verbose]
command: [/bin/TAG, start]
containers: &containers
  - {name: first-TAG, image: "example.com/first:1.0.0"}
  - {name: second-TAG, image: "example.com/second:1.0.0"}
dnsConfig: {options: [{name: edns0}], searches: [example.com]}
env:
  - {name: FIRST_TAG, value: one}
  - {name: SECOND_TAG, value: "8080"}
envFrom:
  - configMapRef: {name: first-TAG}
  - secretRef: {name: second-TAG}
externalIPs: [192.0.2.10, 192.0.2.11]
finalizers: [example.com/first, example.com/second]
hostAliases:
  - {ip: 192.0.2.10, hostnames: [first.example.com]}
  - {ip: 192.0.2.11, hostnames: [second.example.com]}
hostnames: [first.example.com, second.example.com]
imagePullSecrets: [{name: first-TAG}, {name: second-TAG}]
initContainers: *containers
ipFamilies: [IPv4]
labels: {team-TAG: shop, tier-TAG: gold}
lifecycle: {preStop: {exec: {command: [sleep, 5s]}}}
livenessProbe: &probe {exec: {command: [/bin/check]}, periodSeconds: 20}
loadBalancerSourceRanges: [192.0.2.0/24, 198.51.100.0/24]
matchLabels: {team-TAG: shop, tier-TAG: gold}
metricRelabelings: &relabelings
  - {action: drop, sourceLabels: [job], regex: TAG}
  - {action: labeldrop, regex: TAG}
nodeSelector: {pool-TAG: shop, spot-TAG: "true"}
objects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: first-TAG}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: second-TAG}}
persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
ports: [{name: port-TAG, containerPort: 9999}]
readinessProbe: *probe
relabelings: *relabelings
resources: {limits: {memory: 64Gi}, requests: {cpu: 1m}}
securityContext: {runAsGroup: 1000, runAsUser: 1000}
# Prometheus picks its monitors by this label, which is why users add labels to one.
ServiceMonitor.labels: {release: prometheus, tier-TAG: gold}
ServiceMonitor.port: http
PodMonitor.port: http
Service.ports: [{name: port-TAG, port: 9999}]
sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
startupProbe: *probe
strategy: {type: RollingUpdate}
tls: [{hosts: [first.example.com], secretName: tls-TAG}, {hosts: [second.example.com]}]
tolerations:
  - {key: first-TAG, operator: Exists}
  - {key: second-TAG, operator: Exists}
topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone-TAG, whenUnsatisfiable: ScheduleAnyway}
volumeMounts:
  - {name: first-TAG, mountPath: /first-TAG}
  - {name: second-TAG, mountPath: /second-TAG}
volumes:
  - {name: first-TAG, emptyDir: {medium: Memory}}
  - {name: second-TAG, emptyDir: {medium: Memory}}

clusterIP: 10.96.0.50
concurrencyPolicy: Forbid
count: 2
cpu: 100m
digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
dnsPolicy: ClusterFirst
externalTrafficPolicy: Local
host: TAG.example.com
hostname: TAG.example.com
internalTrafficPolicy: Local
interval: 30s
ipFamilyPolicy: SingleStack
limit: 2
loadBalancerIP: 192.0.2.10
maxSurge: 1
maxUnavailable: 1
memory: 128Mi
minAvailable: 1
nodePort: 30999
password: "*s3cret-TAG"
path: /TAG
pathType: Prefix
percentage: 60
podManagementPolicy: Parallel
port: 9999
protocol: TCP
pullPolicy: Always
replicas: 2
schedule: "*/5 * * * *"
scheme: http
seconds: 30
sessionAffinity: ClientIP
size: 1Gi
storage: 1Gi
tag: 1.2.3
threshold: 1
timeout: 10s
timeZone: Etc/UTC
trafficDistribution: PreferClose
unhealthyPodEvictionPolicy: AlwaysAllow
url: https://TAG.example.com
version: 1.33.0
weight: 1
