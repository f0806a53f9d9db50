# Raw material for mutations: values on both sides of the API's formats and limits.
strings: [
  "", " ", a, abc, web, data, my-name, My-Name, my_name, my.name, 1abc, "123", "0", "-1", "80", "true", -abc, abc-,
  a--b, "a b", "é", ".", "..", "..data", "*", "*/*", "*/status", "pods/*", "%", "a:b", "a=b", "a,b", "$(HOME)", default,
  kube-system, system-thing, "system:masters", None, example.com, example.com., Example.com, a.b.example.com,
  "*.example.com", "*.*.example.com", "_http._tcp.example.com", example.com/thing, example.com/a/b, kubernetes.io/thing,
  k8s.io/thing, apps, v1, apps/v1, v1beta1, /, /data, /data/, /a/../b, /a/./b, //a, /a%2fb, "/*", "/a*", "/a(", ../up, a/b,
  a/../b, "C:\\data", 10.96.7.7, 192.0.2.7, 0.0.0.0, 127.0.0.1, 169.254.1.1, 224.0.0.1, 255.255.255.255, 010.0.0.1,
  300.1.1.1, 192.0.2, "2001:db8::7", "2001:DB8:0::7", "::", "::1", "fe80::1", "fe80::1%eth0", "::ffff:192.0.2.7",
  192.0.2.0/24, 192.0.2.7/24, 192.0.2.7/32, 0.0.0.0/0, 192.0.2.0/33, 010.0.0.0/8, "2001:db8::/64", "2001:db8::1/64",
  "2001:DB8::/64", "::ffff:192.0.2.0/120", "192.0.2.7:80", "https://example.com", "https://example.com/hook",
  "http://example.com", "https://user@example.com", "https://example.com?a=b", "https://example.com#a", "https://",
  "https://a b", "https://example.com:port", "50%", 1Gi, 10s, "* * * * *", "61 * * * *", "@daily", "@every 5m",
  "TZ=UTC 0 * * * *", UTC, Local, Mars/Base, "1 +", "1 + 1", "'text'", "object.spec.x > 1", "nobody.home",
  "line\nbreak", 1.2.3, v1.2.3, metadata.name, "metadata.labels['app']", spec.nodeName, status.podIPs, limits.cpu,
  requests.storage, cpu, memory, TCP, tcp, Always, Never, Exists, In, Gt, ALL, CAP_SYS_ADMIN, 123e4567-e89b-12d3-a456-426614174000,
]
affixes: ["-", ".", "_", " ", "/", "/..", "../", "./", "*", "*.", ":", "%", "=", "1", "0", "A", "x", "é", "\n", "..", "/x", "?x", "#x"]
lengths: [15, 16, 32, 33, 52, 53, 63, 63, 64, 64, 65, 128, 129, 253, 253, 254, 254, 256, 257, 317, 513, 1025, 4097]
counts: [2, 3, 4, 5, 8, 9, 16, 17, 21, 32, 33, 64, 65, 101, 129, 257, 1001]
integers: [
  -2147483649, -1000, -2, -1, -1, -1, 0, 0, 0, 1, 1, 2, 3, 5, 10, 30, 31, 80, 100, 101, 255, 256, 511, 512, 599, 600, 1000, 1801,
  3601, 10001, 30080, 65535, 65536, 86401, 100001, 1000000001, 2147483647, 2147483648, 4294967297,
]
quantities: [
  "0", 0, "1", 1, 2, 0.5, "-1", -1Gi, 1m, 100m, 1500m, 100u, "0.0001", 1k, 1Ki, 1M, 1Mi, 2Mi, 3Mi, 128Mi, 1.1Gi, 1Gi, 100Gi,
  1Ti, "1e3", 9Ei, 1GB, 1gi, "",
]
amounts: [0, 1, 2, -1, 80, 101, 65535, 65536, "0%", "1%", "50%", "100%", "101%", "-5%", "1.5%", "%", "0", "80", "", http, HTTP, a--b, a-very-long-port-name]
times: ["2024-05-06T07:08:09Z", "2024-05-06T07:08:09Z", "2024-05-06T07:08:09.123456Z", "2024-05-06T07:08:09.123456Z", "2024-05-06T07:08:09+02:00", "2024-05-06", ""]
bytes: ["", aGVsbG8=, e30=, W10=, bnVsbA==, aGVsbG8, "not base64!", "aGVs\nbG8="]
anything: [true, 7, 1.5, text, "7", [], [text], [{}], [null], {}, {key: value}, {apiVersion: v1, kind: Thing}]
keys: [
  "", app, tier, App_Name, a.b, "a b", .hidden, ., .., ..data, a/b/c, /a, example.com/thing, Example.com/thing, example.com/gpu,
  kubernetes.io/thing, kubernetes.io/hostname, kubernetes.io/os, beta.kubernetes.io/os, beta.kubernetes.io/arch,
  failure-domain.beta.kubernetes.io/zone, node-role.kubernetes.io/master, cpu, memory, storage, ephemeral-storage, gpu, pods,
  services, secrets, hugepages-2Mi, hugepages-1Gi, hugepages-big, requests.cpu, requests.storage, limits.memory,
  requests.hugepages-2Mi, requests.example.com/gpu, count/jobs.batch, attachable-volumes-x, tls.crt, username,
]
annotations:
  kubernetes.io/ingress.class: [public, other, ""]
  kubernetes.io/service-account.name: [builder, ""]
  kubernetes.io/enforce-mountable-secrets: ["true", "false"]
  kubernetes.io/config.mirror: [abc]
  service.beta.kubernetes.io/load-balancer-source-ranges: ["192.0.2.0/24", "192.0.2.0/24, 10.0.0.0/8", "192.0.2.7", "", " "]
  service.kubernetes.io/topology-aware-hints: [auto, Disabled]
  service.kubernetes.io/topology-mode: [Auto, Disabled]
  volume.beta.kubernetes.io/storage-class: [fast, Not_Valid]
  volume.beta.kubernetes.io/mount-options: [ro]
  controller.kubernetes.io/pod-deletion-cost: ["5", "-5", "+5", "05", high]
  scheduler.alpha.kubernetes.io/critical-pod: [""]
  scheduler.alpha.kubernetes.io/tolerations: [
    "[]", "{", '[{"operator": "Sometimes"}]', '[{"key": "a", "note": 1}]', '[{"key": "a", "tolerationSeconds": 5}]',
  ]
  scheduler.alpha.kubernetes.io/taints: ["[]", "{", '[{"key": "a"}]', '[{"key": "a", "effect": "NoExecute"}]']
  seccomp.security.alpha.kubernetes.io/pod: [runtime/default, unconfined, localhost/../x, other]
  container.seccomp.security.alpha.kubernetes.io/app: [runtime/default, localhost/x, other]
  container.apparmor.security.beta.kubernetes.io/app: [runtime/default, unconfined, localhost/x, other]
  container.apparmor.security.beta.kubernetes.io/nobody: [runtime/default]
  deprecated.daemonset.template.generation: ["1", x]
  apf.kubernetes.io/autoupdate-spec: ["true"]
