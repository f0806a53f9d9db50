//! YAML for the program's own data. Manifests never pass through here.

use serde::Serialize;

pub fn to_string(data: &impl Serialize) -> anyhow::Result<String> {
    Ok(serde_yaml::to_string(data)?)
}
