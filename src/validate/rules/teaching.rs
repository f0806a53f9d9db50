//! Puts the rules on a field into words, from the same definitions that the checker runs.

use super::demands::{condition_of, members};
use super::engine::clauses_of;
use super::vocabulary::*;
use crate::schema::{Field, Release, Schema};

/// What the server does with one field.
#[derive(Debug, Default)]
pub struct Lesson {
    /// Whether the server requires it whatever else is set.
    pub is_required: bool,
    pub default: Option<&'static str>,
    /// The only values that the server takes, if it has such a list whatever else is set.
    pub allowed: Option<&'static [&'static str]>,
    pub demands: Vec<String>,
}

/// `trail` holds the fields that lead from `root`, the schema of `kind`, to the one in question.
pub fn lesson(release: Release, kind: &str, root: Schema, trail: &[Field]) -> Lesson {
    let mut lesson = Lesson::default();
    let owners = std::iter::once(root).chain(trail.iter().map(|field| field.schema.innermost()));
    for (depth, owner) in owners.enumerate() {
        let below = &trail[depth..];
        for clause in clauses_of(owner).filter(|clause| clause.applies_to(release.minor(), kind)) {
            let steps = || clause.path.split('.').filter(|step| !step.is_empty());
            let leads_to = |fields: &[Field]| steps().eq(fields.iter().map(|field| field.name));
            if leads_to(below) {
                clause.demands.iter().for_each(|demand| lesson.add(clause, demand));
            } else if let Some((last, _)) = below.split_last().filter(|(_, above)| leads_to(above)) {
                let on_siblings = clause.demands.iter().filter(|demand| members(demand).contains(&last.name));
                on_siblings.for_each(|demand| lesson.add(clause, demand));
            }
        }
    }
    lesson
}

impl Lesson {
    fn add(&mut self, clause: &Clause, demand: &Demand) {
        let is_absolute = clause.condition.is_none() && !clause.is_warning;
        match *demand {
            Required if is_absolute => self.is_required = true,
            DefaultsTo(value) if is_absolute => self.default = Some(value),
            OneOf(values) if is_absolute => self.allowed = Some(values),
            _ => {
                let Some(words) = words(demand) else { return };
                let is_explained = matches!(demand, Forbidden(reason) if !reason.is_empty());
                let condition = if is_explained { String::new() } else { condition_of(clause) };
                let line =
                    format!("{words}{condition}{}", if clause.is_warning { " (a warning)" } else { "" });
                if !self.demands.contains(&line) {
                    self.demands.push(line);
                }
            }
        }
    }
}

pub(super) fn words(demand: &Demand) -> Option<String> {
    Some(match *demand {
        Required => "required".into(),
        Forbidden(reason) => format!("cannot be set {reason}").trim_end().into(),
        DefaultsTo(value) => format!("defaults to `{value}`"),
        Unchecked("") | Check("", _) => return None,
        Unchecked(text) | Check(text, _) => text.into(),
        Deprecated(advice) => format!("deprecated; {advice}"),
        Is(format) => format.description.into(),
        OneOf(values) => any_of(values),
        Between(least, most) if least == most => least.to_string(),
        Between(least, most) => format!("{least} to {most}"),
        AtLeast(least) => format!("{least} or more"),
        MaxLength(limit) => format!("at most {limit} characters"),
        MaxItems(limit) => format!("at most {}", crate::text::words::counted(limit, "item")),
        Each(demands) => {
            let each: Vec<String> = demands.iter().filter_map(words).collect();
            Some(format!("each value: {}", each.join("; "))).filter(|_| !each.is_empty())?
        }
        Keys(format) => format!("each key: {}", format.description),
        Unique => "no item may repeat".into(),
        UniqueBy(fields) => format!("no two items may have the same {}", all_of(fields)),
        ExactlyOneOf(fields) => format!("exactly one of {} must be set", all_of(fields)),
        AtMostOneOf(fields) => format!("only one of {} may be set", all_of(fields)),
        AtLeastOneOf(fields) => format!("at least one of {} must be set", all_of(fields)),
    })
}
