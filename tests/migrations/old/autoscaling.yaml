apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    apiVersion: extensions/v1beta1
    kind: Deployment
    name: web
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        targetAverageUtilization: 60 # percent of the request
    - type: Resource
      resource: {name: memory, targetAverageValue: 500Mi}
    - type: Pods
      pods:
        metricName: packets
        selector:
          matchLabels: {direction: in}
        targetAverageValue: 1k
    - type: Object
      object:
        target:
          apiVersion: v1
          kind: Service
          name: web
        metricName: requests
        targetValue: 10k
    - type: Object
      object:
        target: {apiVersion: v1, kind: Service, name: web}
        metricName: sessions
        targetValue: "1"
        averageValue: "20"
    - type: External
      external:
        metricName: queue_length
        metricSelector:
          matchLabels: {queue: orders}
        targetAverageValue: "30"
    - type: External
      external:
        metricName: lag
        targetValue: "5"
---
apiVersion: autoscaling/v2beta2
kind: HorizontalPodAutoscaler
metadata:
  name: queue
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue}
  maxReplicas: 4
