//! YAML for the program's own data. Manifests never pass through here.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::text::LineIndex;

pub fn to_string(data: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_yaml::to_string(data)?)
}

pub fn from_str<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    // Our own reader names the mistake, and stops at a limit before this one could take long.
    if let Some(error) = super::documents(text).find_map(|document| document.error()) {
        let at = LineIndex::new(text).position(text, error.span.start());
        anyhow::bail!("line {}, column {}: {}", at.line + 1, at.column + 1, error.message);
    }
    Ok(serde_yaml::from_str(text)?)
}
