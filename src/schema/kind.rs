use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use super::{Graph, Schema};

/// One kind in one API version, such as `apps/v1` Deployment.
pub struct Kind {
    pub names: Names,
    pub origin: Origin,
    /// What the server lets one do with it, joined by spaces.
    pub verbs: Cow<'static, str>,
    pub is_namespaced: bool,
    /// False for an alpha or beta API that a cluster must switch on, and for a CRD version that is not served.
    pub is_served_by_default: bool,
    /// Whether `status` is a subresource, which the server ignores on create. Only CRDs say.
    pub has_status_subresource: bool,
    /// A CRD's notice for a deprecated version; empty if it gives no words of its own.
    pub deprecation: Option<String>,
    body: Body,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Empty for the core group.
    pub group: Cow<'static, str>,
    pub version: Cow<'static, str>,
    pub kind: Cow<'static, str>,
    /// Empty for what is no resource of its own: a List, a subresource, a Status.
    pub plural: Cow<'static, str>,
    /// Joined by spaces.
    pub short_names: Cow<'static, str>,
    /// Joined by spaces.
    pub categories: Cow<'static, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Bundled,
    Crd,
    OpenApi,
    JsonSchema,
}

/// Why a schema cannot be used, with its file and place where they are known.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct SchemaError(pub String);

/// A graph and the node in it that is the kind's schema.
type Loaded = Result<(Arc<Graph>, u32), SchemaError>;

enum Body {
    Bundled(Schema<'static>),
    Imported(LazyLock<Loaded, Box<dyn FnOnce() -> Loaded + Send>>),
}

impl Kind {
    pub(super) fn bundled(names: Names, schema: Schema<'static>) -> Self {
        Self::new(names, Origin::Bundled, Body::Bundled(schema))
    }

    /// A kind whose schema is imported when it is first asked for, so unused kinds cost little.
    pub fn lazy(names: Names, origin: Origin, load: impl FnOnce() -> Loaded + Send + 'static) -> Self {
        Self::new(names, origin, Body::Imported(LazyLock::new(Box::new(load))))
    }

    fn new(names: Names, origin: Origin, body: Body) -> Self {
        Self {
            names,
            origin,
            verbs: "create delete deletecollection get list patch update watch".into(),
            is_namespaced: true,
            is_served_by_default: true,
            has_status_subresource: false,
            deprecation: None,
            body,
        }
    }

    pub fn schema(&self) -> Result<Schema<'_>, SchemaError> {
        match &self.body {
            Body::Bundled(schema) => Ok(*schema),
            Body::Imported(loaded) => {
                let (graph, node) = loaded.as_ref().map_err(Clone::clone)?;
                graph.schema(*node).ok_or_else(|| SchemaError(format!("{} has no schema", self.name())))
            }
        }
    }

    pub fn name(&self) -> &str {
        &self.names.kind
    }

    pub fn group(&self) -> &str {
        &self.names.group
    }

    pub fn version(&self) -> &str {
        &self.names.version
    }

    /// As a manifest writes it: `v1`, `apps/v1`.
    pub fn api_version(&self) -> String {
        if self.group().is_empty() {
            self.version().into()
        } else {
            format!("{}/{}", self.group(), self.version())
        }
    }

    pub fn has_api_version(&self, api_version: &str) -> bool {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        self.group() == group && self.version() == version
    }

    pub fn short_names(&self) -> impl Iterator<Item = &str> {
        self.names.short_names.split_whitespace()
    }

    /// Whether it has a URL of its own, as `kubectl api-resources` lists.
    pub fn is_resource(&self) -> bool {
        !self.names.plural.is_empty()
    }

    pub fn allows(&self, verb: &str) -> bool {
        self.verbs.split(' ').any(|allowed| allowed == verb)
    }

    /// Whether `name` is its kind, its plural or a short name, in any case.
    pub fn is_called(&self, name: &str) -> bool {
        let mut names = [self.name(), &self.names.plural].into_iter().chain(self.short_names());
        !name.is_empty() && names.any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Sorts first the kind that a bare name means: served, built in, in its usual group, at its best version.
    pub fn preference(&self) -> impl Ord + use<'_> {
        let group_rank = match self.group() {
            "" => 0,
            "extensions" => 2,
            _ => 1,
        };
        let is_imported = self.origin != Origin::Bundled && self.group().contains('.');
        let is_off = self.is_resource() && !self.is_served_by_default;
        (is_off, is_imported, group_rank, self.group(), Reverse(version_priority(self.version())))
    }
}

/// Kubernetes ranks stable over beta over alpha, then by number. Other names come last.
fn version_priority(version: &str) -> Option<(u8, u32, u32)> {
    let version = version.strip_prefix('v')?;
    for (stage, word) in [(0, "alpha"), (1, "beta")] {
        if let Some((major, minor)) = version.split_once(word) {
            return Some((stage, major.parse().ok()?, minor.parse().ok()?));
        }
    }
    Some((2, version.parse().ok()?, 0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_rank_as_kubernetes_ranks_them() {
        let best_first = ["v10", "v2", "v1", "v2beta1", "v1beta2", "v1beta1", "v3alpha1", "other"];
        assert!(best_first.is_sorted_by_key(|version| Reverse(version_priority(version))));
    }
}
