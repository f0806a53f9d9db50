apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2027-01-02T08:53:56Z"
    generation: 1
    labels:
      app: web
    name: web
    namespace: default
    resourceVersion: "71"
    uid: 0af3d473-e42f-4945-8ce4-5d7b900b46e9
  spec:
    progressDeadlineSeconds: 600
    replicas: 1
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: web
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: web
      spec:
        containers:
        - image: nginx
          imagePullPolicy: Always
          name: nginx
          ports:
          - containerPort: 80
            protocol: TCP
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2027-01-02T08:53:56Z"
    labels:
      app: web
    name: web
    namespace: default
    resourceVersion: "73"
    uid: 8867c846-6d29-44f4-ae07-d34e987eb56c
  spec:
    clusterIP: 10.99.218.42
    clusterIPs:
    - 10.99.218.42
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: 80-80
      port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: batch/v1
  kind: Job
  metadata:
    creationTimestamp: "2027-01-02T08:53:57Z"
    generation: 1
    labels:
      batch.kubernetes.io/controller-uid: b0612af7-a4be-43a3-bd2d-01b0cd369cbb
      batch.kubernetes.io/job-name: once
      controller-uid: b0612af7-a4be-43a3-bd2d-01b0cd369cbb
      job-name: once
    name: once
    namespace: default
    resourceVersion: "74"
    uid: b0612af7-a4be-43a3-bd2d-01b0cd369cbb
  spec:
    backoffLimit: 6
    completionMode: NonIndexed
    completions: 1
    manualSelector: false
    parallelism: 1
    podReplacementPolicy: TerminatingOrFailed
    selector:
      matchLabels:
        batch.kubernetes.io/controller-uid: b0612af7-a4be-43a3-bd2d-01b0cd369cbb
    suspend: false
    template:
      metadata:
        labels:
          batch.kubernetes.io/controller-uid: b0612af7-a4be-43a3-bd2d-01b0cd369cbb
          batch.kubernetes.io/job-name: once
          controller-uid: b0612af7-a4be-43a3-bd2d-01b0cd369cbb
          job-name: once
      spec:
        containers:
        - image: busybox
          imagePullPolicy: Always
          name: once
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Never
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: v1
  kind: Pod
  metadata:
    creationTimestamp: "2027-01-02T08:53:57Z"
    generation: 1
    labels:
      run: solo
    name: solo
    namespace: default
    resourceVersion: "75"
    uid: 9731b3f5-e1a3-414a-b009-33ea8186d242
  spec:
    containers:
    - image: busybox
      imagePullPolicy: Always
      name: solo
      resources: {}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
  status:
    phase: Pending
    qosClass: BestEffort
- apiVersion: v1
  data:
    a: Yg==
  kind: Secret
  metadata:
    creationTimestamp: "2027-01-02T08:53:57Z"
    name: token
    namespace: default
    resourceVersion: "76"
    uid: 32a1198b-b1c6-47e0-930a-bff817d29534
  type: Opaque
kind: List
metadata:
  resourceVersion: ""
