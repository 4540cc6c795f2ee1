# Each change sets some keys of a valid object. Nothing here says what is right: the API server does.
objects:
  Pod:
    apiVersion: v1
    metadata: &metadata {name: web}
    spec: &pod {containers: &containers [{name: web, image: "web:1.0"}]}
  Deployment: &workload
    apiVersion: apps/v1
    metadata: *metadata
    spec:
      selector: {matchLabels: {app: web}}
      template: {metadata: {labels: {app: web}}, spec: *pod}
  StatefulSet: *workload
  DaemonSet: *workload
  ReplicaSet: *workload
  ReplicationController:
    apiVersion: v1
    metadata: *metadata
    spec: {template: {metadata: {labels: {app: web}}, spec: *pod}}
  Job:
    apiVersion: batch/v1
    metadata: *metadata
    spec: &job {template: {metadata: {}, spec: {restartPolicy: Never, containers: *containers}}}
  CronJob:
    apiVersion: batch/v1
    metadata: *metadata
    spec: {schedule: "0 3 * * *", jobTemplate: {spec: *job}}
  Service: {apiVersion: v1, metadata: *metadata, spec: {ports: [{port: 80}]}}
  Ingress:
    apiVersion: networking.k8s.io/v1
    metadata: *metadata
    spec:
      rules: [{http: {paths: [{path: /, pathType: Prefix, backend: &backend {service: {name: web, port: {number: 80}}}}]}}]
  ConfigMap: &bare {apiVersion: v1, metadata: *metadata}
  Secret: *bare
  ServiceAccount: *bare
  Namespace: *bare
  PersistentVolumeClaim:
    apiVersion: v1
    metadata: *metadata
    spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  Role: &role
    apiVersion: rbac.authorization.k8s.io/v1
    metadata: *metadata
    rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  ClusterRole: *role
  RoleBinding: &binding
    apiVersion: rbac.authorization.k8s.io/v1
    metadata: *metadata
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    subjects: [{kind: ServiceAccount, name: web, namespace: default}]
  ClusterRoleBinding: *binding
  HorizontalPodAutoscaler:
    apiVersion: autoscaling/v2
    metadata: *metadata
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
  PodDisruptionBudget: {apiVersion: policy/v1, metadata: *metadata, spec: {maxUnavailable: 1}}
  NetworkPolicy: {apiVersion: networking.k8s.io/v1, metadata: *metadata, spec: {podSelector: {}}}
  IngressClass: {apiVersion: networking.k8s.io/v1, metadata: *metadata, spec: {controller: example.com/edge}}
  PriorityClass: {apiVersion: scheduling.k8s.io/v1, metadata: *metadata, value: 1}
  StorageClass: {apiVersion: storage.k8s.io/v1, metadata: *metadata, provisioner: example.com/disk}
  CSIDriver: {apiVersion: storage.k8s.io/v1, metadata: *metadata, spec: {}}
  Lease: {apiVersion: coordination.k8s.io/v1, metadata: *metadata}
  ValidatingWebhookConfiguration: &webhooks
    apiVersion: admissionregistration.k8s.io/v1
    metadata: *metadata
    webhooks:
      - name: check.example.com
        sideEffects: None
        admissionReviewVersions: [v1]
        clientConfig: {service: {name: guard, namespace: default}}
  MutatingWebhookConfiguration: *webhooks
  PersistentVolume:
    apiVersion: v1
    metadata: *metadata
    spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], nfs: {server: a, path: /a}}
  CustomResourceDefinition:
    apiVersion: apiextensions.k8s.io/v1
    metadata: {name: samples.validation.example.com}
    spec:
      group: validation.example.com
      scope: Namespaced
      names: {kind: Sample, plural: samples}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]

creations:
  - in: [
      Pod.metadata, Deployment.metadata, StatefulSet.metadata, DaemonSet.metadata, Job.metadata, CronJob.metadata,
      Service.metadata, Ingress.metadata, ConfigMap.metadata, Secret.metadata, ServiceAccount.metadata,
      Namespace.metadata, PersistentVolumeClaim.metadata, Role.metadata, ClusterRole.metadata, RoleBinding.metadata,
      ClusterRoleBinding.metadata, HorizontalPodAutoscaler.metadata, PodDisruptionBudget.metadata,
      NetworkPolicy.metadata, IngressClass.metadata, PriorityClass.metadata, StorageClass.metadata, Lease.metadata,
      CSIDriver.metadata, ValidatingWebhookConfiguration.metadata,
    ]
    changes:
      - {name: Web}
      - {name: 1web}
      - {name: a.b}
      - {name: "a:b"}
      - {name: a_b}
      - {name: web-}
      - {name: a%b}
      - {name: 52 letters}
      - {name: 53 letters}
      - {name: 63 letters}
      - {name: 64 letters}
      - {name: 253 letters}
      - {name: 254 letters}

  - in: [ConfigMap.metadata, Job.spec.template.metadata]
    changes:
      - {labels: {a: 63 letters}}
      - {labels: {a: 64 letters}}
      - {labels: {a: 1.0+build}}
      - {labels: {a: ""}}
      - {labels: {a: null}}
      - {labels: {a: 1}}
      - {labels: {a: true}}
      - {labels: {a/b/c: x}}
      - {labels: {Example.com/a: x}}
      - {labels: [a]}
      - {labels: null}
      - {annotations: {Example.com/A: x}}
      - {annotations: {a b: x}}
      - {annotations: {a: 1}}
      - {annotations: {a: null}}
      - {annotations: {a: 262143 letters}}
      - {annotations: {a: 262144 letters}}
      - {creationTimestamp: null}
      - {label: {a: b}}

  - in: [Deployment, ConfigMap]
    changes: [{status: null}, {extra: null}, {extra: {}}, {Metadata: {}}]

  - in: [Deployment.spec, StatefulSet.spec, DaemonSet.spec, ReplicaSet.spec]
    changes:
      - {selector: null}
      - {selector: {}}
      - {selector: {matchLabels: {app: other}}}
      - {selector: {matchLabels: {app: web, tier: front}}}
      - {selector: {matchExpressions: [{key: app, operator: In, values: [web]}]}}
      - {selector: {matchExpressions: [{key: app, operator: DoesNotExist}]}}
      - {minReadySeconds: "1"}
      - {minReadySeconds: 1.5}
      - {minReadySeconds: 3000000000}

  - in: [Deployment.spec]
    changes:
      - {replicas: null}
      - {minReadySeconds: 599}
      - {minReadySeconds: 600}
      - {minReadySeconds: 700, progressDeadlineSeconds: 701}
      - {progressDeadlineSeconds: 0}
      - {strategy: {type: OnDelete}}
      - {strategy: {type: ""}}
      - {strategy: {type: Recreate, rollingUpdate: null}}
      - {strategy: {type: Recreate, rollingUpdate: {}}}
      - {strategy: {type: Recreate, rollingUpdate: {maxSurge: 1}}}
      - {strategy: {rollingUpdate: {maxSurge: 0}}}
      - {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}}
      - {strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0%}}}
      - {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1%}}}
      - {strategy: {rollingUpdate: {maxSurge: true}}}

  - in: [StatefulSet.spec, DaemonSet.spec]
    changes:
      - {updateStrategy: {type: Recreate}}
      - {updateStrategy: {type: OnDelete}}
      - {updateStrategy: {type: OnDelete, rollingUpdate: {}}}
      - {updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 1}}}

  - in: [DaemonSet.spec]
    changes:
      - {updateStrategy: {rollingUpdate: {maxSurge: 1}}}
      - {updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}
      - {updateStrategy: {rollingUpdate: {maxSurge: 10%, maxUnavailable: 10%}}}
      - {updateStrategy: {rollingUpdate: {maxUnavailable: 0}}}

  - in: [StatefulSet.spec]
    changes:
      - {volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}
      - {volumeClaimTemplates: [{metadata: {name: data, labels: {a: 1.0+build}}, spec: *claim}]}
      - {volumeClaimTemplates: [{metadata: {name: data, annotations: {a b: x}}, spec: *claim}]}
      - volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
        template:
          metadata: {labels: {app: web}}
          spec:
            volumes: [{name: data, secret: {}}]
            containers: [{name: web, image: web, volumeMounts: [{name: data, mountPath: /data}]}]

  - in: [CronJob.spec]
    changes: [{schedule: ""}, {concurrencyPolicy: Forbid}, {concurrencyPolicy: forbid}]

  - in: [CronJob.spec]
    changes:
      - {schedule: "0 0 * * * *"}
      - {schedule: "0 0 * *"}
      - {schedule: "60 0 * * *"}
      - {schedule: "0 0 * * 7"}
      - {schedule: "0 0 L * *"}
      - {schedule: " */5 1-3,7 ? JAN mon "}
      - {schedule: "@daily"}
      - {schedule: "@every 90m"}
      - {schedule: "@reboot"}
      - {timeZone: Etc/GMT+2}
      - {timeZone: ""}
      - {timeZone: Local}
      - {timeZone: UTC+2}
      - {timeZone: GMT+2}
      - {timeZone: GMT+0}
      - {timeZone: null}
      - {timeZone: "UTC+02:00"}
      - {timeZone: America/New York}

  - in: [CustomResourceDefinition.metadata]
    changes: [{name: sample.validation.example.com}, {name: samples}]

  - in: [Secret]
    changes:
      - {type: kubernetes.io/tls}
      - {type: kubernetes.io/tls, stringData: {cert: a, tls.key: a}}
      - {type: kubernetes.io/tls, stringData: {tls.crt: a}}
      - {type: kubernetes.io/tls, stringData: {tls.crt: a}, data: {tls.key: aaaa}}
      - {type: kubernetes.io/tls, data: {tls.crt: "", tls.key: null}}
      - {type: kubernetes.io/dockerconfigjson, stringData: {config.json: "{}"}}
      - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}
      - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{"auths": {'}}
      - {type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: e30=}}
      - {type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: e30=}}
      - {type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: ZTMwPQ==}}
      - {type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: ""}}
      - {type: kubernetes.io/dockercfg, stringData: {.dockercfg: "[]"}}
      - {type: kubernetes.io/dockercfg, stringData: {.dockerconfigjson: "{}"}}
      - {type: kubernetes.io/dockercfg, stringData: {.dockercfg: "{}"}}
      - {type: kubernetes.io/ssh-auth, stringData: {key: a}}
      - {type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: a}}

  - in: [
      Pod.spec, Deployment.spec.template.spec, StatefulSet.spec.template.spec, DaemonSet.spec.template.spec,
      ReplicationController.spec.template.spec, Job.spec.template.spec, CronJob.spec.jobTemplate.spec.template.spec,
    ]
    changes:
      - {restartPolicy: null}
      - {restartPolicy: Always}
      - {restartPolicy: OnFailure}
      - {restartPolicy: never}
      - {containers: []}
      - {initContainers: *containers}
      - {containers: [{name: a, image: a}, {name: a, image: a}]}
      - {serviceAccountName: Web}
      - {serviceAccountName: ""}
      - {priorityClassName: High}
      - {hostname: a.b}
      - {subdomain: a.b}
      - {dnsPolicy: ClusterFirstWithHostNet}
      - {dnsPolicy: Cluster}
      - {nodeSelector: {a: b c}}
      - {nodeSelector: []}
      - {tolerations: {}}
      - {tolerations: [{operator: Exists, value: ""}]}
      - {tolerations: [{key: a, operator: Exists, value: b}]}
      - {imagePullSecrets: [{name: a}, {name: a}]}
      - {imagePullSecrets: [{name: ""}]}
      - {imagePullSecrets: [a]}
      - {hostAliases: [{ip: 192.0.2.1, hostnames: [a]}, {ip: 192.0.2.1, hostnames: [b]}]}
      - topologySpreadConstraints:
          - {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
          - {topologyKey: zone, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}
      - {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 0, whenUnsatisfiable: DoNotSchedule}]}
      - {topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]}
      - {topologySpreadConstraints: [{topologyKey: "", maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]}
      - {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1}]}
      - {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: Never}]}
      - {volumes: [{name: a, secret: {secretName: a, defaultMode: 511}}]}
      - {volumes: [{name: a, secret: {secretName: a, defaultMode: 512}}]}
      - {volumes: [{name: a, configMap: {name: a, defaultMode: -1}}]}
      - {volumes: [{name: a, configMap: {name: a, items: [{key: a, path: a, mode: 644}]}}]}
      - {volumes: [{name: a, projected: {sources: [], defaultMode: 644}}]}
      - {volumes: [{name: a, downwardAPI: {defaultMode: 644}}]}
      - {containers: [&bound {name: a, image: a, ports: [&host {containerPort: 80, hostPort: 80}]}, {name: b, image: b, ports: [*host]}]}
      - {containers: [*bound], initContainers: [{name: b, image: b, ports: [*host]}]}
      - {volumes: [{name: a}]}
      - {volumes: [{emptyDir: {}}]}
      - {volumes: [{name: a.b, emptyDir: {}}]}
      - {volumes: [{name: a, emptyDir: {}}, {name: a, emptyDir: {}}]}
      - {volumes: [{name: a, emptyDir: {}, configMap: {name: a}}]}
      - {volumes: [{name: a, emptyDir: null, configMap: {name: a}}]}
      - {volumes: [{name: a, secret: {}}]}
      - {volumes: [{name: a, secret: {secretName: A_B}}]}
      - {volumes: [{name: a, configMap: {name: "", optional: true}}]}
      - {volumes: [{name: a, persistentVolumeClaim: {claimName: ""}}]}
      - {volumes: [{name: a, hostPath: {}}]}
      - {volumes: [{name: a, emptyDir: {sizeLimit: ""}}]}
      - {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a}]}]}
      - {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a, subPath: /b}]}]}
      - {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /a}]}]}
      - {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}, {name: a, mountPath: /b}]}]}
      - {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 80}]}]}
      - {hostNetwork: true, containers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 81}]}]}
      - {hostNetwork: true, initContainers: [{name: a, image: a, ports: [{containerPort: 80, hostPort: 81}]}]}
      - {containers: [{name: a, image: a, ports: [&http {name: http, containerPort: 80}]}, {name: b, image: b, ports: [*http]}]}

  - in: [
      Pod.spec.containers.0, Deployment.spec.template.spec.containers.0, StatefulSet.spec.template.spec.containers.0,
      Job.spec.template.spec.containers.0,
    ]
    changes:
      - {name: ""}
      - {name: a.b}
      - {image: ""}
      - {imagePullPolicy: ""}
      - {imagePullPolicy: always}
      - {args: [1]}
      - {args: [null]}
      - {command: a}
      - {volumeMounts: [{name: a, mountPath: /a}]}
      - {volumeMounts: [{mountPath: /a}]}
      - {readinessProbe: {}}
      - {readinessProbe: {exec: {command: [a]}, tcpSocket: {port: 80}}}
      - {readinessProbe: {exec: {command: [a]}, tcpSocket: null}}
      - {readinessProbe: {grpc: {port: 80}, successThreshold: 2}}
      - {livenessProbe: {grpc: {port: 80}, successThreshold: 2}}
      - {startupProbe: {httpGet: {path: /}}}
      - {startupProbe: {httpGet: {port: ""}}}
      - {startupProbe: {httpGet: {port: "80"}}}
      - {startupProbe: {tcpSocket: {port: 65536}}}
      - {startupProbe: {tcpSocket: {port: 15 letters}}}
      - {startupProbe: {tcpSocket: {port: 16 letters}}}
      - {securityContext: {privileged: true}}
      - {securityContext: {privileged: true, allowPrivilegeEscalation: false}}
      - {securityContext: {privileged: "true"}}
      - {securityContext: {runAsUser: "1"}}
      - {securityContext: {fsGroup: 1}}
      - {resources: {requests: {cpu: 2}, limits: {cpu: 1500m}}}
      - {resources: {requests: {cpu: 0.5}, limits: {cpu: 500m}}}
      - {resources: {requests: {cpu: 1}, limits: {cpu: 0}}}
      - {resources: {requests: {cpu: 1}, limits: {cpu: null}}}
      - {resources: {requests: {cpu: null}}}
      - {resources: {requests: {cpu: ""}}}
      - {resources: {requests: {memory: 1GB}}}
      - {resources: {requests: {memory: " 1Gi"}}}
      - {ports: [{name: a}]}
      - {ports: [{name: 16 letters, containerPort: 80}]}
      - {ports: [{containerPort: "80"}]}
      - {ports: [{containerPort: 80, protocol: tcp}]}
      - {ports: [{containerPort: 80, hostPort: null}]}
      - {ports: [*http, {name: http, containerPort: 81}]}
      - {ports: [*http, {name: web, containerPort: 80}]}
      - {ports: [*http, {name: web, containerPort: 80, protocol: TCP}]}
      - {ports: [*http, {name: web, containerPort: 80, protocol: UDP}]}
      - {ports: [*host, {containerPort: 81, hostPort: 80}]}
      - {ports: [*host, {containerPort: 81, hostPort: 80, protocol: UDP}]}
      - {ports: [*host, {containerPort: 81, hostPort: 80, hostIP: 0.0.0.0}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: ""}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "spec.podIP"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['a/b']"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.namespace"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "metadata.uid"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "spec.host"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "spec.nodeName"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "spec.serviceAccountName"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "spec.restartPolicy"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "status.phase"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "status.podIP"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "status.podIPs"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "status.hostIP"}}}]}
      - {env: [{name: A, valueFrom: {fieldRef: {fieldPath: "status.hostIPs"}}}]}
      - {env: [{value: a}]}
      - {env: [null]}
      - {env: [{name: A, value: 1}]}
      - {env: [{name: A, value: null}]}
      - {env: [{name: A}, {name: A}]}
      - {env: [{name: A, valueFrom: {}}]}
      - {env: [{name: A, value: a, valueFrom: null}]}
      - {env: [{name: A, value: a, valueFrom: &field {fieldRef: {fieldPath: metadata.name}}}]}
      - {env: [{name: A, value: "", valueFrom: *field}]}
      - {env: [{name: A, valueFrom: {secretKeyRef: &key {name: a, key: a}, configMapKeyRef: *key}}]}
      - {env: [{name: A, valueFrom: {secretKeyRef: {name: "", key: a, optional: true}}}]}
      - {env: [{name: A, valueFrom: {secretKeyRef: {name: A, key: a}}}]}
      - {env: [{name: A, valueFrom: {configMapKeyRef: {name: a}}}]}
      - {envFrom: [{}]}
      - {envFrom: [{secretRef: {name: a}, configMapRef: {name: a}}]}
      - {envFrom: [{secretRef: {name: "", optional: true}}]}

  - in: [Service.spec]
    changes:
      - {type: ""}
      - {type: Headless}
      - {ports: []}
      - {ports: [], clusterIP: None}
      - {ports: [], clusterIPs: [None], clusterIP: None}
      - {ports: [], type: ExternalName, externalName: a.example.com}
      - {type: ExternalName}
      - {type: NodePort, clusterIP: None}
      - {type: LoadBalancer, clusterIP: None}
      - {selector: {a: b c}}
      - {externalTrafficPolicy: Cluster}
      - {externalTrafficPolicy: ""}
      - {externalTrafficPolicy: Local, externalIPs: [192.0.2.1]}
      - {externalTrafficPolicy: Local, type: NodePort}
      - {loadBalancerIP: 192.0.2.1}
      - {loadBalancerSourceRanges: []}
      - {loadBalancerSourceRanges: [192.0.2.0/24]}
      - {loadBalancerSourceRanges: [192.0.2.0/24], type: LoadBalancer}
      - {loadBalancerSourceRanges: [192.0.2.1], type: LoadBalancer}
      - {loadBalancerSourceRanges: [""], type: LoadBalancer}
      - {loadBalancerSourceRanges: [" 192.0.2.1/24 ", "2001:db8::/32", 192.0.02.0/24], type: LoadBalancer}
      - {type: ExternalName, externalName: "https://a.example.com"}
      - {type: ExternalName, externalName: A.example.com}
      - {type: ExternalName, externalName: a.example.com.}
      - {type: ExternalName, externalName: 192.0.2.1}
      - {loadBalancerClass: example.com/a}
      - {allocateLoadBalancerNodePorts: false}
      - {allocateLoadBalancerNodePorts: true, type: NodePort}
      - {ports: [{port: 80}, {name: b, port: 81}]}
      - {ports: [{name: a, port: 80}, {name: a, port: 81}]}
      - {ports: [{name: a, port: 80}, {name: b, port: 80}]}
      - {ports: [{name: a, port: 80}, {name: b, port: 80, protocol: UDP}]}
      - {ports: [{port: 80, nodePort: 30080}], type: NodePort}

  - in: [Service.spec.ports.0]
    changes:
      - {name: 63 letters}
      - {name: a_b}
      - {port: 0}
      - {protocol: HTTP}
      - {targetPort: 0}
      - {targetPort: ""}
      - {targetPort: "80"}
      - {targetPort: 16 letters}
      - {targetPort: 65536}
      - {nodePort: null}
      - {nodePort: 0}
      - {nodePort: 30080}

  - in: [Ingress]
    changes:
      - {spec: {}}
      - {spec: {defaultBackend: *backend}}
      - {spec: {defaultBackend: {}}}
      - {metadata: &annotated {name: web, annotations: {kubernetes.io/ingress.class: a}}, spec: {ingressClassName: a, defaultBackend: *backend}}
      - {metadata: *annotated, spec: {ingressClassName: b, defaultBackend: *backend}}

  - in: [Ingress.spec.rules.0]
    changes: [{host: ""}, {host: "*.example.com"}, {host: "*"}, {host: Example.com}, {host: "a:80"}, {http: null}, {http: {paths: []}}]

  - in: [Ingress.spec.rules.0.http.paths.0]
    changes:
      - {pathType: null}
      - {pathType: Regex}
      - {path: api}
      - {path: ""}
      - {path: null, pathType: Exact}
      - {path: "", pathType: ImplementationSpecific}
      - {path: "*", pathType: ImplementationSpecific}
      - {backend: {}}
      - {backend: {serviceName: web, servicePort: 80}}
      - {backend: {resource: {kind: Bucket, name: a}}}
      - {backend: {service: {name: "", port: {number: 80}}}}
      - {backend: {service: {name: a.b, port: {number: 80}}}}
      - {backend: {service: {name: a}}}
      - {backend: {service: {name: a, port: {name: use-annotation}}}}
      - {backend: {service: {name: a, port: {name: 16 letters}}}}
      - {backend: {service: {name: a, port: {name: http, number: 80}}}}
      - {backend: {service: {name: a, port: {name: http, number: 0}}}}
      - {backend: {service: {name: a, port: {name: "", number: 80}}}}

  - in: [ConfigMap, Secret]
    changes:
      - {data: {a/b: aaaa}}
      - {data: {.a_B-c: aaaa}}
      - {data: {a: null}}
      - {data: {a: ""}}
      - {data: {a: 1}}
      - {data: {a: not base64}}
      - {data: {a: "aaaa\naaaa\n"}}
      - {data: {a: 1048576 letters}}
      - {data: {a: 1048580 letters}}
      - {data: {a: 1398100 letters}}
      - {data: {a: 1398104 letters}}
      - {stringData: {a: true}}
      - {binaryData: {a: aaaa}}

  - in: [PersistentVolumeClaim.spec]
    changes: [{accessModes: []}, {accessModes: [RWO]}, {resources: {}}, {storageClassName: ""}, {storageClassName: "-"}]

  - in: [Role.rules.0, ClusterRole.rules.0]
    changes: [{verbs: []}, {apiGroups: []}, {apiGroups: [null]}, {resources: null}]

  - in: [ClusterRole]
    changes: [{rules: null}, {rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}]

  - in: [RoleBinding, ClusterRoleBinding]
    changes:
      - {roleRef: {kind: ClusterRole, name: ""}}
      - {subjects: null}
      - {subjects: [{kind: ServiceAccount, name: web}]}
      - {subjects: [{kind: ServiceAccount, name: "", namespace: default}]}
      - {subjects: [{kind: Group, name: "system:authenticated"}]}

  - in: [HorizontalPodAutoscaler.spec]
    changes: [{maxReplicas: null}, {maxReplicas: 0}, {minReplicas: 3}, {minReplicas: 4}, {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment}}]

  - in: [PodDisruptionBudget.spec]
    changes: [{minAvailable: 1}, {minAvailable: 0}, {minAvailable: null}, {minAvailable: ""}]

  - in: [ValidatingWebhookConfiguration.webhooks.0, MutatingWebhookConfiguration.webhooks.0]
    changes:
      - {failurePolicy: fail}
      - {sideEffects: null}
      - {admissionReviewVersions: []}
      - {clientConfig: {}}
      - {clientConfig: {url: "https://example.com"}}
      - {clientConfig: {url: "https://example.com", service: &guard {name: guard, namespace: default}}}
      - {clientConfig: {service: {name: guard}}}
      - {clientConfig: {service: {namespace: default}}}
      - {clientConfig: {service: *guard, caBundle: ""}}
      - {clientConfig: {service: *guard, caBundle: not base64}}

updates:
  - in: [Deployment.spec, StatefulSet.spec, DaemonSet.spec]
    changes:
      - {}
      - {minReadySeconds: 5}
      - {selector: {matchLabels: {app: web}, matchExpressions: []}}
      - {selector: {matchExpressions: [{key: app, operator: Exists}]}}

  - in: [StatefulSet.spec]
    changes:
      - {}
      - {serviceName: ""}
      - {serviceName: web}
      - {podManagementPolicy: OrderedReady}
      - {podManagementPolicy: Parallel}
      - {volumeClaimTemplates: []}
      - {volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}
      - {volumeClaimTemplates: [{metadata: {name: data, labels: {}, annotations: null}, spec: *claim}]}
      - {volumeClaimTemplates: [{metadata: {name: data, labels: {a: b}}, spec: *claim}]}
      - {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: *claim}]}
      - {volumeClaimTemplates: [{metadata: {name: data}, spec: {<<: *claim, volumeMode: Filesystem}}]}
      - {volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]}

  - in: [Job.spec]
    changes: [{}, {completionMode: NonIndexed}, {activeDeadlineSeconds: 600}]

  - in: [Job.spec.template.spec.containers.0]
    changes:
      - {}
      - {env: []}
      - {resources: {}}
      - {resources: {requests: {cpu: 0.5}}}
      - {resources: {requests: {cpu: 500m}}}
      - {imagePullPolicy: IfNotPresent}
      - {imagePullPolicy: Always}
      - {image: web}
      - {image: web, imagePullPolicy: Always}
      - {image: web, imagePullPolicy: IfNotPresent}

  - in: [Job.spec.template.spec]
    changes: [{}, {dnsPolicy: ClusterFirst}, {terminationGracePeriodSeconds: 30}, {terminationGracePeriodSeconds: 5}]

  - in: [Service.spec]
    changes: [{}, {clusterIP: ""}, {clusterIP: None}, {type: ExternalName, externalName: a.example.com}]

  - in: [Service.spec]
    changes: [{}, {type: LoadBalancer, loadBalancerClass: example.com/a}, {type: LoadBalancer, loadBalancerClass: example.com/b}]

  - in: [Pod.spec.containers.0]
    changes:
      - {}
      - {image: "web:1.1"}
      - {args: []}
      - {args: [a]}
      - {command: [a]}
      - {workingDir: /a}
      - {env: [{name: A}]}
      - {env: [{name: A, value: ""}]}
      - {env: [{name: A, value: a}]}

  - in: [Pod.spec]
    changes: [{}, {initContainers: [{name: a, image: "a:1"}]}, {initContainers: [{name: a, image: "a:2"}]}, {initContainers: [{name: b, image: "a:1"}]}]

  - in: [PersistentVolume.spec]
    changes:
      - {}
      - {capacity: {storage: 2Gi}}
      - {volumeMode: Filesystem}
      - {volumeMode: Block}
      - {nfs: {server: b, path: /a}}
      - {nfs: {server: a, path: /b}}
      - {nfs: null, hostPath: {path: /a}}
      - {nfs: null, hostPath: {path: /b}}
      - {nfs: null, local: {path: /a}, nodeAffinity: &zone {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}
      - {nfs: null, local: {path: /b}, nodeAffinity: *zone}
      - {nfs: null, csi: {driver: a, volumeHandle: a}}
      - {nfs: null, csi: {driver: b, volumeHandle: a}}
      - {nfs: null, csi: {driver: a, volumeHandle: b}}
      - {nfs: null, csi: {driver: a, volumeHandle: a, volumeAttributes: {a: b}}}

  - in: [PersistentVolumeClaim.spec]
    changes: [{}, {volumeMode: Filesystem}, {volumeMode: Block}, {accessModes: [ReadWriteMany]}]

  - in: [RoleBinding.roleRef, ClusterRoleBinding.roleRef]
    changes: [{}, {name: edit}]

  - in: [Secret]
    changes: [{}, {type: Opaque}, {type: example.com/token}]

  - in: [ConfigMap, Secret]
    changes: [{immutable: true, data: {a: aaaa}}, {immutable: true, data: {a: bbbb}}]

  - in: [StorageClass]
    changes:
      - {}
      - {allowVolumeExpansion: true}
      - {provisioner: example.com/other}
      - {parameters: {a: b}}
      - {reclaimPolicy: Delete}
      - {reclaimPolicy: Retain}
      - {volumeBindingMode: Immediate}
      - {volumeBindingMode: WaitForFirstConsumer}

  - in: [PriorityClass]
    changes: [{}, {value: 2}, {description: low}]

  - in: [IngressClass.spec]
    changes: [{}, {controller: example.com/other}]
