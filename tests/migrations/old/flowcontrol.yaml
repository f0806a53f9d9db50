apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: PriorityLevelConfiguration
metadata:
  name: batch-v1beta1
spec:
  type: Limited
  limited:
    assuredConcurrencyShares: 20
    limitResponse: {type: Reject}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta1
kind: FlowSchema
metadata:
  name: batch-v1beta1
spec:
  priorityLevelConfiguration: {name: batch-v1beta1}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: PriorityLevelConfiguration
metadata:
  name: batch-v1beta2
spec:
  type: Limited
  limited:
    assuredConcurrencyShares: 20
    limitResponse: {type: Reject}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
kind: FlowSchema
metadata:
  name: batch-v1beta2
spec:
  priorityLevelConfiguration: {name: batch-v1beta2}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata:
  name: batch-v1beta3
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 0
    limitResponse: {type: Reject}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: FlowSchema
metadata:
  name: batch-v1beta3
spec:
  priorityLevelConfiguration: {name: batch-v1beta3}
