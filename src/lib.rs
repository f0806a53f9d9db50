//! Explores Kubernetes schemas and checks manifests as the API server would.
