apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: notes.example.k8s.io
spec:
  group: example.k8s.io
  version: v1
  names: {plural: notes, kind: Note}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  version: v1
  scope: Cluster
  names:
    plural: backups
    kind: Backup
  subresources:
    status: {}
  additionalPrinterColumns:
    - name: Schedule
      type: string
      JSONPath: .spec.schedule
  validation:
    openAPIV3Schema:
      properties:
        spec:
          required: [schedule]
          properties:
            # Five fields, as in cron.
            schedule:
              type: string
              description: |
                When to run.

                In UTC.
            targets:
              items:
                type: string
            options: {}
            port:
              anyOf:
                - type: integer
                - type: string
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {plural: queues, kind: Queue}
  preserveUnknownFields: false
  versions:
    - name: v1
      served: true
      storage: true
    - name: v2
      served: true
      storage: false
  validation:
    openAPIV3Schema:
      type: object
      properties:
        size: {type: integer}
  conversion:
    strategy: Webhook
    webhookClientConfig:
      service: {namespace: queues, name: converter}
---
apiVersion: apiregistration.k8s.io/v1beta1
kind: APIService
metadata:
  name: v1.metrics.example.com
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
