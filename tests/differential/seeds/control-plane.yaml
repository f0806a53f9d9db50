apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks:
  - name: guard.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: None
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 5
    clientConfig: {service: {name: guard, namespace: shop, path: /validate/pods, port: 8443}, caBundle: aGVsbG8=}
    namespaceSelector: {matchLabels: {team: shop}}
    matchConditions: [{name: not-system, expression: "!request.userInfo.username.startsWith('system:')"}]
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: ["", apps], apiVersions: [v1], resources: [pods, pods/status, "*/scale"], scope: Namespaced}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
  - name: inject.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://hooks.example.com:8443/inject"}
    objectSelector: {matchExpressions: [{key: inject, operator: Exists}]}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*", "pods/*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: replicas}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: example.com/v1, kind: Limits}
  matchConstraints:
    matchPolicy: Equivalent
    resourceRules: [{operations: [CREATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]
    excludeResourceRules: [{operations: ["*"], apiGroups: [apps], apiVersions: [v1], resources: ["*"], resourceNames: [dns]}]
  matchConditions: [{name: labelled, expression: has(object.metadata.labels)}]
  variables: [{name: replicas, expression: object.spec.replicas}]
  validations:
    - {expression: variables.replicas <= params.max, message: too many replicas, reason: Invalid}
    - {expression: "object.metadata.name != 'test'", messageExpression: "'bad name ' + string(object.metadata.name)"}
  auditAnnotations: [{key: count, valueExpression: string(object.spec.replicas)}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: replicas}
spec:
  policyName: replicas
  validationActions: [Deny, Audit]
  paramRef: {name: limits, namespace: shop, parameterNotFoundAction: Deny}
  matchResources:
    namespaceSelector: {matchLabels: {team: shop}}
    resourceRules: [{operations: [UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments]}]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: metrics, namespace: shop, port: 443}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: shop}
spec:
  matchingPrecedence: 500
  priorityLevelConfiguration: {name: shop}
  distinguisherMethod: {type: ByUser}
  rules:
    - subjects:
        - {kind: ServiceAccount, serviceAccount: {name: web, namespace: shop}}
        - {kind: User, user: {name: dev}}
        - {kind: Group, group: {name: operators}}
      resourceRules:
        - {verbs: [get, list], apiGroups: [""], resources: [pods], namespaces: [shop]}
        - {verbs: ["*"], apiGroups: ["*"], resources: ["*"], clusterScope: true}
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/healthz, /metrics/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: shop}
spec:
  type: Limited
  limited:
    nominalConcurrencyShares: 20
    lendablePercent: 50
    borrowingLimitPercent: 100
    limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4, queueLengthLimit: 50}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.seeds.example.com}
spec:
  group: seeds.example.com
  scope: Namespaced
  names: {plural: widgets, singular: widget, kind: Widget, listKind: WidgetList, shortNames: [wg], categories: [all]}
  conversion: {strategy: None}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
      additionalPrinterColumns: [{name: Size, type: string, jsonPath: .spec.size}]
      selectableFields: [{jsonPath: .spec.size}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              x-kubernetes-validations: [{rule: self.replicas < 10, message: too many}]
              properties:
                size: {type: string, enum: [small, large], default: small}
                replicas: {type: integer, minimum: 0}
                labels: {type: object, additionalProperties: {type: string, pattern: "^[a-z]+$"}}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, port: {x-kubernetes-int-or-string: true}}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v1alpha1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: use v1
      schema: {openAPIV3Schema: {type: object}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: expressions}
spec:
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}
  matchConditions:
    - {name: people, expression: "!('system:nodes' in request.userInfo.groups) && request.kind.kind == 'Pod'"}
    - {name: rights, expression: "!authorizer.group('').resource('pods').namespace('shop').check('delete').allowed()"}
  variables:
    - {name: containers, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}
    - {name: images, expression: "variables.containers.map(c, string(c.image))"}
    - {name: strict, expression: "namespaceObject.metadata.labels[?'tier'].orValue('') == 'prod'"}
    - {name: user, expression: request.userInfo}
  validations:
    - expression: "!variables.strict || variables.images.all(i, i.startsWith('example.com/') && !i.matches(':latest$'))"
      messageExpression: "'images: %s'.format([variables.images.join(', ')])"
    - expression: "variables.containers.exists(c, quantity(c.resources.limits.memory).isLessThan(quantity('1Gi')))"
    - expression: "has(object.spec.hostPID) ? object.spec.hostPID == false : size(variables.user.username) > 0"
    - expression: "authorizer.requestResource.check('update').allowed() || oldObject == null"
  auditAnnotations: [{key: owner, valueExpression: "'by ' + request.userInfo.username"}, {key: none, valueExpression: "null"}]
