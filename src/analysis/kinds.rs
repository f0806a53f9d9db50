//! Which kinds to offer, and in what order.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::schema::{Catalog, Kind, Origin};

/// The kinds that most manifests hold, most common first.
const COMMON: &[&str] = &[
    "Deployment",
    "Pod",
    "Service",
    "ConfigMap",
    "Secret",
    "Ingress",
    "StatefulSet",
    "DaemonSet",
    "Job",
    "CronJob",
    "PersistentVolumeClaim",
    "Namespace",
    "ServiceAccount",
    "HorizontalPodAutoscaler",
    "NetworkPolicy",
    "PodDisruptionBudget",
    "Role",
    "RoleBinding",
    "ClusterRole",
    "ClusterRoleBinding",
];

/// Each kind once, at its best API version: common kinds, imported ones, other resources, and last the
/// Lists and other kinds that are no resource.
pub fn browsable_kinds(catalog: &Catalog) -> Vec<&Arc<Kind>> {
    let mut kinds: Vec<&Arc<Kind>> = catalog.kinds().iter().collect();
    kinds.sort_by(|a, b| a.preference().cmp(&b.preference()));
    let mut seen = FxHashSet::default();
    kinds.retain(|kind| seen.insert((kind.name(), family(kind))));
    kinds.sort_by_cached_key(|&kind| {
        let is_built_in = family(kind).is_empty();
        let common = COMMON.iter().position(|&name| is_built_in && name == kind.name());
        let is_minor = kind.origin == Origin::Bundled && !kind.is_resource();
        (common.unwrap_or(COMMON.len()), is_minor, is_built_in, kind.name())
    });
    kinds
}

/// The API versions of `kind` in `catalog`, best first.
pub fn api_versions<'c>(catalog: &'c Catalog, kind: &Kind) -> Vec<&'c Arc<Kind>> {
    let mut versions: Vec<&Arc<Kind>> = catalog.named(kind.name()).collect();
    versions.retain(|other| family(other) == family(kind));
    versions.sort_by(|a, b| a.preference().cmp(&b.preference()));
    versions
}

/// Kinds of one name are versions of each other if this is equal. Built-in ones have moved between groups.
fn family(kind: &Kind) -> &str {
    if kind.origin == Origin::Bundled || !kind.group().contains('.') { "" } else { kind.group() }
}
