apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: disk.example.com
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disk.example.com
spec:
  attachRequired: false
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-1
spec:
  drivers:
    - {name: disk.example.com, nodeID: node-1}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata:
  name: data
spec:
  attacher: disk.example.com
  nodeName: node-1
  source: {persistentVolumeName: data}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata:
  name: fast
storageClassName: fast
capacity: 1Ti
