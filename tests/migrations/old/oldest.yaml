# No bundled release serves these.
apiVersion: extensions/v1beta1
kind: Job
metadata:
  name: report
spec:
  autoSelector: true
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: report, image: "report:1.0"}
---
apiVersion: extensions/v1beta1
kind: Job
metadata:
  name: pi
spec:
  template:
    metadata:
      labels:
        app: pi
    spec:
      restartPolicy: Never
      containers:
        - {name: pi, image: "perl:5"}
---
apiVersion: extensions/v1beta1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleRef:
    kind: Deployment
    name: web
    subresource: scale
  maxReplicas: 10
  cpuUtilization:
    targetPercentage: 50 # of the request
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: first
  labels: {app: first}
spec:
  uniqueLabelKey: deployment.kubernetes.io/podTemplateHash
  selector:
    app: first
  strategy:
    type: Recreate
  template:
    metadata:
      labels: {app: first}
    spec:
      containers:
        - {name: first, image: "first:1.0"}
