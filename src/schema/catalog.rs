use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Kind, Release, bundle};

/// The kinds that can be browsed and checked: one bundled release, and what was imported over it.
#[derive(Clone)]
pub struct Catalog {
    release: Release,
    kinds: Vec<Arc<Kind>>,
    by_name: FxHashMap<Cow<'static, str>, Vec<usize>>,
}

impl Catalog {
    pub fn new(release: Release) -> Self {
        let mut catalog = Self { release, kinds: Vec::new(), by_name: FxHashMap::default() };
        catalog.extend(bundle::kinds(release).iter().cloned());
        catalog
    }

    /// The kinds of a bundled release, without the cost of indexing them.
    pub fn bundled_kinds(release: Release) -> &'static [Arc<Kind>] {
        bundle::kinds(release)
    }

    pub fn release(&self) -> Release {
        self.release
    }

    pub fn kinds(&self) -> &[Arc<Kind>] {
        &self.kinds
    }

    /// Adds kinds. Each replaces an earlier one of its group, version and name.
    pub fn extend(&mut self, kinds: impl IntoIterator<Item = Arc<Kind>>) {
        for kind in kinds {
            let places = self.by_name.entry(kind.names.kind.clone()).or_default();
            let is_same = |other: &Kind| other.group() == kind.group() && other.version() == kind.version();
            match places.iter().find(|&&at| is_same(&self.kinds[at])) {
                Some(&at) => self.kinds[at] = kind,
                None => {
                    places.push(self.kinds.len());
                    self.kinds.push(kind);
                }
            }
        }
    }

    /// The kind that a manifest names, exactly.
    pub fn find(&self, api_version: &str, kind: &str) -> Option<&Arc<Kind>> {
        self.named(kind).find(|found| found.has_api_version(api_version))
    }

    /// Every group and version that has a kind of exactly this name.
    pub fn named<'c>(&'c self, kind: &str) -> impl Iterator<Item = &'c Arc<Kind>> + use<'c> {
        self.by_name.get(kind).into_iter().flatten().map(|&at| &self.kinds[at])
    }

    /// The kinds that a person may mean by a kind, plural or short name in any case, likeliest first.
    pub fn called(&self, name: &str) -> Vec<&Arc<Kind>> {
        let mut found: Vec<&Arc<Kind>> = self.kinds.iter().filter(|kind| kind.is_called(name)).collect();
        found.sort_by(|a, b| a.preference().cmp(&b.preference()));
        found
    }
}
