//! CustomResourceDefinitions themselves.

use insta::assert_snapshot;

use crate::support::report_on;

const HEAD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.seeds.example.com}
spec:
  group: seeds.example.com
  scope: Cluster
  names: {kind: Thing, plural: things}
";

/// A CRD for Thing, whose `spec` has this schema.
pub fn with_spec(schema: &str) -> String {
    with_root(&format!("{{type: object, properties: {{spec: {schema}}}}}"))
}

fn with_root(schema: &str) -> String {
    format!(
        "{HEAD}  versions:\n  - {{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}\n"
    )
}

fn each(release: &str, cases: &[&str], crd: impl Fn(&str) -> String) -> String {
    let one = |case: &&str| format!("{case}\n  {}\n", report_on(release, &crd(case)).replace('\n', "\n  "));
    cases.iter().map(one).collect()
}

#[test]
fn names_and_versions() {
    let cases = [
        "plural: things => plural: thing",
        "seeds.example.com => example",
        "seeds.example.com => things.k8s.io",
        "kind: Thing => kind: Thing, listKind: Thing",
        "storage: true => storage: false",
        "served: true => deprecationWarning: old",
        "served: true => subresources: {scale: {specReplicasPath: .replicas, statusReplicasPath: .status.n}}",
        "served: true => selectableFields: [{jsonPath: .spec}]",
        "scope: Cluster => scope: Cluster\n  conversion: {strategy: Webhook}",
    ];
    assert_snapshot!(each("1.34", &cases, |case| {
        let (old, new) = case.split_once(" => ").unwrap();
        with_spec("{type: object}").replace(old, new)
    }));
}

#[test]
fn a_schema_must_be_structural() {
    let fields = [
        "{description: no type}",
        "{type: array}",
        "{type: array, items: {type: string, maxLength: many}}",
        "{type: array, items: {type: string, maxLenght: 1}}",
        "{type: array, items: {type: string}, uniqueItems: true}",
        "{$ref: '#/definitions/spec'}",
        "{type: object, properties: {a: {type: string}}, additionalProperties: false}",
        "{type: string, pattern: '^(?!kube-)'}",
        "{type: string, format: url}",
        "{type: string, anyOf: [{type: string}]}",
        "{type: object, x-kubernetes-embedded-resource: true}",
        "{type: array, x-kubernetes-list-type: set, items: {type: object}}",
        "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], items: {type: object, properties: {a: {type: string}}}}",
    ];
    let roots = [
        "{type: object, properties: {metadata: {type: object, properties: {labels: {type: object}}}}}",
        "{type: object, oneOf: [{properties: {a: {minimum: 1}}}]}",
    ];
    assert_snapshot!(each("1.34", &fields, with_spec) + &each("1.34", &roots, with_root));
}

#[test]
fn defaults_must_fit() {
    let cases = [
        "{type: integer, default: '1'}",
        "{type: string, enum: [a], default: b}",
        "{type: object, properties: {a: {type: string}}, default: {b: x}}",
        "{type: object, required: [a], properties: {a: {type: string, default: x}}, default: {}}",
        "{type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}",
    ];
    assert_snapshot!(each("1.34", &cases, with_spec));
}

#[test]
fn rules_must_compile_and_be_affordable() {
    let cases = [
        "{rule: 'self.all(a, a.name =='}",
        "{rule: 'self.all(a, has(a.nmae))'}",
        "{rule: 'size(self)'}",
        "{rule: 'self.all(a, self.exists_one(b, a.name == b.name))'}",
        "{rule: 'true', messageExpression: 'size(self)'}",
        "{rule: 'true', optionalOldSelf: true}",
        "{rule: 'true', fieldPath: .name}",
    ];
    assert_snapshot!(each("1.34", &cases, |rule| {
        let items = "{type: object, properties: {name: {type: string}}}";
        with_spec(&format!("{{type: array, items: {items}, x-kubernetes-validations: [{rule}]}}"))
    }));
}

#[test]
fn old_self_needs_items_that_can_be_paired() {
    let crd = with_spec(
        "{type: array, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}",
    );
    assert!(report_on("1.34", &crd).ends_with("unless it has `x-kubernetes-list-type: map`"));
}

#[test]
fn v1beta1_is_lax_until_it_prunes() {
    let cases = [
        "version: v1",
        "version: v1\n  validation: {openAPIV3Schema: {properties: {spec: {}}}}",
        "version: v1\n  validation: {openAPIV3Schema: {type: object, properties: {spec: {}}}}\n  preserveUnknownFields: false",
        "version: v1\n  validation: {openAPIV3Schema: {properties: {spec: {default: 1}}}}",
        "version: v2\n  versions: [{name: v1, served: true, storage: true}]",
        "versions: [{name: v1, served: true, storage: true, subresources: {status: {}}}]",
    ];
    let errors = each("1.18", &cases, |rest| format!("{}  {rest}\n", HEAD.replace("/v1\n", "/v1beta1\n")));
    assert_snapshot!(errors.lines().filter(|line| !line.contains("warning[")).collect::<Vec<_>>().join("\n"));
}
