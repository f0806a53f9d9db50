//! Generated manifests. Each function takes the number of objects, keys or items to write.

use std::fs;
use std::path::Path;

use anyhow::Result;

const DEPLOYMENT: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
  labels:
    app.kubernetes.io/name: NAME
spec:
  replicas: 2
  selector:
    matchLabels:
      app: NAME
  template:
    metadata:
      labels:
        app: NAME
    spec:
      containers:
        - name: server
          image: registry.example.com/shop/NAME:1.4.2
          imagePullPolicy: IfNotPresent
          args: ["--port=8080", "--log-level=info"]
          env:
            - name: DATABASE_URL
              valueFrom:
                secretKeyRef:
                  name: NAME
                  key: url
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
          volumeMounts:
            - name: settings
              mountPath: /etc/shop
      volumes:
        - name: settings
          configMap:
            name: NAME
"#;

const SCHEDULE_DEFINITION: &str = r#"apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: schedules.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Schedule, plural: schedules}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          windows:
            type: array
            maxItems: 16
            x-kubernetes-validations:
            - rule: self.all(a, self.exists_one(b, a.name == b.name))
            items:
              type: object
              x-kubernetes-validations:
              - rule: self.start < self.stop
              - rule: self.name.matches('^[a-z]+$') && quantity(self.load).isLessThan(quantity('2'))
              properties:
                name: {type: string, maxLength: 20}
                load: {type: string, maxLength: 20}
                start: {type: integer, minimum: 0}
                stop: {type: integer, maximum: 24}
"#;

const SCHEDULE: &str = "apiVersion: example.com/v1
kind: Schedule
metadata: {name: NAME}
windows:
- {name: night, load: 100m, start: 0, stop: 6}
- {name: morning, load: 1500m, start: 6, stop: 12}
- {name: day, load: '1', start: 12, stop: 18}
- {name: evening, load: 500m, start: 18, stop: 24}
";

fn copies(template: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| template.replace("NAME", &format!("web-{number}"))).collect()
}

pub fn deployments(count: usize) -> String {
    copies(DEPLOYMENT, count).join("---\n")
}

/// Five mistakes in each, of the kinds that need suggestions.
pub fn mistakes(count: usize) -> String {
    deployments(count)
        .replace("replicas: 2", "replicas: \"2\"")
        .replace("readinessProbe", "redinessProbe")
        .replace("imagePullPolicy", "image_pull_policy")
        .replace("args:", "tolerations:")
        .replace("128Mi", "128MB")
}

pub fn old_deployments(count: usize) -> String {
    let template = DEPLOYMENT.replace("apps/v1", "extensions/v1beta1");
    copies(&template.replace("  selector:\n    matchLabels:\n      app: NAME\n", ""), count).join("---\n")
}

pub fn list(count: usize) -> String {
    let item = format!("- {}\n", DEPLOYMENT.trim_end().replace('\n', "\n  "));
    format!("apiVersion: v1\nkind: List\nitems:\n{}", copies(&item, count).concat())
}

pub fn cel_resources(count: usize) -> String {
    format!("{SCHEDULE_DEFINITION}---\n{}", copies(SCHEDULE, count).join("---\n"))
}

pub fn wide_mapping(count: usize) -> String {
    format!(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: wide}}\ndata:\n{}",
        copies("  NAME: x\n", count).concat()
    )
}

/// JSON with no line break, and a mistake in every item.
pub fn one_line(count: usize) -> String {
    let items =
        copies(r#"{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"NAME"},"data":{"a":1}}"#, count);
    format!(r#"{{"apiVersion":"v1","kind":"List","items":[{}]}}"#, items.join(","))
}

pub fn write_workload(folder: &Path) -> Result<()> {
    const COUNT: usize = 20_000;
    fs::write(folder.join("one.yaml"), deployments(1))?;
    fs::write(folder.join("stream.yaml"), deployments(COUNT))?;
    for (number, text) in copies(DEPLOYMENT, COUNT).iter().enumerate() {
        let inner = folder.join(format!("tree/{}", number / 100));
        fs::create_dir_all(&inner)?;
        fs::write(inner.join(format!("{number}.yaml")), text)?;
    }
    Ok(())
}
