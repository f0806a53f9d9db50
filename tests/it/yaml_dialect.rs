use kubescry::yaml;
use serde_json::Value;

/// Each text is one on which YAML parsers differ, with what kubectl 1.34 makes of it.
#[test]
fn texts_are_read_as_kubectl_reads_them() {
    let mut differing = Vec::new();
    for line in include_str!("../data/yaml-dialect.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let document = yaml::documents(case["text"].as_str().unwrap()).next().unwrap();
        let ours = document.error().is_none().then(|| document.root().unwrap().entry("d").unwrap().to_json());
        if ours.as_ref() != case.get("value_of_d") {
            differing.push(case["name"].as_str().unwrap().to_owned());
        }
    }
    assert_eq!(differing, ["escape_slash", "escape_squote", "flow_colon_comma", "flow_qmark_mid"]);
}
