apiVersion: v1
kind: Pod
metadata:
  name: plain
  namespace: shop
  labels: {app: web, example.com/tier: front}
  annotations: {example.com/note: anything at all}
  finalizers: [example.com/cleanup]
  ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: 5c1f0d1e-0000-4000-8000-000000000001, controller: true}
    - {apiVersion: v1, kind: ConfigMap, name: web, uid: 5c1f0d1e-0000-4000-8000-000000000002}
spec:
  containers:
    - {name: app, image: "example.com/web:1.0"}
---
apiVersion: v1
kind: Pod
metadata: {name: containers, annotations: {note: containers}}
spec:
  restartPolicy: Always
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  serviceAccountName: web
  imagePullSecrets: [{name: registry}]
  initContainers:
    - {name: setup, image: "example.com/setup:1.0", command: [setup], resources: {limits: {cpu: 200m}}}
    - name: proxy
      image: "example.com/proxy:1.0"
      restartPolicy: Always
      ports: [{name: proxy, containerPort: 15000}]
  containers:
    - name: app
      image: "example.com/web:1.0"
      imagePullPolicy: IfNotPresent
      args: [--verbose]
      workingDir: /srv
      terminationMessagePolicy: FallbackToLogsOnError
      ports:
        - {name: http, containerPort: 8080, hostPort: 8080, protocol: TCP}
        - {name: dns, containerPort: 5353, hostPort: 5353, hostIP: 192.0.2.1, protocol: UDP}
      env:
        - {name: MODE, value: fast}
        - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: APP, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app']"}}}
        - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: app, resource: limits.memory, divisor: 1Mi}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: 1m}}}
        - {name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: level, optional: true}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: access, key: token}}}
      envFrom:
        - {prefix: APP_, configMapRef: {name: settings}}
        - {secretRef: {name: access}}
      resources:
        requests: {cpu: 100m, memory: 64Mi, ephemeral-storage: 1Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
        limits: {cpu: "1", memory: 128Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
      resizePolicy:
        - {resourceName: cpu, restartPolicy: NotRequired}
        - {resourceName: memory, restartPolicy: RestartContainer}
---
apiVersion: v1
kind: Pod
metadata: {name: probes}
spec:
  readinessGates: [{conditionType: example.com/ready}]
  containers:
    - name: app
      image: "example.com/web:1.0"
      livenessProbe:
        httpGet: {path: /live, port: 8080, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
        initialDelaySeconds: 5
        periodSeconds: 10
        timeoutSeconds: 2
        successThreshold: 1
        failureThreshold: 3
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: http}, successThreshold: 2}
      startupProbe: {exec: {command: [check]}, failureThreshold: 30}
      lifecycle:
        postStart: {exec: {command: [warm]}}
        preStop: {httpGet: {path: /drain, port: http}}
    - name: rpc
      image: "example.com/rpc:1.0"
      livenessProbe: {grpc: {port: 9090, service: health}}
      lifecycle: {preStop: {sleep: {seconds: 5}}}
---
apiVersion: v1
kind: Pod
metadata: {name: security, annotations: {note: security}}
spec:
  os: {name: linux}
  shareProcessNamespace: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seLinuxOptions: {level: "s0:c1,c2"}
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}, {name: kernel.shm_rmid_forced, value: "0"}]
  containers:
    - name: app
      image: "example.com/web:1.0"
      securityContext:
        runAsUser: 1001
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        procMount: Default
        capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
        seccompProfile: {type: Localhost, localhostProfile: profiles/web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
    - name: agent
      image: "example.com/agent:1.0"
      securityContext: {privileged: true}
      volumeMounts: [{name: host, mountPath: /host, mountPropagation: Bidirectional}]
  volumes:
    - {name: host, hostPath: {path: /var/lib, type: Directory}}
---
apiVersion: v1
kind: Pod
metadata: {name: user-namespace}
spec:
  hostUsers: false
  containers:
    - {name: app, image: "example.com/web:1.0", securityContext: {procMount: Unmasked}}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM', gmsaCredentialSpecName: web}
  containers:
    - name: app
      image: "example.com/web:1.0"
      ports: [{containerPort: 8080, hostPort: 8080}]
      securityContext: {windowsOptions: {hostProcess: true, runAsUserName: ContainerUser, gmsaCredentialSpec: "{}"}}
---
apiVersion: v1
kind: Pod
metadata: {name: network}
spec:
  hostname: web
  subdomain: shop
  nodeName: node-1
  dnsPolicy: None
  dnsConfig:
    nameservers: [192.0.2.53, "2001:db8::53"]
    searches: [shop.example.com]
    options: [{name: ndots, value: "2"}]
  hostAliases: [{ip: 192.0.2.9, hostnames: [db.example.com]}]
  containers: [{name: app, image: "example.com/web:1.0"}]
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling, labels: {app: web, release: blue}}
spec:
  schedulerName: default-scheduler
  priorityClassName: high
  preemptionPolicy: Never
  runtimeClassName: sandbox
  schedulingGates: [{name: example.com/quota}]
  nodeSelector: {kubernetes.io/os: linux}
  tolerations:
    - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
    - {key: example.com/flaky, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
    - {operator: Exists}
  topologySpreadConstraints:
    - maxSkew: 1
      minDomains: 2
      topologyKey: topology.kubernetes.io/zone
      whenUnsatisfiable: DoNotSchedule
      nodeAffinityPolicy: Honor
      nodeTaintsPolicy: Ignore
      labelSelector: {matchLabels: {app: web}}
      matchLabelKeys: [release]
    - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - {key: disk, operator: In, values: [ssd, nvme]}
              - {key: cores, operator: Gt, values: ["4"]}
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-9]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: topology.kubernetes.io/zone
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}
          namespaces: [shop]
          namespaceSelector: {matchLabels: {team: shop}}
          matchLabelKeys: [release]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}}
  containers: [{name: app, image: "example.com/web:1.0"}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-resources}
spec:
  resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {cpu: "2", memory: 1Gi}}
  resourceClaims:
    - {name: gpu, resourceClaimName: shared-gpu}
    - {name: nic, resourceClaimTemplateName: nic}
  containers:
    - name: app
      image: "example.com/web:1.0"
      resources: {requests: {cpu: 250m}, limits: {memory: 128Mi}, claims: [{name: gpu, request: first}, {name: nic}]}
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  containers:
    - name: app
      image: "example.com/web:1.0"
      volumeMounts:
        - {name: config, mountPath: /etc/web, readOnly: true, recursiveReadOnly: IfPossible}
        - {name: scratch, mountPath: /tmp, subPath: web}
        - {name: scratch, mountPath: /logs, subPathExpr: $(POD), mountPropagation: HostToContainer}
      volumeDevices: [{name: claim, devicePath: /dev/data}]
  volumes:
    - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
    - {name: config, configMap: {name: settings, defaultMode: 420, items: [{key: level, path: conf/level, mode: 256}]}}
    - {name: secret, secret: {secretName: access, defaultMode: 256, items: [{key: token, path: token}]}}
    - {name: claim, persistentVolumeClaim: {claimName: data}}
    - name: downward
      downwardAPI:
        defaultMode: 420
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}, mode: 420}
          - {path: cpu, resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}
    - name: projected
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 3600}
          - configMap: {name: settings, items: [{key: level, path: level}]}
          - secret: {name: access, items: [{key: token, path: access}]}
          - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
    - name: ephemeral
      ephemeral:
        volumeClaimTemplate:
          metadata: {labels: {app: web}}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    - {name: csi, csi: {driver: csi.example.com, volumeAttributes: {size: small}, nodePublishSecretRef: {name: access}}}
  serviceAccountName: web
---
apiVersion: v1
kind: Pod
metadata: {name: network-volumes}
spec:
  containers: [{name: app, image: "example.com/web:1.0"}]
  volumes:
    - {name: nfs, nfs: {server: nfs.example.com, path: /exports}}
    - name: iscsi
      iscsi:
        targetPortal: "192.0.2.5:3260"
        iqn: "iqn.2020-01.com.example:disk"
        initiatorName: "iqn.2020-01.com.example:node"
        lun: 1
        chapAuthSession: true
        secretRef: {name: chap}
    - {name: fc, fc: {targetWWNs: ["50060e801049cfd1"], lun: 2}}
    - {name: flex, flexVolume: {driver: example.com/flex, options: {size: small}}}
    - {name: azure-disk, azureDisk: {diskName: data, diskURI: "https://example.com/data.vhd", cachingMode: ReadOnly, kind: Shared}}
    - {name: azure-file, azureFile: {secretName: azure, shareName: data}}
    - {name: aws, awsElasticBlockStore: {volumeID: vol-1, partition: 1}}
    - {name: gce, gcePersistentDisk: {pdName: data, partition: 1}}
    - {name: cinder, cinder: {volumeID: data, secretRef: {name: cinder}}}
    - {name: vsphere, vsphereVolume: {volumePath: "[store] data.vmdk"}}
    - {name: portworx, portworxVolume: {volumeID: data}}
---
apiVersion: v1
kind: Pod
metadata: {name: retired-volumes}
spec:
  containers: [{name: app, image: "example.com/web:1.0"}]
  volumes:
    - {name: git, gitRepo: {repository: "https://example.com/web.git", directory: src}}
    - {name: gluster, glusterfs: {endpoints: gluster, path: data}}
    - {name: rbd, rbd: {monitors: ["192.0.2.6:6789"], image: data}}
    - {name: ceph, cephfs: {monitors: ["192.0.2.6:6789"]}}
    - {name: flocker, flocker: {datasetName: data}}
    - {name: quobyte, quobyte: {registry: "registry.example.com:7861", volume: data, tenant: shop}}
    - {name: photon, photonPersistentDisk: {pdID: data}}
    - {name: scaleio, scaleIO: {gateway: "https://example.com", system: main, volumeName: data, secretRef: {name: sio}}}
    - {name: storageos, storageos: {volumeName: data, volumeNamespace: shop, secretRef: {name: sos}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: annotated
  annotations:
    container.apparmor.security.beta.kubernetes.io/app: localhost/web
    container.seccomp.security.alpha.kubernetes.io/app: runtime/default
    seccomp.security.alpha.kubernetes.io/pod: localhost/web.json
    controller.kubernetes.io/pod-deletion-cost: "10"
spec:
  securityContext: {seccompProfile: {type: Localhost, localhostProfile: web.json}}
  containers:
    - name: app
      image: "example.com/web:1.0"
      securityContext:
        seccompProfile: {type: RuntimeDefault}
        appArmorProfile: {type: Localhost, localhostProfile: web}
