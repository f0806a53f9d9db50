use std::fmt;
use std::str::FromStr;

use super::bundle;

/// A bundled minor release of Kubernetes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    /// Its place in the bundle, which is in order of age.
    pub(super) index: usize,
}

impl Release {
    /// Oldest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..bundle::RELEASES.len()).map(|index| Self { index })
    }

    pub fn newest() -> Self {
        Self { index: bundle::RELEASES.len() - 1 }
    }

    pub fn from_minor(minor: u16) -> Option<Self> {
        Self::all().find(|release| release.minor() == minor)
    }

    /// The 34 of 1.34.
    pub fn minor(self) -> u16 {
        bundle::RELEASES[self.index].minor
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.minor())
    }
}

impl FromStr for Release {
    type Err = String;

    /// Takes `1.34`, `v1.34.3` and a provider's `1.34.3-eks-1`.
    fn from_str(text: &str) -> Result<Self, String> {
        let minor = text.strip_prefix('v').unwrap_or(text).strip_prefix("1.");
        let minor = minor.and_then(|rest| rest.split(['.', '-', '+']).next()?.parse().ok());
        minor.and_then(Self::from_minor).ok_or_else(|| {
            let bundled: Vec<String> = Self::all().map(|release| release.to_string()).collect();
            format!("that Kubernetes version is not bundled; these are: {}", bundled.join(", "))
        })
    }
}
