//! The one way in: `check` and the explorer both get their findings from a [`Checker`].

use rayon::prelude::*;

use super::role::{self, Role, Skip};
use super::{excuses, silencing};
use crate::schema::{Catalog, Origin};
use crate::validate::{Diagnostic, Findings, Rule, Severity, check_document};
use crate::yaml::{self, Chunk, Document, Object};

/// A shorter text is checked in less time than it takes to start threads.
pub(super) const WORTH_THREADS: usize = 64 * 1024;

/// What a project asks for, beyond what the server would say.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// Whether values with a `${VAR}` are left unchecked.
    pub allows_placeholders: bool,
    /// `None` switches a rule off.
    pub levels: Vec<(Rule, Option<Severity>)>,
}

#[derive(Clone, Copy)]
pub struct Checker<'c> {
    pub catalog: &'c Catalog,
    pub policy: &'c Policy,
    pub role: Role,
}

/// The result for a whole text.
#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Findings,
    pub skipped: Option<Skip>,
    /// Whether another CRD could change the findings.
    pub has_custom_kinds: bool,
    has_manifest: bool,
}

impl Outcome {
    pub fn skipped(why: Skip) -> Self {
        Self { skipped: Some(why), ..Self::default() }
    }

    fn and(self, later: Self) -> Self {
        Self {
            findings: self.findings.and(later.findings),
            skipped: self.skipped.or(later.skipped),
            has_custom_kinds: self.has_custom_kinds || later.has_custom_kinds,
            has_manifest: self.has_manifest || later.has_manifest,
        }
    }
}

impl Checker<'_> {
    /// Checks every document of `text`, keeping none of them.
    pub fn text(&self, text: &str) -> Outcome {
        match self.role {
            Role::Skipped(why) => return Outcome::skipped(why),
            Role::Likely(why) if !role::may_hold_manifest(text) => return Outcome::skipped(why),
            _ => {}
        }
        let check = |chunk: Chunk| self.outcome(text, &yaml::parse(text, chunk));
        let chunks = yaml::split(text);
        let outcome = if text.len() < WORTH_THREADS || chunks.len() == 1 {
            chunks.into_iter().map(check).fold(Outcome::default(), Outcome::and)
        } else {
            chunks.into_par_iter().map(check).reduce(Outcome::default, Outcome::and)
        };
        match (self.role, outcome.skipped) {
            _ if outcome.has_manifest => Outcome { skipped: None, ..outcome },
            (_, Some(why)) | (Role::Likely(why), _) => {
                Outcome { has_custom_kinds: outcome.has_custom_kinds, ..Outcome::skipped(why) }
            }
            _ => outcome,
        }
    }

    /// Checks one document of `text` by itself.
    pub fn document(&self, text: &str, document: &Document) -> Findings {
        self.outcome(text, document).findings
    }

    fn outcome(&self, text: &str, document: &Document) -> Outcome {
        let has_custom_kinds = document.objects().into_iter().any(|object| self.is_custom(object));
        if let Some(why) = self.reason_to_skip(document) {
            return Outcome { has_custom_kinds, ..Outcome::skipped(why) };
        }
        let mut findings = check_document(text, document, self.catalog);
        if !findings.diagnostics.is_empty() {
            excuses::apply(text, document, self, &mut findings);
        }
        silencing::apply(text, document, &mut findings.diagnostics);
        self.set_levels(&mut findings.diagnostics);
        let has_manifest = role::looks_like_manifest(text, document, self.catalog);
        Outcome { findings, skipped: None, has_custom_kinds, has_manifest }
    }

    fn reason_to_skip(&self, document: &Document) -> Option<Skip> {
        if let Role::Skipped(why) = self.role {
            return Some(why);
        }
        let root = document.root().filter(|_| document.error().is_none())?;
        if self.role == Role::Patch && root.get("kind").is_none() {
            return Some(Skip::JsonPatch);
        }
        role::foreign(root, self.catalog)
    }

    fn is_custom(&self, object: Object) -> bool {
        object.api_version.contains('.')
            && self
                .catalog
                .find(object.api_version, object.kind)
                .is_none_or(|kind| kind.origin != Origin::Bundled)
    }

    fn set_levels(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|found| {
            match self.policy.levels.iter().find(|(rule, _)| *rule == found.rule) {
                Some((_, level)) => level.map(|severity| found.severity = severity).is_some(),
                None => true,
            }
        });
    }
}

/// The findings of a manifest, with no project settings.
pub fn diagnose(text: &str, catalog: &Catalog) -> Findings {
    Checker { catalog, policy: &Policy::default(), role: Role::Named }.text(text).findings
}
