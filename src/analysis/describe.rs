//! All that is known about a field, for the detail pane and `explain` alike.

use serde::Serialize;
use serde_json::{Map, Value};

use super::Target;
use crate::schema::{Release, SchemaError};
use crate::validate::rules;

/// The text in here comes from schemas, so whoever prints it makes it inert.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    /// As `kubectl explain` writes it.
    #[serde(rename = "type")]
    pub type_label: String,
    pub format: String,
    /// By the schema or by the server's rules.
    pub required: bool,
    pub default: Option<String>,
    pub allowed: Vec<AllowedValue>,
    /// What the server demands, each as a short phrase with names in backticks.
    pub demands: Vec<String>,
    /// How a list or map is merged, as phrases.
    pub merging: Vec<String>,
    /// About this field, without the list of allowed values.
    pub description: String,
    /// About its type, if that has a description of its own.
    pub type_description: String,
}

#[derive(Debug, Serialize)]
pub struct AllowedValue {
    pub value: String,
    pub meaning: String,
}

pub fn describe(release: Release, target: &Target) -> Result<Description, SchemaError> {
    let (schema, trail) = (target.schema()?, target.trail());
    let lesson = rules::lesson(release, target.kind.name(), target.kind.schema()?, &trail);
    let keywords = schema.keywords();
    let (description, meanings) = split_meanings(schema.description());
    let values = match lesson.allowed {
        Some(values) => values.iter().map(|&value| value.into()).collect(),
        None => {
            enum_values(&keywords).or_else(|| enum_values(&schema.innermost().keywords())).unwrap_or_default()
        }
    };
    Ok(Description {
        type_label: schema.type_label(),
        format: schema.format().into(),
        required: lesson.is_required || trail.last().is_some_and(|field| field.is_required),
        default: lesson.default.map(String::from).or_else(|| keywords.get("default").map(plain)),
        allowed: values
            .into_iter()
            .map(|value| AllowedValue { meaning: meaning(meanings, &value), value })
            .collect(),
        demands: lesson.demands,
        merging: merging(&keywords),
        description: description.into(),
        type_description: schema.innermost().type_description().into(),
    })
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn enum_values(keywords: &Map<String, Value>) -> Option<Vec<String>> {
    Some(keywords.get("enum")?.as_array()?.iter().map(plain).collect())
}

/// Servers end a description with one line for each value, such as `` - `"TCP"` is the TCP protocol.``
fn split_meanings(description: &str) -> (&str, &str) {
    let (description, meanings) =
        description.split_once("Possible enum values:").unwrap_or((description, ""));
    (description.trim_end(), meanings)
}

fn meaning(meanings: &str, value: &str) -> String {
    let marker = format!("- `\"{value}\"`");
    let line = meanings.lines().find_map(|line| line.trim_start().strip_prefix(&marker));
    line.unwrap_or_default().trim_start_matches([' ', ':', '-']).into()
}

fn merging(keywords: &Map<String, Value>) -> Vec<String> {
    let words = |key: &str| match keywords.get(key)? {
        Value::Array(names) => Some(crate::text::words::all_of(names.iter().map(plain))),
        name => Some(format!("`{}`", plain(name))),
    };
    let list_type = words("x-kubernetes-list-type").map(|name| match words("x-kubernetes-list-map-keys") {
        Some(keys) => format!("list type {name}, keyed by {keys}"),
        None => format!("list type {name}"),
    });
    let map_type = words("x-kubernetes-map-type").map(|name| format!("map type {name}"));
    let merge_key = words("x-kubernetes-patch-merge-key").map(|key| format!("patches merge items by {key}"));
    [list_type, map_type, merge_key].into_iter().flatten().collect()
}
