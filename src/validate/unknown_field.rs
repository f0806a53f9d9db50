//! Says what an unknown key was probably meant to be.

use super::{Context, Fix, Rule, key_of};
use crate::schema::{Schema, Type};
use crate::text::Edit;
use crate::text::words::{any_of, closest, quoted, same_words};
use crate::yaml::{Node, Style, Value};

/// `around` holds the mappings that lead to `entry`, with their schemas, outermost first.
pub(super) fn report(cx: &mut Context, entry: Node, around: &[(Node, Schema)]) {
    let Some(&(mapping, schema)) = around.last() else { return };
    let key = entry.key();
    if let Some(message) = super::lifecycle::field_of_another_release(cx, schema, key) {
        cx.reject(Rule::UnknownField, key_of(entry), message);
        return;
    }
    let unset = || schema.field_names().filter(|name| mapping.entry(name).is_none());
    let respelt = unset().find(|name| same_words(name, key));
    let home = if respelt.is_none() { home_of(entry, around) } else { None };
    let (advice, fix) = if let Some(home) = home {
        cx.note_intended(home.within, key);
        (format!("; it belongs {}", home.directions), None)
    } else if let Some(meant) = respelt.or_else(|| closest(key, unset())).or_else(|| shortened(key, unset()))
    {
        cx.note_intended(mapping, meant);
        (format!("; did you mean `{meant}`?"), rename(entry, meant))
    } else if let Some((meant, _)) = key.split_once([':', '=']).filter(|_| entry.is_null()) {
        cx.note_intended(mapping, meant);
        let message = "unknown field; put a colon and a space between a key and its value".into();
        cx.reject(Rule::UnknownField, key_of(entry), message);
        return;
    } else if (1..=6).contains(&schema.fields().len()) {
        (format!("; expected {}", any_of(schema.field_names())), None)
    } else {
        (
            Some(schema.short_type_name())
                .filter(|name| !name.is_empty())
                .map(|name| format!(" in {name}"))
                .unwrap_or_default(),
            None,
        )
    };
    cx.reject(Rule::UnknownField, key_of(entry), format!("unknown field {}{advice}", quoted(key))).fix(fix);
}

/// Changing only case or word separators cannot change what the author meant.
pub(super) fn rename(entry: Node, name: &str) -> Option<Fix> {
    let mut span = entry.key_span()?;
    // JSON's keys must keep their quotes.
    if span.len() == entry.key().len() + 2 && entry.parent()?.style() == Style::Flow {
        span = crate::text::Span::new(span.start() + 1, span.end() - 1);
    }
    let fix = Fix::guess(format!("rename to `{name}`"), Edit::replace(span, name));
    Some(Fix { is_safe: same_words(entry.key(), name), ..fix })
}

/// The only field that starts with the key, or that the key starts with: `env` for `environment`.
fn shortened<'g>(key: &str, names: impl Iterator<Item = &'g str>) -> Option<&'g str> {
    const SHORTEST: usize = 3;
    let overlaps = |name: &&str| {
        key.len().min(name.len()) >= SHORTEST && (key.starts_with(name) || name.starts_with(key))
    };
    let mut matches = names.filter(overlaps);
    matches.next().filter(|_| matches.next().is_none())
}

struct Home<'d> {
    /// A mapping that the right place is in or under.
    within: Node<'d>,
    directions: String,
}

/// Where nearby the key is a field that could hold its value: one level down, one up, then further down.
fn home_of<'d>(entry: Node<'d>, around: &[(Node<'d>, Schema)]) -> Option<Home<'d>> {
    let (&(mapping, schema), outer) = around.split_last()?;
    let down = |levels| {
        let path = path_down(entry, Some(mapping), schema, levels)?;
        Some(Home { within: mapping, directions: format!("under `{path}`") })
    };
    let up = || {
        let &(parent, _) = outer.last().filter(|&&(parent, schema)| has_room(entry, Some(parent), schema))?;
        let beside = mapping.ancestors().find(|node| !node.key().is_empty())?;
        Some(Home { within: parent, directions: format!("one level up, beside {}", quoted(beside.key())) })
    };
    // A place that the author has not opened is a weaker guess than the level above.
    let opened = mapping.entries().any(|child| {
        schema.field(child.key()).is_some_and(|field| has_room(entry, Some(child), field.schema.innermost()))
    });
    if opened { down(1) } else { up().or_else(|| down(1)).or_else(|| down(2)) }
}

/// The path, `levels` long, from `schema` to an object with room for the entry. Paths that are in use win.
fn path_down(entry: Node, mapping: Option<Node>, schema: Schema, levels: usize) -> Option<String> {
    let candidates = schema.fields().filter(|field| field.name != "status").filter_map(|field| {
        let (child, inner) =
            (mapping.and_then(|mapping| mapping.entry(field.name)), field.schema.innermost());
        let rest = match levels {
            1 => has_room(entry, child, inner).then(String::new)?,
            _ => format!(".{}", path_down(entry, child, inner, levels - 1)?),
        };
        let brackets = if field.schema.ty() == Type::Array { "[]" } else { "" };
        Some((child.is_some(), format!("{}{brackets}{rest}", field.name)))
    });
    let (used, unused): (Vec<_>, Vec<_>) = candidates.partition(|&(is_used, _)| is_used);
    let is_only_guess = unused.len() == 1;
    used.into_iter().next().or(unused.into_iter().next().filter(|_| is_only_guess)).map(|(_, path)| path)
}

fn has_room(entry: Node, mapping: Option<Node>, schema: Schema) -> bool {
    let fits = |ty| match entry.value() {
        Value::Null => true,
        Value::List => matches!(ty, Type::Array | Type::Any),
        Value::Map => matches!(ty, Type::Object | Type::Any),
        _ => !matches!(ty, Type::Array | Type::Object),
    };
    schema.field(entry.key()).is_some_and(|field| fits(field.schema.ty()))
        && mapping.is_none_or(|mapping| mapping.entry(entry.key()).is_none())
}
