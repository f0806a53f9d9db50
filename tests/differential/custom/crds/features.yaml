# Between them, these use every keyword that the server applies to a custom resource.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shapes.seeds.example.com}
spec:
  group: seeds.example.com
  scope: Namespaced
  names: {kind: Shape, plural: shapes}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .spec.selector}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 20, pattern: '^[a-z]'}
          spec:
            type: object
            required: [size, note]
            properties:
              size: {type: string, enum: [small, large], default: small}
              note: {type: string, nullable: true, minLength: 2, maxLength: 5}
              mode: {type: string, nullable: true, enum: [a, b]}
              replicas: {type: integer, format: int32}
              selector: {x-kubernetes-preserve-unknown-fields: true}
              ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 100}
              step: {type: integer, multipleOf: 5, maximum: 100, exclusiveMaximum: true}
              level: {type: integer, enum: [1, 2, 3]}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^\w+$', minimum: 1}
              tuning:
                type: object
                default: {depth: 2}
                maxProperties: 2
                properties:
                  depth: {type: integer}
                  width: {type: integer, default: 1}
                  height: {type: integer}
              tags: {type: array, x-kubernetes-list-type: set, minItems: 1, maxItems: 4, items: {type: string}}
              weights: {type: array, items: {type: integer, default: 1}}
              holes: {type: array, items: {type: integer, nullable: true}}
              pairs:
                type: array
                x-kubernetes-list-type: set
                items: {type: object, x-kubernetes-map-type: atomic, properties: {a: {type: integer}, b: {type: integer, default: 0}}}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [number, protocol]
                items:
                  type: object
                  required: [number]
                  properties: {number: {type: integer}, protocol: {type: string, default: TCP}, name: {type: string}}
              labels: {type: object, minProperties: 1, additionalProperties: {type: string, maxLength: 8}}
              limits: {type: object, additionalProperties: {type: integer, default: 0}}
              flat: {type: object, additionalProperties: true}
              open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {closed: {type: object, properties: {a: {type: string}}}}}
              openItems: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {a: {type: string}}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              source:
                type: object
                properties: {git: {type: string}, oci: {type: string}, path: {type: string}, tag: {type: string}}
                oneOf: [{required: [git]}, {required: [oci]}]
                not: {required: [path, tag]}
              match:
                type: object
                properties: {exact: {type: string}, prefix: {type: string}}
                oneOf: [{not: {anyOf: [{required: [exact]}, {required: [prefix]}]}}, {required: [exact]}, {required: [prefix]}]
              address:
                type: object
                properties: {type: {type: string, default: IP}, value: {type: string}}
                oneOf:
                - properties: {type: {enum: [IP]}, value: {anyOf: [{format: ipv4}, {format: ipv6}]}}
                - properties: {type: {not: {enum: [IP]}}}
              code: {type: string, allOf: [{minLength: 2}, {pattern: '^[[:alpha:]-]+$'}], not: {enum: [none]}}
          status:
            type: object
            required: [phase]
            properties: {phase: {type: string, enum: [Ready]}, replicas: {type: integer}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: formats.seeds.example.com}
spec:
  group: seeds.example.com
  scope: Cluster
  names: {kind: Format, plural: formats}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          bsonobjectid: {type: string, format: bsonobjectid}
          byte: {type: string, format: byte}
          cidr: {type: string, format: cidr}
          creditcard: {type: string, format: creditcard}
          date: {type: string, format: date}
          date-time: {type: string, format: date-time}
          duration: {type: string, format: duration}
          email: {type: string, format: email}
          hexcolor: {type: string, format: hexcolor}
          hostname: {type: string, format: hostname}
          ipv4: {type: string, format: ipv4}
          ipv6: {type: string, format: ipv6}
          isbn: {type: string, format: isbn}
          isbn10: {type: string, format: isbn10}
          isbn13: {type: string, format: isbn13}
          k8s-long-name: {type: string, format: k8s-long-name}
          k8s-short-name: {type: string, format: k8s-short-name}
          mac: {type: string, format: mac}
          password: {type: string, format: password}
          rgbcolor: {type: string, format: rgbcolor}
          ssn: {type: string, format: ssn}
          uri: {type: string, format: uri}
          uuid: {type: string, format: uuid}
          uuid3: {type: string, format: uuid3}
          uuid4: {type: string, format: uuid4}
          uuid5: {type: string, format: uuid5}
