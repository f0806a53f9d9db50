apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: web
spec:
  containers:
    - name: web
      image: nginx:1.27
      ports:
        # Services and probes can refer to this port by its name.
        - name: http
          containerPort: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  # How many pods to keep running.
  replicas: 2
  # Which pods are its own. This must match the template's labels.
  selector:
    matchLabels:
      app: web
  # Each pod is made from this. A change here starts a rolling update.
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: nginx:1.27
          ports:
            - name: http
              containerPort: 80
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cache
spec:
  # A headless Service of this name gives each pod its own DNS name.
  serviceName: cache
  replicas: 2
  # This must match the template's labels.
  selector:
    matchLabels:
      app: cache
  template:
    metadata:
      labels:
        app: cache
    spec:
      containers:
        - name: redis
          image: redis:7.4
          ports:
            - name: redis
              containerPort: 6379
          volumeMounts:
            - name: data
              mountPath: /data
  # Each pod gets a claim of its own, which outlives it.
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes:
          - ReadWriteOnce
        resources:
          requests:
            storage: 1Gi
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: node-exporter
spec:
  # There is no `replicas`: each node runs one pod.
  selector:
    matchLabels:
      app: node-exporter
  template:
    metadata:
      labels:
        app: node-exporter
    spec:
      containers:
        - name: node-exporter
          image: prom/node-exporter:v1.8.2
---
apiVersion: batch/v1
kind: Job
metadata:
  name: hello
spec:
  # How often to try again before the Job counts as failed.
  backoffLimit: 3
  template:
    spec:
      # `Never` or `OnFailure`. A Job cannot use the default, `Always`.
      restartPolicy: Never
      containers:
        - name: hello
          image: busybox:1.37
          command: [echo, hello]
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
spec:
  # Minute, hour, day of month, month, day of week: every day at 03:00.
  schedule: "0 3 * * *"
  # Skip a run while the one before is still going.
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: nightly
              image: busybox:1.37
              command: [date]
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  # Traffic goes to the ready pods that have these labels.
  selector:
    app: web
  ports:
    - name: http
      # Clients connect to this port.
      port: 80
      # The pod's port, by number or by name.
      targetPort: 80
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  # Which controller serves it. `kubectl get ingressclass` lists them.
  ingressClassName: nginx
  rules:
    - host: web.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            # A Service in the same namespace, and one of its ports.
            backend:
              service:
                name: web
                port:
                  number: 80
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
spec:
  # The pods to protect. They then take only the traffic that a policy allows.
  podSelector:
    matchLabels:
      app: web
  policyTypes:
    - Ingress
  ingress:
    - from:
        # Pods in the same namespace that have this label.
        - podSelector:
            matchLabels:
              app: gateway
      ports:
        - port: 80
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web-config
# Every value is a string, so numbers and booleans need quotes.
data:
  LOG_LEVEL: info
  WORKERS: "4"
---
apiVersion: v1
kind: Secret
metadata:
  name: web-secret
type: Opaque
# Plain text, which the server stores under `data` as base64. That is not encryption.
stringData:
  password: change-me
---
apiVersion: v1
kind: Namespace
metadata:
  # Other objects join it through their `metadata.namespace`.
  name: staging
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  # One node at a time may mount it for writing.
  accessModes:
    - ReadWriteOnce
  # With no `storageClassName`, the cluster's default class provides the disk.
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: shared-data
spec:
  capacity:
    storage: 10Gi
  accessModes:
    - ReadWriteMany
  # Keep the data when its claim is deleted.
  persistentVolumeReclaimPolicy: Retain
  # Where the data is. A volume has exactly one such source.
  nfs:
    server: nfs.example.com
    path: /exports/data
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
# The CSI driver that makes the disks. `kubectl get csidriver` lists them.
provisioner: csi.example.com
# Make a disk only when a pod needs it, so that both land in one zone.
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
apiVersion: v1
kind: ServiceAccount
metadata:
  # A pod takes this identity through its `serviceAccountName`.
  name: web
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: pod-reader
rules:
  # "" is the core group, which holds pods, services and config maps.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: web-reads-pods
# Who gets the permissions.
subjects:
  - kind: ServiceAccount
    name: web
# Which permissions. This cannot be changed later.
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: pod-reader
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: node-reader
rules:
  # "" is the core group, which holds nodes and namespaces.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: web-reads-nodes
# Who gets the permissions, in every namespace.
subjects:
  - kind: ServiceAccount
    name: web
    namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: node-reader
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  # What to scale. Leave `replicas` out of its manifest.
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          # A percentage of what the containers request, so they must request CPU.
          averageUtilization: 70
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  # How many of these pods a node drain may take down at once.
  maxUnavailable: 1
  selector:
    matchLabels:
      app: web
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: team
spec:
  # Totals for the namespace. Each pod must then state its requests.
  hard:
    pods: "20"
    requests.cpu: "4"
    requests.memory: 8Gi
---
apiVersion: v1
kind: LimitRange
metadata:
  name: defaults
spec:
  limits:
    - type: Container
      # For containers that state no request.
      defaultRequest:
        cpu: 100m
        memory: 128Mi
      # For containers that state no limit.
      default:
        memory: 256Mi
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  # This must be the plural, a dot and the group.
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names:
    kind: Widget
    plural: widgets
  versions:
    - name: v1
      served: true
      # Exactly one version is the one that is stored.
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size:
                  type: integer
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: public
spec:
  # Which controller serves it. `kubectl get gatewayclass` lists them.
  gatewayClassName: example
  listeners:
    - name: http
      protocol: HTTP
      port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
spec:
  # The Gateway that the traffic comes in through.
  parentRefs:
    - name: public
  hostnames:
    - web.example.com
  rules:
    # A Service in the same namespace, and one of its ports.
    - backendRefs:
        - name: web
          port: 80
