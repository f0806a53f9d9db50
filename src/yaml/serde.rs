//! YAML for the program's own data. Manifests never pass through here.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn to_string(data: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_yaml::to_string(data)?)
}

pub fn from_str<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    Ok(serde_yaml::from_str(text)?)
}
