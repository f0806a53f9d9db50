//! Checks each kind of demand and words its failure.

use std::collections::HashMap;

use super::vocabulary::*;
use crate::text::Edit;
use crate::text::words::{closest, same_words};
use crate::validate::{Fix, Place};
use crate::yaml::{Style, as_yaml_string, double_quoted};

pub(super) fn check_all(cx: &mut Context, clause: &Clause, demands: &[Demand], value: Node) {
    for demand in demands {
        check(cx, clause, demand, value);
    }
}

pub(super) fn report_missing(cx: &mut Context, clause: &Clause, object: Node) {
    let (mut parent, mut path) = (object, clause.path);
    while let Some((inner, rest)) =
        path.split_once('.').and_then(|(step, rest)| Some((parent.get(step)?, rest)))
    {
        (parent, path) = (inner, rest);
    }
    // A 0 is better explained by the range that it misses.
    if let Some(zero) = parent.get(path).filter(|value| value.as_int().is_some()) {
        check_all(cx, clause, clause.demands, zero);
    }
    cx.missing_because(parent, path, condition_of(clause).trim_start());
}

/// The fields that a demand on a whole object is about.
pub(super) fn members(demand: &Demand) -> &'static [&'static str] {
    match *demand {
        ExactlyOneOf(fields) | AtMostOneOf(fields) | AtLeastOneOf(fields) => fields,
        _ => &[],
    }
}

/// The clause's condition, after a space, or nothing.
pub(super) fn condition_of(clause: &Clause) -> String {
    clause.condition.map(|condition| format!(" {}", condition.words())).unwrap_or_default()
}

fn check(cx: &mut Context, clause: &Clause, demand: &Demand, value: Node) {
    let text = if value.is_null() { Some("") } else { value.as_str() };
    match *demand {
        Required if text == Some("") && value.key() != clause.path => {
            cx.error(Rule::MissingField, value, "this cannot be empty");
        }
        Required | DefaultsTo(_) | Unchecked(_) => {}
        Forbidden(_) if value.is_list() && value.items().len() == 0 => {}
        Forbidden(reason) => {
            let reason = if reason.is_empty() { condition_of(clause) } else { format!(" {reason}") };
            cx.error(
                Rule::ForbiddenField,
                key_of(value),
                format!("{} cannot be set{reason}", quoted(value.key())),
            );
        }
        Deprecated(advice) => {
            cx.warning(
                Rule::DeprecatedField,
                key_of(value),
                format!("{} is deprecated; {advice}", quoted(value.key())),
            );
        }
        Is(format) => {
            if let Some(Err(problem)) = text.map(format.check) {
                cx.error(format.rule, value, format!("{} {problem}", shown(value)));
            }
        }
        OneOf(allowed) => {
            if text.is_some_and(|text| !allowed.contains(&text)) {
                unsupported_value(cx, value, allowed, &condition_of(clause));
            }
        }
        Between(least, most) => check_range(cx, clause, demand, value, least..=most),
        AtLeast(least) => check_range(cx, clause, demand, value, least..=i64::MAX),
        MaxLength(limit) => {
            if let Err(problem) = at_most(text.unwrap_or_default(), limit) {
                cx.error(Rule::WrongSize, value, format!("{} {problem}", shown(value)));
            }
        }
        MaxItems(limit) => {
            let count = value.children().len();
            if count > limit {
                let message = format!("this has {count} items; the limit is {limit}{}", condition_of(clause));
                cx.error(Rule::WrongSize, value, message);
            }
        }
        Each(demands) => value.children().for_each(|child| check_all(cx, clause, demands, child)),
        Keys(format) => {
            for entry in value.entries() {
                if let Err(problem) = (format.check)(entry.key()) {
                    cx.error(
                        format.rule,
                        key_of(entry),
                        format!("the key {} {problem}", quoted(entry.key())),
                    );
                }
            }
        }
        Unique => check_unique(cx, value, &[]),
        UniqueBy(fields) => check_unique(cx, value, fields),
        ExactlyOneOf(fields) | AtMostOneOf(fields) | AtLeastOneOf(fields) => {
            check_members(cx, demand, value, fields)
        }
        Check(_, check) => {
            if cx.is_decodable(value) {
                check(cx, value);
            }
        }
    }
}

/// Reports a string that is not among `allowed`. `condition` is empty or starts with a space.
pub fn unsupported_value(cx: &mut Context, value: Node, allowed: &[&str], condition: &str) {
    let meant = closest(value.text(), allowed.iter().copied());
    let advice = match meant {
        Some(meant) => format!("did you mean {}?", quoted(meant)),
        None => {
            format!("use {}", any_of(allowed.iter().filter(|name| !name.is_empty() || allowed.len() == 1)))
        }
    };
    let fix = meant.map(|meant| {
        let written =
            if value.style() == Style::Quoted { double_quoted(meant) } else { as_yaml_string(meant) };
        let fix = Fix::guess(format!("change to {}", quoted(meant)), Edit::replace(value.span(), written));
        Fix { is_safe: same_words(value.text(), meant), ..fix }
    });
    cx.error(Rule::UnsupportedValue, value, format!("{} is not allowed{condition}; {advice}", shown(value)))
        .fix(fix);
}

fn check_range(
    cx: &mut Context,
    clause: &Clause,
    demand: &Demand,
    value: Node,
    range: std::ops::RangeInclusive<i64>,
) {
    if let Some(number) = value.as_int().filter(|number| !range.contains(number)) {
        let wanted = super::teaching::words(demand).unwrap_or_default();
        cx.error(
            Rule::OutOfRange,
            value,
            format!("{number} is out of range; it must be {wanted}{}", condition_of(clause)),
        );
    }
}

/// With no `fields`, the items themselves must differ.
fn check_unique(cx: &mut Context, list: Node, fields: &[&str]) {
    // Comparing every pair needs no memory, and most lists are short.
    const FEW: usize = 24;
    let is_keyed = |item: &Node| fields.is_empty() || key_parts(*item, fields).any(|part| !part.is_empty());
    let items = list.items().filter(is_keyed);
    let mut seen = HashMap::new();
    for (count, item) in items.clone().enumerate() {
        let first = if list.items().len() <= FEW {
            items.clone().take(count).find(|&earlier| key_parts(earlier, fields).eq(key_parts(item, fields)))
        } else {
            let first = *seen.entry(key_parts(item, fields).collect::<Vec<_>>()).or_insert(item);
            Some(first).filter(|first| first.id() != item.id())
        };
        if let Some(first) = first {
            let message = match fields {
                [] => format!("{} is in this list twice", shown(item)),
                [field] => {
                    format!("another item already has the {field} {}", shown(telling_part(item, fields)))
                }
                _ => format!("another item already has the same {}", all_of(fields)),
            };
            cx.error(Rule::DuplicateItem, telling_part(item, fields), message)
                .related(telling_part(first, fields), "first used here");
        }
    }
}

fn key_parts<'d>(item: Node<'d>, fields: &[&str]) -> impl Iterator<Item = &'d str> {
    let parts = fields.iter().map(move |field| item.at(field).map_or("", Node::text));
    parts.chain(fields.is_empty().then(|| item.text()))
}

fn telling_part<'d>(item: Node<'d>, fields: &[&str]) -> Node<'d> {
    fields.iter().find_map(|field| item.at(field)).unwrap_or(item)
}

fn check_members(cx: &mut Context, demand: &Demand, object: Node, fields: &[&str]) {
    let is_unset = |entry: &Node| {
        matches!(entry.value(), Value::Null | Value::Str("")) || (entry.is_list() && entry.items().len() == 0)
    };
    let mut set = object.entries().filter(|entry| fields.contains(&entry.key()) && !is_unset(entry));
    match (set.next(), demand) {
        (None, AtMostOneOf(_)) | (Some(_), AtLeastOneOf(_)) => {}
        (None, _) => {
            if cx.is_decodable(object) && !fields.iter().any(|field| cx.was_intended(object, field)) {
                cx.error(
                    Rule::MissingField,
                    Place::from(object),
                    format!("one of {} is required", any_of(fields)),
                );
            }
        }
        (Some(first), _) => {
            for other in set {
                let message =
                    format!("`{}` cannot be set together with `{}`; keep one", other.key(), first.key());
                cx.error(Rule::ConflictingFields, key_of(other), message)
                    .related(key_of(first), "also set here");
            }
        }
    }
}
