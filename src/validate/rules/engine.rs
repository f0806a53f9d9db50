//! Finds the clauses of each value's type and runs them.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::demands;
use super::vocabulary::{Clause, Demand};
use crate::schema::Schema;
use crate::validate::{Context, Severity};
use crate::yaml::{Node, Value};

/// The rules that name one type, whatever its group.
pub(in crate::validate) struct Attached {
    /// `core`, or `autoscaling.v1`.
    scope: &'static str,
    clauses: &'static [Clause],
    drops_fields: bool,
}

static BY_TYPE: LazyLock<FxHashMap<&str, Vec<Attached>>> = LazyLock::new(|| {
    let mut by_type = FxHashMap::<_, Vec<_>>::with_capacity_and_hasher(512, Default::default());
    for rules in super::ALL.iter().copied().flatten() {
        let drops_fields = rules.clauses.iter().any(drops_field);
        for (scope, name) in rules.types.iter().filter_map(|pattern| pattern.rsplit_once('.')) {
            by_type.entry(name).or_default().push(Attached { scope, clauses: rules.clauses, drops_fields });
        }
    }
    by_type
});

fn drops_field(clause: &Clause) -> bool {
    matches!(clause.demands.first(), Some(Demand::Unchecked(_)))
}

/// The rules of a definition such as `io.k8s.api.core.v1.Pod`.
pub(super) fn attached_to(schema: Schema<'_>) -> impl Iterator<Item = &'static Attached> + use<'_> {
    let (package, name) = split_last(schema.type_name().strip_prefix("io.k8s.").unwrap_or_default());
    let ends_in = |path: &str, scope: &str| path.strip_suffix(scope).is_some_and(|rest| rest.ends_with('.'));
    let same_name = BY_TYPE.get(name).into_iter().flatten();
    same_name
        .filter(move |rules| ends_in(split_last(package).0, rules.scope) || ends_in(package, rules.scope))
}

fn split_last(name: &str) -> (&str, &str) {
    name.bytes().rposition(|byte| byte == b'.').map_or(("", ""), |dot| (&name[..dot], &name[dot + 1..]))
}

pub(super) fn clauses_of(schema: Schema<'_>) -> impl Iterator<Item = &'static Clause> + use<'_> {
    attached_to(schema).flat_map(|rules| rules.clauses)
}

/// The values of one object that have rules, innermost first. The structural walk gathers them, and the
/// rules run after it, when all that failed to decode is known.
#[derive(Default)]
pub(in crate::validate) struct TypedValues<'d> {
    finished: Vec<(Node<'d>, &'static Attached)>,
    open: Vec<&'static Attached>,
    dropped: FxHashSet<usize>,
}

impl<'d> TypedValues<'d> {
    /// Notes a mapping before its fields are walked, and gives what [`TypedValues::leave`] takes.
    pub fn enter(&mut self, cx: &Context, node: Node<'d>, schema: Schema) -> Option<usize> {
        let first = self.open.len();
        for rules in attached_to(schema) {
            self.open.push(rules);
            if rules.drops_fields {
                let dropping =
                    rules.clauses.iter().filter(|clause| drops_field(clause) && applies(cx, clause, node));
                self.dropped.extend(dropping.filter_map(|clause| node.at(clause.path)).map(Node::id));
            }
        }
        (self.open.len() > first).then_some(first)
    }

    pub fn leave(&mut self, node: Node<'d>, first: usize) {
        self.finished.extend(self.open.drain(first..).map(|rules| (node, rules)));
    }

    pub fn is_dropped(&self, node: Node) -> bool {
        !self.dropped.is_empty() && self.dropped.contains(&node.id())
    }

    pub fn check_rules(&self, cx: &mut Context) {
        for &(node, rules) in &self.finished {
            for clause in rules.clauses {
                self.check_clause(cx, clause, node);
            }
        }
        cx.ceiling = Severity::Error;
    }

    fn check_clause(&self, cx: &mut Context, clause: &Clause, object: Node) {
        let value = match (clause.path, clause.is_nested) {
            ("", _) => Some(object),
            (path, true) => object.at(path),
            (name, false) => object.get(name),
        };
        let value = value.filter(|&value| !clause.zero_is_unset || !is_zero(value));
        let is_lacking = value.is_none_or(|value| value.is_list() && value.items().len() == 0)
            && clause.demands.iter().any(|demand| matches!(demand, Demand::Required));
        if (value.is_none() && !is_lacking) || !applies(cx, clause, object) {
            return;
        }
        cx.ceiling = if clause.is_warning { Severity::Warning } else { Severity::Error };
        match value {
            Some(value) if self.is_dropped(value) && !drops_field(clause) => {}
            Some(value) if !is_lacking => demands::check_all(cx, clause, clause.demands, value),
            _ => demands::report_missing(cx, clause, object),
        }
    }
}

fn applies(cx: &Context, clause: &Clause, object: Node) -> bool {
    // A condition on a field that is itself wrong says nothing about what the author wants.
    let is_trusted = |path| {
        object
            .at(path)
            .map_or(!cx.was_intended(object, path), |value| value.is_collection() || cx.is_sound(value))
    };
    clause.applies_to(cx.minor(), cx.object.kind)
        && clause.condition.is_none_or(|condition| condition.holds(object) && is_trusted(condition.path))
}

fn is_zero(value: Node) -> bool {
    matches!(value.value(), Value::Str("") | Value::Int(0) | Value::Bool(false))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Graph, Release};

    /// A misspelt type or field would switch its rule off without a sound.
    #[test]
    fn every_rule_names_a_type_and_fields_that_exist() {
        let mut unseen = std::collections::BTreeSet::new();
        let named = |name: &'static str, rules: &'static Attached| {
            let fields = |clause: &'static Clause| {
                let condition = clause.condition.map(|condition| condition.path);
                let members =
                    clause.demands.iter().flat_map(|demand| demands::members(demand).iter().copied());
                let members = members.filter(|_| clause.path.is_empty());
                [clause.path]
                    .into_iter()
                    .chain(condition)
                    .chain(members)
                    .map(|path| (rules.clauses.as_ptr(), path))
            };
            let type_itself = (std::ptr::from_ref(rules).cast(), "");
            rules.clauses.iter().flat_map(fields).chain([type_itself]).map(move |entry| (entry, name))
        };
        let mut types = FxHashMap::default();
        for (name, all) in BY_TYPE.iter() {
            for (entry, name) in all.iter().flat_map(|rules| named(name, rules)) {
                unseen.insert(entry);
                types.insert(entry, name);
            }
        }
        for schema in Release::all().flat_map(|release| Graph::bundled(release).definitions()) {
            for (entry, _) in attached_to(schema).flat_map(|rules| named("", rules)) {
                let mut steps = entry.1.split('.').filter(|step| !step.is_empty());
                if steps.try_fold(schema, |schema, step| Some(schema.field(step)?.schema)).is_some() {
                    unseen.remove(&entry);
                }
            }
        }
        let unseen: Vec<String> =
            unseen.iter().map(|entry| format!("{}.{}", types[entry], entry.1)).collect();
        assert_eq!(unseen, Vec::<String>::new());
    }
}
