apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  defaultBackend: # when no rule matches
    service:
      name: fallback
      port:
        number: 80
  rules:
  - host: shop.example.com
    http:
      paths:
      # The catalogue.
      - path: /items
        pathType: ImplementationSpecific
        backend:
          service:
            name: items # in this namespace
            port:
              name: http
      - pathType: ImplementationSpecific
        backend: {service: {name: web, port: {number: 8080}}}
---
apiVersion: networking.k8s.io/v1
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
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: public
spec:
  controller: example.com/ingress
---
apiVersion: networking.k8s.io/v1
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
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: web-1
addressType: IPv4
endpoints:
  - addresses: [10.1.2.3]
    zone: west-a
    nodeName: node-1
  - addresses: [10.1.2.4]
    deprecatedTopology:
      topology.kubernetes.io/region: west
    zone: west-b
