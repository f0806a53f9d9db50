//! The `explain` and `kinds` commands.

use serde_json::Value;

use crate::support::run;

fn printed(words: &str) -> String {
    let (code, output) = run(&format!("{words} --kube-version 1.34"));
    assert_eq!(code, 0, "{output}");
    output
}

fn json(words: &str) -> Value {
    serde_json::from_str(&printed(&format!("{words} -o json"))).unwrap()
}

#[test]
fn a_field_is_shown_with_its_fields_and_their_values() {
    let page = printed("explain deploy.spec.strategy");
    assert!(page.starts_with("GROUP:      apps\nKIND:       Deployment\nVERSION:    v1\n"), "{page}");
    for part in [
        "FIELD: strategy <DeploymentStrategy>",
        "DeploymentStrategy describes how to replace existing pods",
        "  rollingUpdate <RollingUpdateDeployment>",
        "  enum: Recreate, RollingUpdate",
        "    - Recreate: Kill all existing pods",
    ] {
        assert!(page.contains(part), "{part} is not in {page}");
    }
}

#[test]
fn every_spelling_of_a_path_gives_the_same_page() {
    let page = printed("explain deployment.spec.minReadySeconds");
    for path in [
        "DEPLOY.Spec.minreadyseconds",
        "deployments.apps.spec.minReadySeconds",
        "deployments.v1.apps.spec.minReadySeconds",
    ] {
        assert_eq!(printed(&format!("explain {path}")), page);
    }
}

#[test]
fn a_wrong_segment_gets_a_suggestion() {
    assert_eq!(
        run("explain deploy.spec.stratgy"),
        (2, "kubescry: `deployment.spec` has no field `stratgy`; did you mean `strategy`?\n".into())
    );
    assert!(
        run("explain deploy.containers")
            .1
            .contains("did you mean `deployment.spec.template.spec.containers`?")
    );
    assert!(run("explain deploymnet").1.contains("did you mean `deployment`?"));
}

#[test]
fn the_api_version_can_be_chosen() {
    assert_eq!(json("explain hpa")["apiVersion"], "autoscaling/v2");
    assert_eq!(json("explain hpa --api-version autoscaling/v1")["apiVersion"], "autoscaling/v1");
}

#[test]
fn a_recursive_listing_stops_where_a_type_holds_itself() {
    let page = printed("explain crd.spec.versions --recursive");
    assert!(page.contains("\n    openAPIV3Schema <JSONSchemaProps>\n"), "{page}");
    assert!(page.contains("\n      not <JSONSchemaProps> (recursive)\n      nullable"), "{page}");
}

#[test]
fn json_and_yaml_say_the_same() {
    let page = json("explain pod.spec.containers.ports.protocol");
    assert_eq!((&page["type"], &page["default"]), (&"string".into(), &"TCP".into()));
    let yaml = printed("explain pod.spec.containers.ports.protocol -o yaml");
    assert_eq!(kubescry::yaml::documents(&yaml).next().unwrap().root().unwrap().to_json(), page);
}

#[test]
fn a_kind_that_is_gone_shows_its_last_schema() {
    let page = json("explain psp.spec.privileged");
    assert_eq!(page["type"], "boolean");
    assert!(page["notice"].as_str().unwrap().contains("removed in 1.25; use Pod Security Admission"));
    assert_eq!(
        json("explain deployment --api-version extensions/v1beta1")["notice"],
        "`extensions/v1beta1` Deployment was removed in 1.16; use `apps/v1`. This is its schema in 1.17"
    );
    assert_eq!(json("explain ingresses.extensions")["apiVersion"], "extensions/v1beta1");
    assert!(run("explain thirdpartyresource").1.contains("removed in 1.8; use a CustomResourceDefinition"));
}

#[test]
fn kinds_lists_what_a_default_cluster_serves() {
    let rows = |words| {
        printed(words)
            .lines()
            .map(|row| row.split_whitespace().collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        rows("kinds --api-group autoscaling"),
        [
            "NAME SHORTNAMES APIVERSION NAMESPACED KIND",
            "horizontalpodautoscalers hpa autoscaling/v2 true HorizontalPodAutoscaler"
        ]
    );
    assert!(
        rows("kinds --all")
            .contains(&"ipaddresses ip networking.k8s.io/v1beta1 false IPAddress off by default".into())
    );
    assert_eq!(
        rows("kinds --api-group= --namespaced=false -o name"),
        ["componentstatuses", "namespaces", "nodes", "persistentvolumes"]
    );
}
