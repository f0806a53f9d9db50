//! A version's `selectableFields`.

use super::follow;
use crate::validate::custom::field_path;
use crate::validate::rules::vocabulary::*;

const MAX_FIELDS: usize = 8;

pub(super) fn check(cx: &mut Context, fields: Node) {
    let Some(root) = fields.parent().and_then(|version| version.at("schema.openAPIV3Schema")) else { return };
    let mut seen = Vec::new();
    for path in fields.items().filter_map(|field| field.get("jsonPath")).take(MAX_FIELDS + 1) {
        let steps = field_path(path.text()).filter(|_| !path.text().contains('['));
        let problem = match steps.as_ref().and_then(|steps| Some((steps.first()?, follow(root, steps)?))) {
            _ if !cx.is_sound(root) => return,
            None => "is not a field of the schema, written with dots alone",
            Some((first, _)) if first == "metadata" => "is in `metadata`, which cannot be selected",
            Some((_, field)) if !["string", "integer", "boolean"].contains(&field.string("type")) => {
                "is not a string, an integer or a boolean"
            }
            _ if seen.contains(&path.text()) => "is in this list twice",
            _ if seen.len() == MAX_FIELDS => "is one more than the 8 fields that can be selected",
            _ => {
                seen.push(path.text());
                continue;
            }
        };
        cx.error(Rule::InvalidValue, path, format!("{} {problem}", shown(path)));
    }
}

/// The server stores what all versions share in one place, and then looks for a selectable field's
/// schema only beside it. So schemas and selectable fields must both be shared, or neither.
pub(super) fn alike_with_schemas(cx: &mut Context, versions: Node) {
    let first = versions
        .items()
        .find_map(|version| version.get("selectableFields").filter(|all| all.items().len() > 0));
    let Some(first) = first.filter(|_| versions.items().len() > 1 && cx.is_sound(versions)) else { return };
    let is_shared = |key| {
        let mut each = versions.items().map(|version| version.get(key).map(Node::to_json));
        each.next().is_some_and(|first| each.all(|other| other == first))
    };
    let message = match (is_shared("schema"), is_shared("selectableFields")) {
        (true, false) => {
            "all versions have the same schema, so the server wants the same `selectableFields` in each"
        }
        (false, true) => {
            "the server refuses the same `selectableFields` in every version when their schemas differ"
        }
        _ => return,
    };
    cx.error(Rule::ConflictingFields, first, message);
}
