//! Checks many inputs on all cores, keeping only what the caller takes from each.
//!
//! Each is read once and checked alone. Those whose result may change with what the others hold, such as
//! a CRD, are then read and checked again.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::layout::Layout;
use crate::analysis::{Checker, Outcome, Policy, Role};
use crate::files::Input;
use crate::schema::import::crd;
use crate::schema::{Catalog, Kind, Precedence};

pub struct Survey {
    pub inputs: Vec<Input>,
    /// After [`Survey::run`], this includes the kinds that the inputs define.
    pub catalog: Catalog,
    pub policy: Policy,
    layout: Layout,
}

/// One input, while its text is at hand.
pub struct Surveyed<'s> {
    /// Its place in [`Survey::inputs`].
    pub index: usize,
    pub input: &'s Input,
    pub outcome: io::Result<(&'s str, Outcome)>,
}

/// What the first reading of an input leaves for the second.
struct First<T> {
    kept: T,
    defined: Vec<Arc<Kind>>,
    has_custom_kinds: bool,
}

impl Survey {
    pub fn new(inputs: Vec<Input>, catalog: Catalog, policy: Policy) -> Self {
        Self { layout: Layout::new(&inputs), inputs, catalog, policy }
    }

    /// How `input` is to be checked.
    pub fn checker(&self, input: &Input) -> Checker<'_> {
        Checker { catalog: &self.catalog, policy: &self.policy, role: self.layout.role(input) }
    }

    /// Gives what `keep` makes of each input, in order. If it sees an input twice, the second time counts.
    pub fn run<T: Send>(&mut self, keep: impl Fn(Surveyed) -> T + Sync) -> Vec<T> {
        let mut firsts = map((0..self.inputs.len()).collect(), |index| self.read_first(index, &keep));
        let definers = firsts.iter().filter(|first| !first.defined.is_empty()).count();
        let is_stale = |&index: &usize| {
            let first = &firsts[index];
            first.has_custom_kinds && definers > usize::from(!first.defined.is_empty())
        };
        let stale: Vec<usize> = (0..firsts.len()).filter(is_stale).collect();
        self.catalog.add(Precedence::Input, firsts.iter().flat_map(|first| first.defined.iter().cloned()));
        for (index, again) in map(stale, |index| (index, self.read_first(index, &keep))) {
            firsts[index] = again;
        }
        firsts.into_iter().map(|first| first.kept).collect()
    }

    fn read_first<T>(&self, index: usize, keep: impl Fn(Surveyed) -> T) -> First<T> {
        let input = &self.inputs[index];
        let unchecked = |outcome| First {
            kept: keep(Surveyed { index, input, outcome }),
            defined: Vec::new(),
            has_custom_kinds: false,
        };
        let role = self.layout.evident_role(input);
        if let Role::Skipped(why) = role {
            return unchecked(Ok(("", Outcome::skipped(why))));
        }
        let contents = match input.read() {
            Ok(contents) => contents,
            Err(error) => return unchecked(Err(error)),
        };
        let text = &contents.text;
        let defined = crd::kinds_in(&input.path.to_string_lossy(), text, self.catalog.release());
        // Where several files define a kind, a file's own definition is the one that it was written for.
        let own = (!defined.is_empty()).then(|| {
            let mut catalog = self.catalog.clone();
            catalog.add(Precedence::Input, defined.iter().cloned());
            catalog
        });
        let checker = Checker { catalog: own.as_ref().unwrap_or(&self.catalog), policy: &self.policy, role };
        let mut outcome = checker.text(text);
        // Kustomizations can only excuse a file, so a clean one is not worth the search for them.
        if !outcome.findings.diagnostics.is_empty() {
            let listed = self.layout.role(input);
            if listed != role {
                outcome = Checker { role: listed, ..checker }.text(text);
            }
        }
        let has_custom_kinds = outcome.has_custom_kinds;
        First {
            kept: keep(Surveyed { index, input, outcome: Ok((text, outcome)) }),
            defined,
            has_custom_kinds,
        }
    }
}

/// Starts no threads for a few files.
fn map<T: Send>(indices: Vec<usize>, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    const FEW: usize = 4;
    if indices.len() <= FEW {
        indices.into_iter().map(work).collect()
    } else {
        indices.into_par_iter().with_max_len(32).map(work).collect()
    }
}
