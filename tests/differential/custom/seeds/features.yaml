apiVersion: seeds.example.com/v1
kind: Shape
metadata: {name: square}
spec:
  note: hello
  mode: a
  replicas: 2
  selector: app=web
  ratio: 0.5
  step: 10
  level: 2
  port: http
  tuning: {depth: 3}
  tags: [a, b]
  weights: [2, null]
  holes: [1, null]
  pairs: [{a: 1}, {a: 1, b: 1}]
  ports: [{number: 53}, {number: 53, protocol: UDP, name: dns}]
  labels: {team: web}
  limits: {cpu: 1, disk: null}
  flat: {any: 1}
  open: {other: {deep: 1}, closed: {a: x}}
  openItems: [{a: x, other: 1}]
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, namespace: web, labels: {a: b}}, data: {k: v}}
  source: {git: main, path: here}
  match: {exact: /}
  address: {value: 10.0.0.1}
  code: ab-c
status: {phase: Ready, replicas: 1}
---
apiVersion: seeds.example.com/v1
kind: Library
metadata: {name: all}
---
apiVersion: seeds.example.com/v1
kind: Policy
metadata: {name: policy-one}
spec:
  min: 1
  max: 5
  ratio: 1
  namespace: web
  x-prefix: web-
  surge: 25%
  timeout: 90s
  start: "2030-01-31T09:00:00Z"
  end: "2030-02-01"
  token: aGVsbG8=
  interval: 1h
  memory: 512Mi
  endpoint: https://example.com:8443/hook
  network: 10.0.0.0/8
  gateway: 10.0.0.1
  version: 1.2.3
  account: web-
  zones: [a, b]
  backupZones: [b, a]
  steps: [{name: build, weight: 30}, {name: ship, weight: 70, after: build}]
  quotas: {small: 1, large: 4}
  owner: team
---
apiVersion: seeds.example.com/v1
kind: Format
metadata: {name: all}
bsonobjectid: "507f1f77bcf86cd799439011"
byte: "aGVsbG8="
cidr: "10.0.0.0/8"
creditcard: "4111 1111 1111 1111"
date: "2030-01-31"
date-time: "2030-01-31T09:00:00.5+01:00"
duration: "1h30m"
email: "me@example.com"
hexcolor: "#ff8800"
hostname: "my-host.example.com"
ipv4: "10.0.0.1"
ipv6: "2001:db8::1"
isbn: "0-321-75104-3"
isbn10: "0321751043"
isbn13: "978-0321751041"
k8s-long-name: "a.b-c"
k8s-short-name: "a-b"
mac: "00:1a:2b:3c:4d:5e"
password: "anything"
rgbcolor: "rgb(255, 136, 0)"
ssn: "123-45-6789"
uri: "https://me@example.com:8443/a?b#c"
uuid: "123e4567-e89b-12d3-a456-426614174000"
uuid3: "123e4567-e89b-32d3-a456-426614174000"
uuid4: "123e4567-e89b-42d3-a456-426614174000"
uuid5: "123e4567-e89b-52d3-a456-426614174000"
