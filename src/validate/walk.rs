//! Holds a document against its schema's structure: the names of fields and the types of values.

use super::rules::TypedValues;
use super::{Context, scalars, unknown_field, wrong_type};
use crate::schema::{Kind, Schema, Type};
use crate::yaml::{Node, Value};

/// Reports what the server could not decode, and gives the values that its rules then apply to.
pub(super) fn check_structure<'d>(cx: &mut Context<'d>, kind: &Kind, schema: Schema) -> TypedValues<'d> {
    let root = cx.object.node;
    let mut walk = Walk { cx, typed: TypedValues::default(), around: Vec::with_capacity(8), status: None };
    // The server empties `status` on create, but for a Node. A Go type is decoded before that, a CRD's is not.
    if (schema.is_go_type() && kind.name() != "Node") || kind.has_status_subresource {
        walk.status = root.entry("status").map(Node::id);
    }
    walk.value(root, schema, Depth::Rules);
    walk.typed
}

/// How much the server looks at in a value.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    Rules,
    /// It is decoded and then dropped.
    Decoding,
}

struct Walk<'w, 'd, 'g> {
    cx: &'w mut Context<'d>,
    typed: TypedValues<'d>,
    /// The mappings around the current value, for finding where a misplaced field belongs.
    around: Vec<(Node<'d>, Schema<'g>)>,
    status: Option<usize>,
}

impl<'d, 'g> Walk<'_, 'd, 'g> {
    fn value(&mut self, node: Node<'d>, schema: Schema<'g>, mut depth: Depth) {
        if self.status == Some(node.id()) || self.cx.is_dropped(node) {
            depth = Depth::Decoding;
        }
        match (schema.ty(), node.value()) {
            (Type::Object | Type::Any, Value::Map) => self.mapping(node, schema, depth),
            (Type::Array | Type::Any, Value::List) => {
                if let Some(element) = schema.element() {
                    node.items().for_each(|item| self.value(item, element, depth));
                }
            }
            // Go makes an empty object of a null in a list, and the rules then find it wanting.
            (Type::Object, Value::Null) if schema.is_go_type() && node.index().is_some() => {
                self.mapping(node, schema, depth);
            }
            (_, Value::Null) if schema.is_go_type() || schema.is_nullable() || node.index().is_none() => {}
            (Type::Any, _)
            | (Type::Boolean, Value::Bool(_))
            | (Type::Number, Value::Int(_) | Value::Float(_)) => {}
            (Type::String | Type::IntOrString, Value::Str(_))
            | (Type::Integer | Type::IntOrString, Value::Int(_))
            | (Type::Quantity, Value::Str(_) | Value::Int(_) | Value::Float(_)) => {
                scalars::check(self.cx, node, schema);
            }
            (Type::String, Value::List) if scalars::is_byte_list(node, schema) => {}
            _ if depth == Depth::Decoding && !schema.is_go_type() => {}
            _ => wrong_type::report(self.cx, node, schema),
        }
    }

    fn mapping(&mut self, node: Node<'d>, schema: Schema<'g>, depth: Depth) {
        let rules = (depth == Depth::Rules).then(|| self.typed.enter(self.cx, node, schema)).flatten();
        self.around.push((node, schema));
        let values = schema.element().filter(|_| schema.ty() != Type::Array);
        for entry in node.entries() {
            match schema.field(entry.key()).map(|field| field.schema).or(values) {
                Some(inner) => self.value(entry, inner, depth),
                None if schema.is_closed() => unknown_field::report(self.cx, entry, &self.around),
                None => {}
            }
        }
        self.around.pop();
        if let Some(rules) = rules {
            self.typed.leave(node, rules);
        }
    }
}
