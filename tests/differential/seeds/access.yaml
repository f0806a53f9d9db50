apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules: [{apiGroups: ["", apps], resources: [pods, deployments/scale], resourceNames: [web], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: monitor}
rules:
  - {apiGroups: ["*"], resources: ["*"], verbs: [get]}
  - {nonResourceURLs: [/metrics, /healthz/*], verbs: [get]}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/monitor: "true"}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects:
  - {kind: ServiceAccount, name: web}
  - {kind: User, apiGroup: rbac.authorization.k8s.io, name: dev@example.com}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: monitors}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: monitor}
subjects:
  - {kind: ServiceAccount, name: agent, namespace: shop}
  - {kind: Group, name: operators}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: web}
spec:
  signerName: example.com/serving
  expirationSeconds: 3600
  usages: [digital signature, server auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISU1IQUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRApRZ0FFelVucGZBM0ZVbG9CWEk3dmxHT2M3cnYzMlJ4Y3c2c2NmY1EraEx0TnRHaXY2MzgyRGdzazhVendmYTRCCndnbHJLd1lRL3g5a2taakhqeGRoUlRDakdLQUFNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJQi9WV24vanA5SVgKd0pRcWU5bW9ZTkM5UUt5SFpQby9MTHBGeDlIY3grelBBaUVBaDJuL2RNcGZGVXhzSUYxRmlQbGc4NXRXVExCUwpNcFl1K25mNVVwNjU1TGM9Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
---
apiVersion: authentication.k8s.io/v1
kind: TokenReview
spec: {token: placeholder, audiences: [shop]}
---
apiVersion: authentication.k8s.io/v1
kind: SelfSubjectReview
---
apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  user: dev
  groups: [operators]
  resourceAttributes:
    verb: list
    resource: pods
    fieldSelector: {requirements: [{key: spec.nodeName, operator: In, values: [node-1]}]}
    labelSelector: {requirements: [{key: app, operator: Exists}]}
---
apiVersion: authorization.k8s.io/v1
kind: LocalSubjectAccessReview
metadata: {namespace: shop}
spec: {user: dev, resourceAttributes: {namespace: shop, verb: list, resource: pods, labelSelector: {rawSelector: app=web}}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectAccessReview
spec: {nonResourceAttributes: {verb: get, path: /metrics}}
---
apiVersion: authorization.k8s.io/v1
kind: SelfSubjectRulesReview
spec: {namespace: shop}
