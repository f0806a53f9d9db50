//! The kinds that a CustomResourceDefinition defines.

use std::sync::Arc;

use memchr::memmem;
use serde_json::{Map, Value, json};

use super::file::offset_of;
use super::{Dialect, Importer, METADATA_MARK, SchemaFile};
use crate::schema::kind::Loaded;
use crate::schema::{Graph, Kind, Names, Origin, Release, Scale, SchemaError};
use crate::yaml::{self, Document, Node, Object};

const KIND: &str = "CustomResourceDefinition";

pub fn is_crd(object: Object) -> bool {
    object.kind == KIND && object.api_version.starts_with("apiextensions.k8s.io/")
}

/// The kinds that the CRDs in an input define. What is wrong with a CRD is left for its own check to report.
pub fn kinds_in(file: &str, text: &str, release: Release) -> Vec<Arc<Kind>> {
    let may_define = |text: &str| memmem::find(text.as_bytes(), KIND.as_bytes()).is_some();
    if !may_define(text) {
        return Vec::new();
    }
    let file = Arc::new(SchemaFile { path: file.into(), text: text.into() });
    let chunks = yaml::split(text).into_iter().filter(|chunk| may_define(chunk.span.of(text)));
    let documents = chunks.map(|chunk| Definitions::new(&file, yaml::parse(text, chunk), release));
    documents.flat_map(|definitions| definitions.kinds()).flatten().collect()
}

/// The CRDs in one document.
struct Definitions {
    file: Arc<SchemaFile>,
    document: Document,
    release: Release,
}

impl Definitions {
    fn new(file: &Arc<SchemaFile>, document: Document, release: Release) -> Arc<Self> {
        Arc::new(Self { file: file.clone(), document, release })
    }

    /// One kind for each version of each CRD.
    fn kinds(self: &Arc<Self>) -> Vec<Result<Arc<Kind>, SchemaError>> {
        let mut kinds = Vec::new();
        for (place, crd) in self.document.objects().into_iter().enumerate().filter(|&(_, crd)| is_crd(crd)) {
            match versions(crd) {
                Ok(versions) => kinds.extend(versions.iter().enumerate().map(|(nth, version)| {
                    let definitions = self.clone();
                    Ok(Arc::new(version.kind(move || definitions.load(place, nth))))
                })),
                Err((node, message)) => kinds.push(Err(self.file.error_at(offset_of(node, &[]), message))),
            }
        }
        kinds
    }

    fn load(&self, place: usize, nth: usize) -> Loaded {
        if let Some(error) = self.document.error() {
            return Err(self.file.error_at(error.span.start(), error.message));
        }
        let version = versions(self.document.objects()[place]).unwrap_or_default()[nth];
        let fail = |steps: &[String], message: &str| {
            self.file.error_at(offset_of(version.schema().unwrap_or(version.own), steps), message)
        };
        let mut schema = match version.schema() {
            Some(schema) => schema.to_json(),
            None if version.prunes() => return Err(fail(&[], "this version lacks `schema.openAPIV3Schema`")),
            None => json!({"type": "object"}),
        };
        add_object_fields(&mut schema, true);
        let dialect = if version.prunes() { Dialect::Structural } else { Dialect::Plain };
        let mut importer = Importer::default();
        let root = importer.import(&schema, dialect).map_err(|error| fail(&error.path, &error.message))?;
        Ok((Arc::new(Graph::new(importer.tables, self.release)), root))
    }
}

/// One version of a CRD. In `v1beta1`, what a version does not say for itself is said once for all.
#[derive(Clone, Copy)]
struct Version<'d> {
    spec: Node<'d>,
    /// An item of `versions`, or the lone `version` of `v1beta1`.
    own: Node<'d>,
    is_beta: bool,
}

fn versions(crd: Object<'_>) -> Result<Vec<Version<'_>>, (Node<'_>, String)> {
    // With neither a group nor names this is a patch of a CRD, as kustomize keeps beside the real one.
    let is_whole = |spec: &Node| spec.get("group").or(spec.get("names")).is_some();
    let Some(spec) = crd.node.get("spec").filter(is_whole) else { return Ok(Vec::new()) };
    for path in ["group", "names.kind", "names.plural"] {
        if spec.at(path).and_then(Node::as_str).is_none_or(str::is_empty) {
            return Err((spec, format!("this CRD lacks `spec.{path}`")));
        }
    }
    let is_beta = crd.api_version.ends_with("/v1beta1");
    let lone = spec.get("version").filter(|_| is_beta && spec.list("versions").len() == 0);
    let versions: Vec<Version> =
        spec.list("versions").chain(lone).map(|own| Version { spec, own, is_beta }).collect();
    match versions.iter().find(|version| version.name().is_empty()) {
        Some(nameless) => Err((nameless.own, "this version lacks a `name`".into())),
        None if versions.is_empty() => Err((spec, "this CRD lacks `spec.versions`".into())),
        None => Ok(versions),
    }
}

impl<'d> Version<'d> {
    fn name(self) -> &'d str {
        self.own.as_str().unwrap_or(self.own.string("name"))
    }

    fn own_or_shared(self, own: &str, shared: &str) -> Option<Node<'d>> {
        self.own.at(own).or_else(|| self.spec.at(shared).filter(|_| self.is_beta))
    }

    fn schema(self) -> Option<Node<'d>> {
        self.own_or_shared("schema.openAPIV3Schema", "validation.openAPIV3Schema")
    }

    fn prunes(self) -> bool {
        !self.spec.get("preserveUnknownFields").and_then(Node::as_bool).unwrap_or(self.is_beta)
    }

    fn kind(self, load: impl FnOnce() -> Loaded + Send + 'static) -> Kind {
        let declared = self.spec.get("names").unwrap_or(self.spec);
        let words = |key| declared.list(key).map(Node::text).collect::<Vec<_>>().join(" ").into();
        let names = Names {
            group: self.spec.string("group").to_owned().into(),
            version: self.name().to_owned().into(),
            kind: declared.string("kind").to_owned().into(),
            plural: declared.string("plural").to_owned().into(),
            short_names: words("shortNames"),
            categories: words("categories"),
            guess: None,
        };
        let is_set = |key| self.own.get(key).and_then(Node::as_bool) == Some(true);
        let subresource = |name| self.own_or_shared("subresources", "subresources")?.get(name);
        let mut kind = Kind::lazy(names, Origin::Crd, load);
        kind.is_namespaced = self.spec.string("scope") != "Cluster";
        kind.is_served_by_default = is_set("served") || !self.own.is_map();
        kind.has_status_subresource = subresource("status").is_some();
        kind.scale = subresource("scale").map(|scale| Scale {
            spec_replicas: scale.string("specReplicasPath").into(),
            status_replicas: scale.string("statusReplicasPath").into(),
            label_selector: scale.string("labelSelectorPath").into(),
        });
        kind.deprecation = is_set("deprecated").then(|| self.own.string("deprecationWarning").into());
        kind
    }
}

/// The root and each embedded resource have `apiVersion`, `kind` and `metadata`, declared or not.
pub fn add_object_fields(schema: &mut Value, is_root: bool) {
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
