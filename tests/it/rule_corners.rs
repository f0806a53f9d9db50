//! Rare disagreements that the differential test found, each beside the nearest manifest that passes.

use crate::support::{pod, report_on};

const APP: &str = "containers: [{name: app, image: web}]";

fn crd(keywords: &str, rest_of_version: &str) -> String {
    format!(
        "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
        metadata: {{name: as.example.com}}\n\
        spec: {{group: example.com, scope: Cluster, names: {{plural: as, kind: A}}, versions: [{{name: v1, \
        served: true, storage: true, schema: {{openAPIV3Schema: {{type: object, {keywords}}}}}, \
        {rest_of_version}}}]}}"
    )
}

/// `text` has an `@`. With `mistake` there it gets one message that has `words`, and with `mended` none.
#[track_caller]
fn assert_corner(release: &str, text: &str, [mistake, mended]: [&str; 2], words: &str) {
    let found = report_on(release, &text.replace('@', mistake));
    assert!(found.lines().count() == 1 && found.contains(words), "{found}");
    assert_eq!(report_on(release, &text.replace('@', mended)), "");
}

#[test]
fn windows_refuses_proc_mount_even_with_its_gate_off() {
    let text = pod("os: {name: windows}\ncontainers: [{name: app, image: web, securityContext: {@}}]");
    for release in ["1.25", "1.30", "1.34"] {
        assert_corner(release, &text, ["procMount: Unmasked", ""], " error[");
    }
}

#[test]
fn some_lists_cannot_even_be_empty() {
    let windows = pod(&format!("os: {{name: windows}}\nsecurityContext: {{@}}\n{APP}"));
    assert_corner("1.25", &windows, ["supplementalGroups: []", "sysctls: []"], "error[forbidden-field]");
    let whole_pod = pod(&format!("resources: {{@}}\n{APP}"));
    assert_corner("1.34", &whole_pod, ["claims: []", "claims: null"], "error[forbidden-field]");
    let crd = &crd("oneOf: []", "@");
    assert_corner("1.30", crd, ["subresources: {status: {}}", ""], "error[forbidden-field] «oneOf»");
    let keyed = crd.replace("oneOf", "x-kubernetes-list-map-keys");
    assert_corner("1.34", &keyed, ["subresources: {status: {}}", ""], "error[forbidden-field]");
    let first = "{name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}, @}";
    let second = crd.replace("versions: [", &format!("versions: [{first}, "));
    assert_eq!(report_on("1.30", &second.replace('@', "subresources: {status: {}}")), "");
}

#[test]
fn a_dropped_image_volume_is_no_device() {
    let text = pod("volumes: [{name: a, persistentVolumeClaim: {claimName: a}, image: {reference: a}}]\n\
        containers: [{name: app, image: web, volumeDevices: [{name: a, devicePath: /dev/a}]}]");
    assert!(report_on("1.34", &text).contains("error[conflicting-fields] «a»"));
}

#[test]
fn annotations_follow_the_rules_of_the_fields_that_replaced_them() {
    let node = "apiVersion: v1\nkind: Node\n\
        metadata: {name: a, annotations: {scheduler.alpha.kubernetes.io/taints: '@'}}";
    let taint = r#"{"key": "a", "effect": "NoSchedule", "note": 1}"#;
    let (once, twice) = (format!("[{taint}]"), format!("[{taint}, {taint}]"));
    assert_corner("1.34", node, ["{", "null"], "this must be a list of taints in JSON");
    assert_corner("1.34", node, [&twice, &once], "at `[1].key` in this JSON: another item");
    let miscased = r#"[{"key": "a", "Effect": "NoSchedule"}]"#;
    assert_corner("1.34", node, [r#"[{"key": "a"}]"#, miscased], "`effect` is required");

    let tolerating = |operator: &str| {
        let json = format!(r#"[{{"operator": "{operator}"}}]"#);
        let metadata =
            format!("name: a, annotations: {{scheduler.alpha.kubernetes.io/tolerations: '{json}'}}");
        report_on("1.34", &format!("apiVersion: v1\nkind: Pod\nmetadata: {{{metadata}}}\nspec: {{{APP}}}"))
    };
    assert!(tolerating("Sometimes").contains("error[unsupported-value]"));
    assert!(!tolerating("Exists").contains(" error["));
}

#[test]
fn a_review_is_warned_of_repeated_owners() {
    let review = "apiVersion: authentication.k8s.io/v1\nkind: TokenReview\nspec: {token: a}\n\
        metadata: {ownerReferences: [{uid: a}, {uid: @}]}";
    assert_corner("1.25", review, ["a", "b"], "warning[duplicate-item]");
}

#[test]
fn storage_capacity_is_warned_of_old_node_labels() {
    let capacity = "apiVersion: storage.k8s.io/v1\nkind: CSIStorageCapacity\nmetadata: {name: a}\n\
        storageClassName: a\nnodeTopology: {matchLabels: {@kubernetes.io/os: linux}}";
    assert_corner("1.25", capacity, ["beta.", ""], "warning[deprecated-field]");
}

#[test]
fn a_shared_disk_had_to_be_read_only() {
    let text = format!(
        "apiVersion: v1\nkind: ReplicationController\nmetadata: {{name: a}}\nspec: {{replicas: 2, template: \
        {{metadata: {{labels: {{a: b}}}}, spec: {{{APP}, volumes: [{{name: a, gcePersistentDisk: {{pdName: a}}}}]}}}}}}"
    );
    assert!(report_on("1.25", &text).contains("needs `readOnly: true`"));
    assert!(!report_on("1.29", &text).contains(" error["));
}

#[test]
fn a_format_lets_a_default_of_the_wrong_type_through() {
    let text = crd("properties: {a: {type: object, default: text, @}}", "");
    assert!(report_on("1.30", &text.replace('@', "")).contains("error[wrong-type]"));
    let found = report_on("1.30", &text.replace('@', "format: any"));
    assert!(found.contains("warning[wrong-type]") && !found.contains(" error["), "{found}");
}
