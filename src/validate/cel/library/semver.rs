//! Kubernetes' semantic version library.

use std::cmp::Ordering;

use ::cel::common::types::{CelBool, CelInt, CelString};
use ::cel::{Env, ExecutionError, add_member_overload, add_overload};
use ::semver::{BuildMetadata, Version};

use super::{Registered, not_a};

/// Held without its build metadata, which no comparison sees.
#[derive(Clone, Debug, PartialEq)]
struct Semver(Version);

opaque!(Semver, "kubernetes.Semver");

impl Semver {
    fn compare(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

pub(super) fn register(env: &mut Env) -> Registered {
    add_overload!(env, fn semver: (CelString) -> Result<Semver>)?;
    add_overload!(env, fn read: (CelString, CelBool) -> Result<Semver>, name = "semver")?;
    add_overload!(env, fn is_semver: (CelString) -> CelBool)?;
    add_overload!(env, fn can_read: (CelString, CelBool) -> CelBool, name = "isSemver")?;
    add_member_overload!(env, fn major: (Semver) -> CelInt)?;
    add_member_overload!(env, fn minor: (Semver) -> CelInt)?;
    add_member_overload!(env, fn patch: (Semver) -> CelInt)?;
    add_comparisons!(env, Semver)
}

fn semver(text: &CelString) -> Result<Semver, ExecutionError> {
    read(text, &false.into())
}

fn is_semver(text: &CelString) -> CelBool {
    can_read(text, &false.into())
}

fn read(text: &CelString, lenient: &CelBool) -> Result<Semver, ExecutionError> {
    let parsed = if *lenient.inner() { Version::parse(&normalised(text)) } else { Version::parse(text) };
    let version = parsed.map_err(|_| not_a("a version such as 1.2.3", text))?;
    Ok(Semver(Version { build: BuildMetadata::EMPTY, ..version }))
}

fn can_read(text: &CelString, lenient: &CelBool) -> CelBool {
    read(text, lenient).is_ok().into()
}

/// Drops a leading `v` and leading zeros, and fills in a missing minor or patch number.
fn normalised(text: &str) -> String {
    fn trimmed(mut part: &str) -> &str {
        while let [b'0', b'0'..=b'9', ..] = part.as_bytes() {
            part = &part[1..];
        }
        part
    }
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(trimmed).collect();
    parts.resize(3, "0");
    parts.join(".")
}

fn major(version: &Semver) -> CelInt {
    version.0.major.cast_signed().into()
}

fn minor(version: &Semver) -> CelInt {
    version.0.minor.cast_signed().into()
}

fn patch(version: &Semver) -> CelInt {
    version.0.patch.cast_signed().into()
}
