apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: reader-v1beta1
rules:
  - apiGroups: [extensions]
    resources: [deployments]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: RoleBinding
metadata:
  name: reader-v1beta1
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: reader
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: ClusterRole
metadata:
  name: reader-v1beta1
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: ClusterRoleBinding
metadata:
  name: reader-v1beta1
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects:
  - apiGroup: rbac.authorization.k8s.io
    kind: User
    name: reader
---
apiVersion: rbac.authorization.k8s.io/v1alpha1
kind: Role
metadata:
  name: reader-v1alpha1
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1alpha1
kind: RoleBinding
metadata:
  name: reader-v1alpha1
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects:
  - apiVersion: rbac.authorization.k8s.io/v1alpha1
    kind: User
    name: reader
---
apiVersion: rbac.authorization.k8s.io/v1alpha1
kind: ClusterRole
metadata:
  name: reader-v1alpha1
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1alpha1
kind: ClusterRoleBinding
metadata:
  name: reader-v1alpha1
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
subjects:
  - apiVersion: rbac.authorization.k8s.io/v1alpha1
    kind: User
    name: "*"
---
apiVersion: authentication.k8s.io/v1beta1
kind: TokenReview
spec:
  token: unknown
---
apiVersion: authorization.k8s.io/v1beta1
kind: SubjectAccessReview
spec:
  group: [readers]
  resourceAttributes: {verb: get, group: apps, resource: deployments}
---
apiVersion: authorization.k8s.io/v1beta1
kind: LocalSubjectAccessReview
metadata:
  namespace: default
spec:
  group: [readers]
  resourceAttributes: {namespace: default, verb: get, resource: pods}
---
apiVersion: authorization.k8s.io/v1beta1
kind: SelfSubjectAccessReview
spec:
  resourceAttributes: {verb: get, resource: pods}
---
apiVersion: authorization.k8s.io/v1beta1
kind: SelfSubjectRulesReview
spec:
  namespace: default
---
apiVersion: certificates.k8s.io/v1beta1
kind: CertificateSigningRequest
metadata:
  name: reader
spec:
  usages:
    - client auth
    - digital signature
    - client auth
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITE1ITUNBUUF3RVRFUE1BMEdBMVVFQXd3R2NtVmhaR1Z5TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowRApBUWNEUWdBRWFENDcyMFhsQWRjeWRGeE1lMlhKb0dkeVJ4b3ZjdWRJenBHNW1idmMydE52bWZUNWdsWVNudHE4CmZiM0NaUEg5N0dwZVkxa3h4dlhHc1ArWW81RUM1S0FBTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDSVFDWFQzMXAKSSttWUI0YVNOR0lCK3NEbksrbWN0M2NtSERVN0FnQnBaMUVmcWdJZ1E2cENiU1JTMldqTk5OUlV1S3pOZ085eQpacjJ1US9maXo0cCtxOFJ1NEc0PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
---
apiVersion: certificates.k8s.io/v1beta1
kind: CertificateSigningRequest
metadata:
  name: internal
spec:
  signerName: example.com/internal
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlITE1ITUNBUUF3RVRFUE1BMEdBMVVFQXd3R2NtVmhaR1Z5TUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowRApBUWNEUWdBRWFENDcyMFhsQWRjeWRGeE1lMlhKb0dkeVJ4b3ZjdWRJenBHNW1idmMydE52bWZUNWdsWVNudHE4CmZiM0NaUEg5N0dwZVkxa3h4dlhHc1ArWW81RUM1S0FBTUFvR0NDcUdTTTQ5QkFNQ0EwZ0FNRVVDSVFDWFQzMXAKSSttWUI0YVNOR0lCK3NEbksrbWN0M2NtSERVN0FnQnBaMUVmcWdJZ1E2cENiU1JTMldqTk5OUlV1S3pOZ085eQpacjJ1US9maXo0cCtxOFJ1NEc0PQotLS0tLUVORCBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0K
