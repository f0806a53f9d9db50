//! The type and sizes that a schema gives to `self` in a CEL rule.

use super::structural::{EMBEDDED, INT_OR_STRING};
use super::{properties, subschema};
use crate::validate::cel::{Declared, Type};
use crate::validate::rules::vocabulary::Seen;
use crate::yaml::Node;

/// The length of a string that nothing else bounds: a whole request, less its quotes.
const LONGEST_STRING: u64 = Declared::REQUEST_BYTES - 2;

/// `None` for a value that has no type, which rules cannot see.
pub(super) fn declared(schema: Node, is_root: bool) -> Option<Declared> {
    if schema.is_true(INT_OR_STRING) {
        return Some(Declared::scalar(Type::Dyn, 1, longest(schema).unwrap_or(LONGEST_STRING)));
    }
    Some(match schema.string("type") {
        "array" => Declared::list(declared(subschema(schema, "items")?, false)?, limit(schema, "maxItems")),
        "object" => match subschema(schema, "additionalProperties") {
            Some(values) => Declared::map(declared(values, false)?, limit(schema, "maxProperties")),
            None => object(schema, is_root || schema.is_true(EMBEDDED)),
        },
        "string" => string(schema),
        "boolean" => Declared::scalar(Type::BOOL, 4, 0),
        "integer" => Declared::scalar(Type::INT, 1, 0),
        "number" => Declared::scalar(Type::DOUBLE, 1, 0),
        _ => return None,
    })
}

pub(super) fn limit(schema: Node, keyword: &str) -> Option<u64> {
    Some(schema.get(keyword)?.as_int()?.max(0).cast_unsigned())
}

/// In bytes, of which a character can take four.
fn longest(schema: Node) -> Option<u64> {
    limit(schema, "maxLength").map(|characters| characters.saturating_mul(4))
}

fn string(schema: Node) -> Declared {
    let longest_choice = || schema.list("enum").map(|choice| choice.text().len() as u64).max();
    match schema.string("format") {
        "byte" => Declared::scalar(Type::BYTES, 2, limit(schema, "maxLength").unwrap_or(LONGEST_STRING)),
        "duration" => Declared::scalar(Type::DURATION, 3, 32),
        "date" => Declared::scalar(Type::TIMESTAMP, 12, 12),
        "date-time" => Declared::scalar(Type::TIMESTAMP, 21, 32),
        _ => Declared::scalar(
            Type::STRING,
            2,
            longest(schema).or_else(longest_choice).unwrap_or(LONGEST_STRING),
        ),
    }
}

fn object(schema: Node, is_resource: bool) -> Declared {
    let field = |field: Node| Some((field.key().to_owned(), declared(field, false)?));
    let mut fields: Vec<_> = properties(schema).filter_map(field).collect();
    let own = ["apiVersion", "kind", "metadata.properties.name", "metadata.properties.generateName"];
    // A resource has these fields. Its schema's word on them counts only if it declares them all.
    if is_resource
        && !own.iter().all(|path| schema.get("properties").is_some_and(|all| all.at(path).is_some()))
    {
        let text = |name: &str| (name.to_owned(), Declared::scalar(Type::STRING, 2, LONGEST_STRING));
        let metadata = Declared::object(vec![text("name"), text("generateName")], |_| false);
        fields.retain(|(name, _)| !matches!(name.as_str(), "apiVersion" | "kind" | "metadata"));
        fields.extend([text("apiVersion"), text("kind"), ("metadata".into(), metadata)]);
    }
    let required: Seen<&str, ()> = schema.list("required").map(|name| (name.text(), ())).collect();
    Declared::object(fields, |name| {
        let has_default =
            || schema.get("properties").and_then(|fields| fields.get(name)?.get("default")).is_some();
        required.get(name).is_some() && !has_default()
    })
}
