//! API versions that another release serves.

use std::sync::Arc;

use super::{Context, Rule};
use crate::schema::{Catalog, Kind, Release};
use crate::text::words::quoted;
use crate::yaml::{Node, Object};

/// The object's kind in the newest release that has it.
pub(super) fn from_other_release(catalog: &Catalog, object: Object) -> Option<Arc<Kind>> {
    let others = Release::all().rev().filter(|&release| release != catalog.release());
    let mut kinds = others.flat_map(Catalog::bundled_kinds);
    kinds.find(|kind| kind.name() == object.kind && kind.has_api_version(object.api_version)).cloned()
}

pub(super) fn report_unserved(cx: &mut Context, api_version: Node) {
    let named = format!("{} in {}", cx.object.kind, quoted(cx.object.api_version));
    let message = format!("Kubernetes {} does not serve {named}", cx.release());
    cx.error(Rule::RemovedApi, api_version, message);
}
