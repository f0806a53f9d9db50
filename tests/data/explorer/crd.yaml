apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gardens.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Garden, plural: gardens, shortNames: [gdn]}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          description: A Garden is some beds and a way to water them.
          properties:
            spec:
              type: object
              required: [beds]
              properties:
                area: {type: integer, format: int32, description: In square metres.}
                beds:
                  type: array
                  items:
                    type: object
                    properties:
                      plant: {type: string, description: What grows here.}
                      rows: {type: integer}
                      mulch: {type: boolean}
                light:
                  type: string
                  enum: [Sun, Shade]
                  default: Sun
                  description: |
                    How much light the garden
                    gets, which decides:
                    - what `beds` may hold, since few plants will put up with both sun and shade
                    - how often to water

                    More info: https://example.com/light
                watering:
                  type: object
                  description: By can or by hose.
                  properties:
                    daily: {type: boolean}
                    hose:
                      type: object
                      description: Leave it out to use a can.
                      properties:
                        metres: {type: integer, description: Its length.}
