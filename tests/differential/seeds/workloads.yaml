apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {note: web}}
spec:
  replicas: 3
  minReadySeconds: 5
  progressDeadlineSeconds: 120
  revisionHistoryLimit: 4
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front, edge]}]
  template:
    metadata: {labels: {app: web, tier: front}, annotations: {note: web}}
    spec:
      containers:
        - name: app
          image: "example.com/web:1.0"
          ports: [{name: http, containerPort: 8080}]
          env: [{name: MODE, value: fast}]
          resources: {requests: {cpu: 100m}, limits: {cpu: "1", memory: 128Mi}}
          volumeMounts: [{name: scratch, mountPath: /tmp}]
      volumes: [{name: scratch, emptyDir: {}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
        - name: app
          image: "example.com/db:1.0"
          ports: [{name: sql, containerPort: 5432}]
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  minReadySeconds: 5
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      containers: [{name: app, image: "example.com/agent:1.0", ports: [{containerPort: 9100, hostPort: 9100}]}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "example.com/web:1.0"}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  replicas: 2
  selector: {app: web}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "example.com/web:1.0"}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  metadata: {labels: {app: web}}
  spec: {containers: [{name: app, image: "example.com/web:1.0"}]}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: db-1}
revision: 1
data: {spec: {replicas: 1}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 10
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 3
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  podReplacementPolicy: Failed
  managedBy: example.com/queue
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {containerName: app, operator: In, values: [1, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    spec: {restartPolicy: Never, containers: [{name: app, image: "example.com/task:1.0"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: manual}
spec:
  backoffLimit: 2
  manualSelector: true
  selector: {matchLabels: {task: manual}}
  template:
    metadata: {labels: {task: manual}}
    spec: {restartPolicy: OnFailure, containers: [{name: app, image: "example.com/task:1.0"}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report}
spec:
  schedule: "*/15 2-4 1,15 JAN-JUN mon"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 2
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {task: report}}
    spec:
      backoffLimit: 2
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: app, image: "example.com/task:1.0"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {generateName: task-}
spec:
  template:
    metadata:
      labels: {task: once}
      annotations: {container.apparmor.security.beta.kubernetes.io/app: runtime/default}
    spec:
      restartPolicy: Never
      resources: {limits: {cpu: "2", memory: 1Gi, hugepages-2Mi: 4Mi}}
      initContainers:
        - {name: proxy, image: "example.com/proxy:1.0", restartPolicy: Always, readinessProbe: {tcpSocket: {port: 80}}}
      containers:
        - name: app
          image: "example.com/task:1.0"
          resources: {requests: {memory: 64Mi}, limits: {cpu: 500m, example.com/gpu: 1}}
          securityContext: {appArmorProfile: {type: RuntimeDefault}}
