//! What a custom resource's schema demands beyond its structure.

use super::Context;
use crate::schema::Schema;
use crate::yaml::Node;

pub(super) fn check(cx: &mut Context, schema: Schema) {
    required_fields(cx, cx.object.node, schema);
}

fn required_fields(cx: &mut Context, node: Node, schema: Schema) {
    let is_demanded =
        |field: &crate::schema::Field| field.is_required && node.is_map() && node.get(field.name).is_none();
    for field in schema.fields().filter(is_demanded) {
        if !field.schema.keywords().contains_key("default") && !field.schema.is_nullable() {
            cx.missing(node, field.name);
        }
    }
    for child in node.children().filter(|child| child.key() != "status") {
        let inner = schema.field(child.key()).map(|field| field.schema).or_else(|| schema.element());
        if let Some(inner) = inner.filter(|inner| !inner.is_go_type()) {
            required_fields(cx, child, inner);
        }
    }
}
