apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 60 # percent of the request
    - type: Resource
      resource: {name: memory, target: {type: AverageValue, averageValue: 500Mi}}
    - type: Pods
      pods:
        metric:
          name: packets
          selector:
            matchLabels: {direction: in}
        target:
          type: AverageValue
          averageValue: 1k
    - type: Object
      object:
        describedObject:
          apiVersion: v1
          kind: Service
          name: web
        metric:
          name: requests
        target:
          type: Value
          value: 10k
    - type: Object
      object:
        describedObject: {apiVersion: v1, kind: Service, name: web}
        metric:
          name: sessions
        target:
          type: AverageValue
          averageValue: "20"
          value: "1"
    - type: External
      external:
        metric:
          name: queue_length
          selector:
            matchLabels: {queue: orders}
        target:
          type: AverageValue
          averageValue: "30"
    - type: External
      external:
        metric:
          name: lag
        target:
          type: Value
          value: "5"
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: queue
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
  maxReplicas: 4
