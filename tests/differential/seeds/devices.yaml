apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: gpu.example.com}
spec:
  selectors:
    - cel: {expression: "device.driver == 'gpu.example.com'"}
    - cel: {expression: "cel.bind(gpu, device.attributes['gpu.example.com'], gpu.driver.isGreaterThan(semver('1.0.0')))"}
    - cel: {expression: "device.capacity['gpu.example.com'].memory.compareTo(quantity('8Gi')) >= 0"}
  config: [{opaque: {driver: gpu.example.com, parameters: {sharing: none}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: gpus}
spec:
  devices:
    requests:
      - name: first
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: ExactCount
          count: 2
          selectors: [{cel: {expression: "device.attributes['gpu.example.com'].model == 'large'"}}]
      - name: second
        firstAvailable:
          - {name: many, deviceClassName: gpu.example.com, allocationMode: All}
          - {name: one, deviceClassName: gpu.example.com, count: 1}
    constraints: [{requests: [first, second/one], matchAttribute: gpu.example.com/numa}]
    config: [{requests: [second], opaque: {driver: gpu.example.com, parameters: {sharing: time}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpu}
spec:
  metadata: {labels: {app: web}, annotations: {note: gpu}}
  spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: node-1-gpus}
spec:
  driver: gpu.example.com
  nodeName: node-1
  pool: {name: rack-1/node-1, generation: 1, resourceSliceCount: 1}
  devices:
    - name: gpu-0
      attributes: {model: {string: large}, example.com/numa: {int: 0}, driver: {version: 1.2.3}, shared: {bool: false}}
      capacity: {memory: {value: 16Gi}}
    - {name: gpu-1}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: fabric}
spec:
  driver: nic.example.com
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: In, values: [a]}]}]}
  pool: {name: fabric, generation: 0, resourceSliceCount: 2}
