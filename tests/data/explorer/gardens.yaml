apiVersion: example.com/v1
kind: Garden
metadata:
  name: front
spec:
  area: "12"
  beds:
    - plant: roses # by the gate
      rows: 2
    - plnat: mint
      mulch: true
---
apiVersion: example.com/v1
kind: Garden
metadata: {name: back}
spec:
  light: Sun
  beds: []
  light: Shade
