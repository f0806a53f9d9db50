# A web shop with common mistakes.
# ] goes to the next, and f fixes it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels: {app: shop}
spec:
  replicas: "3"
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: web
          image: nginx:1.27
          imagePullPolicy: always
          ports:
            - containerPort: 8080
          env:
            - name: DEBUG
              value: yes
          resources:
            limits:
              memory: 512MB
          livenesProbe:
            httpGet: {path: /healthz, port: 8080}
          volumeMounts:
            - name: setings
              mountPath: /etc/shop
      volumes:
        - name: settings
          configMap: {name: shop}
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  type: NodePort
  selector: {app: shop}
  ports:
    - port: 80
      targetPort: 8080
      protocol: HTTP
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data:
  currency: EUR
  theme: light
  currency: USD
---
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: restock
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers:
            - name: restock
              image: busybox:1.37
