apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: policy
webhooks:
  - name: policy.example.com
    clientConfig:
      service: {namespace: policy, name: policy}
    admissionReviewVersions:
      - v1beta1
    sideEffects: NoneOnDryRun
    failurePolicy: Ignore
    matchPolicy: Exact
    timeoutSeconds: 30
  - name: 2.policy.example.com
    clientConfig:
      service: {namespace: policy, name: audit}
    sideEffects: NoneOnDryRun
    failurePolicy: Fail
    admissionReviewVersions:
      - v1beta1
    matchPolicy: Exact
    timeoutSeconds: 30
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: sidecar
webhooks:
  - name: sidecar.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: mesh, name: injector}
    failurePolicy: Ignore
    matchPolicy: Exact
