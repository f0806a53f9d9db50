//! Says why a value has the wrong type, in terms of what was typed.

use super::{Context, Fix, Place, Rule, shown};
use crate::schema::{Schema, Type};
use crate::text::Edit;
use crate::yaml::{Node, Style, Value, double_quoted};

pub(super) fn report(cx: &mut Context, node: Node, schema: Schema) {
    let (cause, fix) = cause(cx.text, node, schema).unwrap_or_default();
    let separator = if cause.is_empty() { "" } else { "; " };
    let message = format!("expected {}, found {}{separator}{cause}", expected(schema), found(node));
    cx.reject(Rule::WrongType, Place::from(node), message).fix(fix);
}

fn expected(schema: Schema) -> &'static str {
    match schema.ty() {
        Type::Object | Type::Any => "a mapping",
        Type::Array => "a list",
        Type::String => "a string",
        Type::Integer => "an integer",
        Type::Number => "a number",
        Type::Boolean => "`true` or `false`",
        Type::IntOrString => "an integer or a string",
        Type::Quantity => "a quantity such as `500m` or `2Gi`",
    }
}

pub(super) fn found(node: Node) -> &'static str {
    match node.value() {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Int(_) | Value::Float(_) => "a number",
        Value::Str(_) => "a string",
        Value::List => "a list",
        Value::Map => "a mapping",
    }
}

fn cause(text: &str, node: Node, schema: Schema) -> Option<(String, Option<Fix>)> {
    let advice = |advice: &str| Some((advice.into(), None));
    match (schema.ty(), node.value()) {
        (Type::String | Type::IntOrString, Value::Bool(_))
        | (Type::String, Value::Int(_) | Value::Float(_)) => {
            let is_bare = node.span().of(text) == node.text();
            let fix = Fix::safe("add quotes", Edit::replace(node.span(), double_quoted(node.text())));
            Some((format!("put {} in quotes", shown(node)), is_bare.then_some(fix)))
        }
        (ty @ (Type::Integer | Type::Number | Type::Boolean), Value::Str(value)) if reads_as(ty, value) => {
            let is_only_quoted = node.style() == Style::Quoted && node.span().len() == value.len() + 2;
            let fix = Fix::safe("remove the quotes", Edit::replace(node.span(), value));
            Some(("remove the quotes".into(), is_only_quoted.then_some(fix)))
        }
        (Type::Integer | Type::IntOrString, Value::Float(value)) => {
            advice(if value.fract() == 0.0 { "this one is too large" } else { "it cannot have a fraction" })
        }
        (Type::Array, Value::Map) => advice(match schema.element() {
            Some(item)
                if item.field("name").is_some() && node.entries().all(|e| item.field(e.key()).is_none()) =>
            {
                "write each item as `- name: …`"
            }
            _ => "start each item with `- `",
        }),
        (Type::Array, Value::Str(value)) if value.starts_with('-') && node.style() == Style::Plain => {
            advice("each item starts with a dash and a space")
        }
        (Type::Array, Value::Str(_) | Value::Int(_)) => {
            advice("write it as `[…]`, or start each item with `- `")
        }
        (Type::Object, Value::List) if node.items().all(Node::is_map) && node.style() == Style::Block => {
            advice("remove the dashes")
        }
        (Type::Object, Value::List) => advice("write `key: value` lines, without dashes"),
        (Type::Object, Value::Str(value)) if value.contains([':', '=']) && node.style() == Style::Plain => {
            advice("put a colon and a space between a key and its value")
        }
        (Type::Object, _) if schema.field("name").is_some() && node.as_str().is_some() => {
            advice("did you mean to put `name:` before it?")
        }
        (Type::String, Value::Map) if node.index().is_some() && node.style() == Style::Block => {
            advice("an item that contains `: ` must be in quotes")
        }
        (Type::String, Value::Map | Value::List) if node.style() == Style::Flow => advice("put it in quotes"),
        (Type::String, Value::Map | Value::List) if node.key_span().is_some() => {
            advice("to keep the lines below as text, put `|` after the colon")
        }
        _ => None,
    }
}

/// Whether the text, without its quotes, would plainly be of this type. `"010"` would turn octal.
fn reads_as(ty: Type, text: &str) -> bool {
    match serde_json::from_str::<serde_json::Value>(text) {
        Ok(value) if text.trim() == text => match ty {
            Type::Integer => value.is_i64(),
            Type::Number => value.is_number(),
            _ => value.is_boolean(),
        },
        _ => false,
    }
}
