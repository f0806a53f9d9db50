//! Makes a draft pass the checker, by trying small changes around each problem and keeping those that help.

use super::{Draft, read};
use crate::schema::{Field, Type};
use crate::text::{Edit, apply_edits};
use crate::validate::{Diagnostic, Rule, Severity};
use crate::yaml::{Document, Fragment, Node, Rewriter};

/// How many changed drafts may be checked, which bounds the time that a hopeless schema takes.
const MOST_TRIES: usize = 1500;

pub(super) fn mend(draft: &Draft, text: String) -> String {
    let mut search = Search { draft, tries_left: MOST_TRIES, met: Vec::new() };
    let mut attempt = Attempt::new(draft, text);
    while let Some(problem) = attempt.problems.iter().find(|&problem| !search.has_met(problem)).cloned() {
        search.met.push(problem.clone());
        if let Some(better) = search.without(&attempt, &problem) {
            attempt = better;
        }
    }
    attempt.text
}

struct Attempt {
    text: String,
    /// Errors come first.
    problems: Vec<Diagnostic>,
}

impl Attempt {
    fn new(draft: &Draft, text: String) -> Self {
        let mut problems = draft.problems(&text);
        // No other value makes a field less deprecated, or turns its feature gate on.
        problems.retain(|found| found.severity == Severity::Error || found.rule == Rule::SuspiciousValue);
        problems.sort_by_key(|found| found.severity);
        Self { text, problems }
    }

    /// Lower is better. What fails to decode hides the problems inside it, so it counts for most.
    fn cost(&self) -> usize {
        let cost = |found: &Diagnostic| match (found.severity, found.rule) {
            (Severity::Warning, _) => 1,
            (_, Rule::Syntax | Rule::WrongType | Rule::UnknownField) => 1000,
            _ => 10,
        };
        self.problems.iter().map(cost).sum()
    }
}

fn is_same(a: &Diagnostic, b: &Diagnostic) -> bool {
    a.path == b.path && a.message == b.message
}

struct Search<'s, 'k> {
    draft: &'s Draft<'k>,
    tries_left: usize,
    /// Each problem is worked on once, so that two cannot take turns for ever.
    met: Vec<Diagnostic>,
}

impl Search<'_, '_> {
    fn has_met(&self, problem: &Diagnostic) -> bool {
        self.met.iter().any(|met| is_same(met, problem))
    }

    /// The first change that leaves fewer problems, or else one that trades this problem for a new one elsewhere.
    fn without(&mut self, attempt: &Attempt, problem: &Diagnostic) -> Option<Attempt> {
        let document = read(&attempt.text);
        let changes = Changes::new(self.draft, &attempt.text, &document, problem);
        let mut trade: Option<Attempt> = None;
        for edits in node_at(&document, problem)?.ancestors().flat_map(|node| changes.around(node)) {
            let Some(left) = self.tries_left.checked_sub(1) else { break };
            self.tries_left = left;
            let Some(text) = apply_edits(&attempt.text, &edits) else { continue };
            let next = Attempt::new(self.draft, text);
            if next.cost() < attempt.cost() {
                return Some(next);
            }
            let is_new = |found: &Diagnostic| {
                let is_known = attempt.problems.iter().any(|known| is_same(known, found));
                !is_same(found, problem) && (is_known || (found.path != problem.path && !self.has_met(found)))
            };
            if trade.is_none() && next.cost() == attempt.cost() && next.problems.iter().all(is_new) {
                trade = Some(next);
            }
        }
        trade
    }
}

fn node_at<'d>(document: &'d Document, problem: &Diagnostic) -> Option<Node<'d>> {
    let inner = |node: &Node<'d>| {
        node.children().find(|child| child.entry_span().range().contains(&problem.span.start()))
    };
    std::iter::successors(document.root(), inner).last()
}

/// The changes that might answer one problem.
struct Changes<'c, 'k> {
    draft: &'c Draft<'k>,
    rewriter: Rewriter<'c>,
    problem: &'c Diagnostic,
    /// The values on the way to the wanted field, which must stay.
    kept: Vec<usize>,
}

impl<'c, 'k> Changes<'c, 'k> {
    fn new(draft: &'c Draft<'k>, text: &'c str, document: &Document, problem: &'c Diagnostic) -> Self {
        let kept = draft.follow(document).map(|reached| reached.node.id()).collect();
        Self { draft, rewriter: Rewriter::new(text), problem, kept }
    }

    /// For a scalar, other values. For a mapping, a field more, less or changed, first those that the message names.
    fn around(&self, node: Node) -> Vec<Vec<Edit>> {
        let Some((trail, schema)) = self.draft.trail_to(node) else { return Vec::new() };
        if !node.is_collection() {
            let mut values = self.draft.values.choices(&trail, schema);
            values.extend(self.suggested(node));
            let fix = self.problem.fix.iter().map(|fix| fix.edits.clone());
            return values
                .iter()
                .filter_map(|value| self.rewriter.set_value(node, value))
                .chain(fix)
                .collect();
        }
        let is_fixed =
            |field: &Field| trail.is_empty() && matches!(field.name, "apiVersion" | "kind" | "status");
        let mut fields: Vec<Field> =
            schema.fields().filter(|field| node.is_map() && !is_fixed(field)).collect();
        fields.sort_by_key(|field| {
            (self.problem.message.find(field.name).unwrap_or(usize::MAX), node.entry(field.name).is_none())
        });
        fields
            .into_iter()
            .flat_map(|field| self.of_field(node, &[trail.as_slice(), &[field]].concat()))
            .collect()
    }

    fn of_field(&self, mapping: Node, trail: &[Field]) -> Vec<Vec<Edit>> {
        let Some(field) = trail.last() else { return Vec::new() };
        let mut values = Vec::new();
        if matches!(field.schema.ty(), Type::String | Type::Boolean) {
            values = self.draft.values.choices(trail, field.schema);
            // A free string far from the problem is hardly its cause.
            values.retain(|value| !matches!(value, Fragment::Text(text) if text.starts_with(|c: char| !c.is_ascii_uppercase()) || text == "Example"));
        }
        match mapping.entry(field.name) {
            Some(entry) => {
                let removal = self.rewriter.remove(entry).filter(|_| !self.kept.contains(&entry.id()));
                values
                    .iter()
                    .filter_map(|value| self.rewriter.set_value(entry, value))
                    .chain(removal)
                    .collect()
            }
            None => {
                values.insert(0, self.draft.values.of_field(trail));
                values
                    .into_iter()
                    .filter_map(|value| self.rewriter.insert(mapping, &[field.name], value))
                    .collect()
            }
        }
    }

    /// The values that the message itself names: its numbers, or its words in backticks or quotes.
    fn suggested(&self, scalar: Node) -> Vec<Fragment> {
        let message = &self.problem.message;
        if scalar.as_int().is_some() {
            let numbers =
                message.split(|c: char| !c.is_ascii_digit()).filter_map(|word| word.parse::<i64>().ok());
            return numbers.map(|number| Fragment::Bare(number.to_string())).collect();
        }
        ['`', '\'']
            .into_iter()
            .flat_map(|quote| message.split(quote).skip(1).step_by(2))
            .map(Fragment::from)
            .collect()
    }
}
