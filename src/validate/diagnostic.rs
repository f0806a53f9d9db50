use super::Rule;
use crate::text::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// A default cluster would refuse the object.
    Error,
    /// It would go through but is probably a mistake, could not be checked, or depends on the cluster.
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub rule: Rule,
    pub span: Span,
    /// From the object's root, such as `spec.containers[0].name`. Empty for a fault in the text itself.
    pub path: String,
    pub message: String,
    /// For a missing field, its name.
    pub lacks: Option<Box<str>>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
}

/// Another place in the same text that has a part in the problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub span: Span,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, as an order: "remove the quotes".
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether it cannot change what the author meant, and so may be applied unseen.
    pub is_safe: bool,
}

impl Fix {
    pub fn safe(title: impl Into<String>, edit: Edit) -> Self {
        Self { title: title.into(), edits: vec![edit], is_safe: true }
    }

    pub fn guess(title: impl Into<String>, edit: Edit) -> Self {
        Self { is_safe: false, ..Self::safe(title, edit) }
    }
}

impl Diagnostic {
    pub fn new(severity: Severity, rule: Rule, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity,
            rule,
            span,
            path: String::new(),
            message: message.into(),
            lacks: None,
            related: Vec::new(),
            fix: None,
        }
    }

    /// Follows an edit made earlier in the text.
    pub fn shift(&mut self, by: isize) {
        self.move_spans(|span| span.shifted(by));
    }

    /// Follows an edit made anywhere.
    pub fn follow(&mut self, edit: &Edit) {
        self.move_spans(|span| edit.moved(span));
    }

    fn move_spans(&mut self, moved: impl Fn(Span) -> Span) {
        let related = self.related.iter_mut().map(|related| &mut related.span);
        let edited = self.fix.iter_mut().flat_map(|fix| &mut fix.edits).map(|edit| &mut edit.span);
        for span in related.chain(edited).chain([&mut self.span]) {
            *span = moved(*span);
        }
    }
}

/// The outcome of checking any number of documents.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    pub objects: usize,
    /// Objects that had no schema to be checked against, or a rule that could not be run.
    pub unchecked: usize,
}

impl Findings {
    /// Adds the findings of later text.
    pub fn and(mut self, mut later: Self) -> Self {
        self.diagnostics.append(&mut later.diagnostics);
        self.objects += later.objects;
        self.unchecked += later.unchecked;
        self
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }
}
