apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend: # when no rule matches
    serviceName: fallback
    servicePort: 80
  rules:
  - host: shop.example.com
    http:
      paths:
      # The catalogue.
      - path: /items
        backend:
          serviceName: items # in this namespace
          servicePort: http
      - backend: {servicePort: 8080, serviceName: web}
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: assets
spec:
  rules:
    - http:
        paths:
          - path: /icons
            pathType: Prefix
            backend:
              resource: {apiGroup: example.com, kind: Bucket, name: icons}
---
apiVersion: networking.k8s.io/v1beta1
kind: IngressClass
metadata:
  name: public
spec:
  controller: example.com/ingress
---
apiVersion: extensions/v1beta1
kind: NetworkPolicy
metadata:
  name: db
spec:
  podSelector:
    matchLabels: {app: db}
  ingress:
    - ports:
        - port: 5432
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata:
  name: web-1
addressType: IPv4
endpoints:
  - addresses: [10.1.2.3]
    topology:
      kubernetes.io/hostname: node-1
      topology.kubernetes.io/zone: west-a
  - addresses: [10.1.2.4]
    topology:
      topology.kubernetes.io/region: west
      topology.kubernetes.io/zone: west-b
