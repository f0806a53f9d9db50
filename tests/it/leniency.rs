//! Unusual input that kubectl takes, and that must therefore raise no error.

use crate::catalog::widget;
use crate::folder::{BAD, Folder, GOOD};
use crate::schema_sources::openapi;
use crate::support::{report, report_on};

#[test]
fn lines_that_end_in_cr_alone_are_placed_fixed_and_kept() {
    let folder = Folder::with(&[("a.yaml", &format!("# note\n---\n{BAD}").replace('\n', "\r"))]);
    assert_eq!(folder.findings("a.yaml"), ["a.yaml:7 error[wrong-type]"]);
    assert_eq!(folder.run("check --fix a.yaml").code, 0);
    let saved = std::fs::read_to_string(folder.path().join("a.yaml")).unwrap();
    assert!(saved.ends_with("\rdata:\r  port: \"80\"\r"), "{saved:?}");
}

#[test]
fn documents_that_only_cr_sets_apart_name_the_cause() {
    let cases =
        [(format!("{GOOD}---\n{BAD}"), 0), (format!("---\n{GOOD}"), 1), (format!("{GOOD}\t\n---\n"), 1)];
    for (text, code) in cases {
        let ran = Folder::with(&[("a.yaml", &text.replace('\n', "\r"))]).run("check a.yaml");
        assert!(ran.out.contains("these lines end in CR alone"), "{}", ran.out);
        assert_eq!(ran.code, code, "{}", ran.out);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_skipped_unless_it_is_named() {
    let folder = Folder::with(&[("good.yaml", GOOD)]);
    std::os::unix::fs::symlink("nowhere", folder.path().join("gone.yaml")).unwrap();
    std::os::unix::fs::symlink("loop.yaml", folder.path().join("loop.yaml")).unwrap();
    let ran = folder.run("check -v .");
    assert_eq!((ran.code, ran.err.matches("a link that leads to no file").count()), (0, 2));
    assert_eq!(folder.run("migrate .").code, 0);
    assert_eq!(folder.run("check gone.yaml").code, 2);
}

#[test]
fn a_required_field_may_have_a_default_that_openapi_v2_hides() {
    for (is_v3, severity) in [(false, "warning"), (true, "error")] {
        let folder = Folder::with(&[("api.json", &openapi(is_v3).to_string()), ("w.yaml", &widget("{}"))]);
        assert_eq!(
            folder.findings("--schema api.json w.yaml"),
            [format!("w.yaml:4 {severity}[missing-field]")]
        );
    }
}

#[test]
fn an_old_server_drops_unknown_metadata_that_kubectl_cannot_see() {
    let text = |keyword: &str| {
        let schema = format!("object, x-kubernetes-embedded-resource: true, {keyword}");
        let object = widget("{size: {apiVersion: v1, kind: Pod, metadata: {bogus: 1}}}");
        let crd = crate::catalog::widget_crd("size");
        format!("{}---\n{object}", crd.replace("type: integer", &format!("{{type: {schema}}}")))
    };
    let open = text("x-kubernetes-preserve-unknown-fields: true");
    assert!(report_on("1.18", &open).contains(" warning[ignored-field] «bogus»"));
    assert!(report_on("1.34", &open).contains(" error[unknown-field] «bogus»"));
    let closed = text("properties: {spec: {type: string}}");
    assert!(report_on("1.18", &closed).contains(" error[unknown-field] «bogus»"));
}

#[test]
fn what_the_server_added_is_excused_only_in_an_exported_object() {
    const LIVE: &str = ", uid: 0d5b04ef, resourceVersion: '7'";
    let pod = format!(
        "apiVersion: v1
kind: Pod
metadata: {{name: a, labels: {{app: a}}{LIVE}}}
spec:
  containers: [{{name: a, image: a}}]
  topologySpreadConstraints:
  - maxSkew: 1
    topologyKey: zone
    whenUnsatisfiable: DoNotSchedule
    matchLabelKeys: [app]
    labelSelector: {{matchExpressions: [{{key: app, operator: In, values: [a]}}]}}
"
    );
    let event = format!(
        "apiVersion: events.k8s.io/v1\nkind: Event\nmetadata: {{name: a{LIVE}}}\n\
         eventTime: null\ndeprecatedCount: 1\ntype: Normal\n"
    );
    for exported in [pod, event] {
        assert_eq!(report(&exported), "");
        assert!(report(&exported.replace(LIVE, "")).contains(" error["));
    }
}
