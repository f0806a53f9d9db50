apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {app: web}}
immutable: true
data: {level: debug, app.properties: "a=b"}
binaryData: {logo.png: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: opaque}
type: Opaque
data: {token: aGVsbG8=}
stringData: {note: plain}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: aGVsbG8=}
stringData: {tls.key: placeholder}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: admin}
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: aGVsbG8=}
---
apiVersion: v1
kind: Secret
metadata: {name: account, annotations: {kubernetes.io/service-account.name: web}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/warn-version: v1.25}}
spec: {finalizers: [kubernetes, example.com/cleanup]}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, annotations: {note: node}}
spec:
  podCIDR: 198.51.100.0/24
  podCIDRs: [198.51.100.0/24, "2001:db8:3::/64"]
  providerID: "example://node-1"
  taints: [{key: dedicated, value: web, effect: NoSchedule}, {key: dedicated, effect: NoExecute}]
status:
  capacity: {cpu: "4", pods: "110"}
  allocatable: {memory: 8Gi}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, annotations: {note: web}}
automountServiceAccountToken: false
secrets: [{name: account}]
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Binding
metadata: {name: web}
target: {apiVersion: v1, kind: Node, name: node-1}
---
apiVersion: v1
kind: Event
metadata: {name: web.1, namespace: shop}
involvedObject: {kind: Pod, name: web, namespace: shop}
reason: Started
message: The container started
type: Normal
count: 1
---
apiVersion: v1
kind: Event
metadata: {name: node.1}
involvedObject: {kind: Node, name: node-1}
eventTime: "2024-05-06T07:08:09.000000Z"
reportingComponent: example.com/agent
reportingInstance: agent-1
action: Reboot
reason: Updated
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: web.2, namespace: shop}
regarding: {kind: Pod, name: web, namespace: shop}
eventTime: "2024-05-06T07:08:09.000000Z"
series: {count: 2, lastObservedTime: "2024-05-06T07:09:09.000000Z"}
reportingController: example.com/agent
reportingInstance: agent-1
action: Pull
reason: Pulled
note: The image is present
type: Normal
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits}
spec:
  limits:
    - type: Container
      min: {cpu: 50m, memory: 16Mi}
      defaultRequest: {cpu: 100m, memory: 64Mi, example.com/gpu: 1}
      default: {cpu: 500m, memory: 128Mi, example.com/gpu: 1}
      max: {cpu: "2", memory: 1Gi}
      maxLimitRequestRatio: {cpu: "10"}
    - {type: Pod, max: {cpu: "4"}}
    - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 100Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: totals}
spec: {hard: {requests.cpu: "10", limits.cpu: "20", services: "5", count/jobs.batch: "20", requests.storage: 1Ti}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: "10", memory: 4Gi}
  scopes: [NotTerminating, NotBestEffort]
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [high]}
      - {scopeName: CrossNamespacePodAffinity, operator: Exists}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: web-1, leaseDurationSeconds: 15, leaseTransitions: 0, renewTime: "2024-05-06T07:08:09.000000Z"}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
preemptionPolicy: Never
description: For the shop front
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead: {podFixed: {cpu: 100m, memory: 32Mi}}
scheduling:
  nodeSelector: {example.com/sandbox: "true"}
  tolerations: [{key: sandbox, operator: Exists, effect: NoSchedule}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchLabels: {app: web}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec: {maxUnavailable: 1, selector: {matchExpressions: [{key: app, operator: In, values: [db]}]}}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: simple}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, minReplicas: 2, maxReplicas: 5, targetCPUUtilizationPercentage: 70}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {type: ContainerResource, containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 1Gi}}}
    - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: "100"}}}
    - type: Object
      object:
        describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
        metric: {name: hits}
        target: {type: Value, value: 2k}
    - {type: External, external: {metric: {name: queue, selector: {matchLabels: {queue: orders}}}, target: {type: Value, value: "30"}}}
  behavior:
    scaleUp: {stabilizationWindowSeconds: 0, selectPolicy: Max, policies: [{type: Percent, value: 100, periodSeconds: 15}]}
    scaleDown: {stabilizationWindowSeconds: 300, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
