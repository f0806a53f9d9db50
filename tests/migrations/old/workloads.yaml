# The shop's front end.
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3 # one for each zone
  rollbackTo:
    revision: 2
  template:
    metadata:
      labels:
        app: web
        tier: "1"
    spec:
      containers:
        - name: web
          image: web:1.0
---
apiVersion: "extensions/v1beta1"
kind: Deployment
metadata: {name: tuned, labels: {team: shop}}
spec:
  selector: {matchLabels: {app: tuned}}
  revisionHistoryLimit: 5
  progressDeadlineSeconds: 120
  strategy:
    rollingUpdate: {maxSurge: 50%}
  template:
    metadata:
      labels:
        app: tuned
    spec:
      containers:
        - name: tuned
          image: tuned:1.0
---
apiVersion: apps/v1beta1
kind: Deployment
metadata:
  name: queue
spec:
  strategy:
    type: Recreate
  template:
    metadata:
      labels:
        app: queue
    spec:
      containers:
        - name: queue
          image: queue:1.0
---
apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: agent
spec:
  templateGeneration: 4
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
        - name: agent
          image: agent:1.0
---
apiVersion: extensions/v1beta1
kind: ReplicaSet
metadata:
  name: cache
spec:
  template:
    metadata:
      labels:
        app: cache
    spec:
      containers:
        - name: cache
          image: cache:1.0
---
apiVersion: apps/v1beta1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: db
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
        - name: db
          image: db:1.0
---
apiVersion: apps/v1beta2
kind: Deployment
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
        - name: app
          image: app:1.0
---
apiVersion: apps/v1beta2
kind: DaemonSet
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
        - name: app
          image: app:1.0
---
apiVersion: apps/v1beta2
kind: ReplicaSet
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
        - name: app
          image: app:1.0
---
apiVersion: apps/v1beta2
kind: StatefulSet
metadata:
  name: app
spec:
  selector:
    matchLabels: {app: app}
  template:
    metadata:
      labels:
        app: app
    spec:
      containers:
        - name: app
          image: app:1.0
---
apiVersion: apps/v1beta1
kind: ControllerRevision
metadata:
  name: db-1
revision: 1
data: {spec: {}}
