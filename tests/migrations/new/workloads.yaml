# The shop's front end.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    app: web
    tier: "1"
spec:
  replicas: 3 # one for each zone
  selector:
    matchLabels:
      app: web
      tier: "1"
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
  revisionHistoryLimit: 2147483647
  progressDeadlineSeconds: 2147483647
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
apiVersion: "apps/v1"
kind: Deployment
metadata: {name: tuned, labels: {team: shop}}
spec:
  selector: {matchLabels: {app: tuned}}
  revisionHistoryLimit: 5
  progressDeadlineSeconds: 120
  strategy:
    rollingUpdate: {maxSurge: 50%, maxUnavailable: 1}
  template:
    metadata:
      labels:
        app: tuned
    spec:
      containers:
        - name: tuned
          image: tuned:1.0
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: queue
  labels:
    app: queue
spec:
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: queue
  revisionHistoryLimit: 2
  template:
    metadata:
      labels:
        app: queue
    spec:
      containers:
        - name: queue
          image: queue:1.0
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  labels:
    app: agent
spec:
  selector:
    matchLabels:
      app: agent
  updateStrategy:
    type: OnDelete
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
        - name: agent
          image: agent:1.0
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: cache
  labels:
    app: cache
spec:
  selector:
    matchLabels:
      app: cache
  template:
    metadata:
      labels:
        app: cache
    spec:
      containers:
        - name: cache
          image: cache:1.0
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  labels:
    app: db
spec:
  serviceName: db
  selector:
    matchLabels:
      app: db
  updateStrategy:
    type: OnDelete
  template:
    metadata:
      labels:
        app: db
    spec:
      containers:
        - name: db
          image: db:1.0
---
apiVersion: apps/v1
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
apiVersion: apps/v1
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
apiVersion: apps/v1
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
apiVersion: apps/v1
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
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  name: db-1
revision: 1
data: {spec: {}}
