use crate::support::{indented, pod, report};

#[test]
fn a_misspelt_field_gives_one_message() {
    assert_eq!(
        report(&pod("contianers:\n- {name: a, image: b}")),
        "5 error[unknown-field] «contianers» unknown field `contianers`; did you mean `containers`?"
    );
}

fn container(fields: &str) -> String {
    let fields = indented(fields);
    pod(&format!("containers:\n- name: a\n  image: b\n{fields}"))
}

#[test]
fn each_structural_mistake_gives_one_message_with_its_cause() {
    let cases = [
        container("image_pull_policy: Always"),
        container("restartPolicyy: Always"),
        container("volumes: []"),
        container("resources:\nlimits: {cpu: 1}"),
        container("colour: red"),
        container("ports:\n  containerPort: 80"),
        container("ports:\n- containerPort: \"80\""),
        container("ports:\n- containerPort: 4294967296"),
        container("env:\n  LEVEL: debug"),
        container("env:\n- {name: A, value: yes}"),
        container("args: [8080]"),
        container("args:\n- echo a: b"),
        container("command: sleep 1"),
        container("resources:\n- limits: {cpu: 1}"),
        container("resources: {limits: {memory: 512MB}}"),
        container("resources: {limits: {memory: 1gi}}"),
        container("livenessProbe: {tcpSocket: {port: 1.5}}"),
        pod("containers: [{name: a, image: b}]\nimagePullPolicy: Always"),
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: {a: not base64}\n".into(),
        "apiVersion: v1\nkind: Namespace\nmetadata: {name: a, creationTimestamp: 2025-01-31}\n".into(),
    ];
    insta::assert_snapshot!(cases.map(|text| report(&text)).join("\n\n"));
}

#[test]
fn a_wrong_type_name_is_explained() {
    let cases = [
        "kind: Deployment",
        "apiversion: v1\nkind: Pod",
        "apiVersion: v1\nkind: pod",
        "apiVersion: v1\nkind: Deployment",
        "apiVersion: app/v1\nkind: Deployment",
        "apiVersion: v1\nkind: 7",
        "- a",
    ];
    insta::assert_snapshot!(cases.map(report).join("\n\n"));
}

#[test]
fn an_unknown_custom_kind_is_a_warning() {
    let text = "apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: a}\n";
    assert!(report(text).starts_with("2 warning[no-schema] «Service»"));
}

#[test]
fn a_message_never_quotes_a_secret() {
    let text = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {pin: 4711}\n";
    assert!(crate::support::diagnostics("1.34", text)[0].message.ends_with("put the value in quotes"));
}
