//! Mistakes between objects.

use crate::folder::{Folder, GOOD};
use crate::support::report;

fn service(port: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Service\nmetadata: {{name: web}}\nspec: {{selector: {{app: web}}, ports: [{port}]}}\n"
    )
}

fn ingress(port: &str) -> String {
    format!(
        "apiVersion: networking.k8s.io/v1\nkind: Ingress\nmetadata: {{name: web}}\n\
         spec: {{defaultBackend: {{service: {{name: web, port: {{{port}}}}}}}}}\n"
    )
}

fn pod(name: &str, app: &str, container: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, labels: {{app: {app}}}}}\n\
         spec: {{containers: [{{name: a, image: a, {container}}}]}}\n"
    )
}

fn stream(documents: &[&str]) -> String {
    report(&documents.join("---\n"))
}

fn elsewhere(document: &str) -> String {
    document.replace("metadata: {", "metadata: {namespace: other, ")
}

#[test]
fn an_object_that_is_repeated_gets_one_warning() {
    assert_eq!(
        stream(&[GOOD, GOOD, &elsewhere(GOOD), GOOD]),
        "7 warning[duplicate-object] «good» this object is defined 3 times here, and only the last definition counts"
    );
    assert_eq!(stream(&[GOOD, &format!("# kubescry: ignore-document duplicate-object\n{GOOD}")]), "");
}

#[test]
fn an_ingress_names_a_port_that_its_service_has() {
    let service = service("{name: http, port: 80}");
    assert_eq!(
        stream(&[&ingress("number: 8080"), &service]),
        "4 warning[missing-port] «8080» Service `web` has no port `8080`; it has `80`"
    );
    assert!(stream(&[&service, &ingress("name: htpp")]).ends_with("did you mean `http`?"));
    assert_eq!(stream(&[&service, &ingress("name: http")]), "");
    assert_eq!(stream(&[&elsewhere(&service), &ingress("number: 8080")]), "");
}

#[test]
fn a_named_target_port_is_on_some_selected_pod() {
    let service = service("{port: 80, targetPort: http}");
    let port = "ports: [{name: http, containerPort: 80}]";
    let (without, with, unselected) = (pod("a", "web", ""), pod("b", "web", port), pod("c", "db", port));
    assert_eq!(
        stream(&[&service, &without, &unselected]),
        "4 warning[missing-port] «http» no pod that this Service selects has a port named `http`"
    );
    assert_eq!(stream(&[&service, &without, &with]), "");
    assert_eq!(stream(&[&service, &pod("c", "db", "")]), "");
}

#[test]
fn a_key_is_in_the_config_map_that_the_stream_holds() {
    let config = format!("{GOOD}data: {{colour: red}}\n");
    let user = |rest: &str| {
        pod("a", "a", &format!("env: [{{name: A, valueFrom: {{configMapKeyRef: {{{rest}}}}}}}]"))
    };
    assert_eq!(
        stream(&[&config, &user("name: good, key: color")]),
        "9 warning[missing-key] «color» ConfigMap `good` has no key `color`; did you mean `colour`?"
    );
    for fine in ["name: good, key: colour", "name: absent, key: a", "name: good, key: a, optional: true"] {
        assert_eq!(stream(&[&config, &user(fine)]), "", "{fine}");
    }
}

#[test]
fn a_mistake_in_one_object_raises_none_in_another() {
    let found = stream(&[&service("{nmae: http, port: 80}"), &ingress("name: http")]);
    assert!(found.contains("unknown-field") && !found.contains("missing-port"), "{found}");
}

#[test]
fn ports_are_followed_across_the_files_of_one_folder() {
    let (service, ingress) = (service("{port: 80}"), ingress("number: 81"));
    let folder = Folder::with(&[
        ("a/ingress.yaml", &ingress),
        ("a/service.yaml", &service),
        ("b/ingress.yaml", &ingress),
    ]);
    assert_eq!(folder.findings("."), ["a/ingress.yaml:4 warning[missing-port]"]);
}
