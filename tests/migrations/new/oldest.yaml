# No bundled release serves these.
apiVersion: batch/v1
kind: Job
metadata:
  name: report
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: report, image: "report:1.0"}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: pi
  labels:
    app: pi
spec:
  manualSelector: true
  selector:
    matchLabels:
      app: pi
  template:
    metadata:
      labels:
        app: pi
    spec:
      restartPolicy: Never
      containers:
        - {name: pi, image: "perl:5"}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  maxReplicas: 10
  targetCPUUtilizationPercentage: 50 # of the request
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: first
  labels: {app: first}
spec:
  selector:
    matchLabels:
      app: first
  strategy:
    type: Recreate
  revisionHistoryLimit: 2147483647
  progressDeadlineSeconds: 2147483647
  template:
    metadata:
      labels: {app: first}
    spec:
      containers:
        - {name: first, image: "first:1.0"}
