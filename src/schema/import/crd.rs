//! The kinds that a CustomResourceDefinition defines.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Dialect, Importer, METADATA_MARK};
use crate::schema::{Graph, Kind, Names, Origin, Release, SchemaError};
use crate::yaml::{Node, Object};

pub fn is_crd(object: Object) -> bool {
    object.kind == "CustomResourceDefinition" && object.api_version.starts_with("apiextensions.k8s.io/")
}

/// One kind for each version of the CRD.
pub fn kinds(crd: Object, release: Release) -> Vec<Kind> {
    let Some(spec) = crd.node.get("spec") else { return Vec::new() };
    spec.list("versions").filter_map(|version| kind(spec, version, release)).collect()
}

fn kind(spec: Node, version: Node, release: Release) -> Option<Kind> {
    let declared = spec.get("names")?;
    let words = |key| declared.list(key).map(Node::text).collect::<Vec<_>>().join(" ").into();
    let names = Names {
        group: spec.string("group").to_owned().into(),
        version: version.string("name").to_owned().into(),
        kind: declared.string("kind").to_owned().into(),
        plural: declared.string("plural").to_owned().into(),
        short_names: words("shortNames"),
        categories: words("categories"),
    };
    let mut schema = version.at("schema.openAPIV3Schema")?.to_json();
    let mut kind = Kind::lazy(names, Origin::Crd, move || {
        add_object_fields(&mut schema, true);
        let mut importer = Importer::default();
        let root =
            importer.import(&schema, Dialect::Structural).map_err(|error| SchemaError(error.message))?;
        Ok((Arc::new(Graph::new(importer.tables, release)), root))
    });
    let is_set = |key| version.get(key).and_then(Node::as_bool) == Some(true);
    kind.is_namespaced = spec.string("scope") != "Cluster";
    kind.is_served_by_default = is_set("served");
    kind.has_status_subresource = version.at("subresources.status").is_some();
    kind.deprecation = is_set("deprecated").then(|| version.string("deprecationWarning").into());
    Some(kind)
}

/// The root and each embedded resource have `apiVersion`, `kind` and `metadata`, declared or not.
fn add_object_fields(schema: &mut Value, is_root: bool) {
    let Value::Object(schema) = schema else { return };
    if (is_root || schema.get("x-kubernetes-embedded-resource") == Some(&Value::Bool(true)))
        && let Value::Object(fields) = schema.entry("properties").or_insert_with(|| Map::new().into())
    {
        for name in ["apiVersion", "kind"] {
            fields.entry(name).or_insert_with(|| json!({"type": "string"}));
        }
        if let Value::Object(metadata) = fields.entry("metadata").or_insert_with(|| Map::new().into()) {
            metadata.insert(METADATA_MARK.into(), true.into());
        }
    }
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            ("properties", Value::Object(fields)) => {
                fields.values_mut().for_each(|field| add_object_fields(field, false));
            }
            ("items" | "additionalProperties", element) => add_object_fields(element, false),
            _ => {}
        }
    }
}
