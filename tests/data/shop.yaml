# A small shop, with one of most things that people get wrong.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels:
    app: shop
spec:
  replicas: 2 # one for each zone
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
        - name: shop
          image: nginx:1.27
          imagePullPolicy: IfNotPresent
          args: ["--port", "8080"]
          # The Service refers to this by name.
          ports:
            - containerPort: 8080
              name: http
              protocol: TCP
          env:
            - name: DEBUG
              value: "false"
            - name: BANNER
              value: |
                Welcome
                to the shop
          resources:
            limits:
              memory: 256Mi
          volumeMounts:
            - name: cache
              mountPath: /cache
              readOnly: false
      volumes:
        - name: cache
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  type: NodePort
  selector:
    app: shop
  ports:
  - port: 80
    targetPort: http
