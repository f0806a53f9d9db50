# Both hooks check a whole folder rather than the staged files, so that its CRDs and kustomizations count.
- id: kubescry
  name: kubescry
  description: Check Kubernetes manifests as the API server would
  language: rust
  entry: kubescry check
  args: [.]
  pass_filenames: false
  files: '(?i)\.(ya?ml|json)$'
- id: kubescry-system
  name: kubescry
  description: Check Kubernetes manifests with the kubescry that is already installed
  language: system
  entry: kubescry check
  args: [.]
  pass_filenames: false
  files: '(?i)\.(ya?ml|json)$'
