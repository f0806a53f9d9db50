# Seeds for servers up to 1.21.
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: gadgets.seeds.example.com}
spec:
  group: seeds.example.com
  version: v1
  names: {plural: gadgets, kind: Gadget}
  subresources: {status: {}}
  additionalPrinterColumns: [{name: Size, type: string, JSONPath: .spec.size}]
  validation:
    openAPIV3Schema:
      properties:
        spec:
          required: [size]
          properties: {size: {type: string, pattern: '^[a-z]+$'}, parts: {type: array, items: {minimum: 1}}}
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: gizmos.seeds.example.com}
spec:
  group: seeds.example.com
  names: {plural: gizmos, kind: Gizmo}
  preserveUnknownFields: false
  conversion: {strategy: None}
  versions:
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object}}}
  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema:
        type: object
        properties: {spec: {type: array, x-kubernetes-list-type: set, items: {type: string}}}
