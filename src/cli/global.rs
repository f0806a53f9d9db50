//! The flags that every command takes.

use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, ColorChoice};

use crate::files;
use crate::schema::import::crd;
use crate::schema::{Catalog, Precedence, Release};

#[derive(Args, Clone)]
pub struct Global {
    /// The Kubernetes release to use, such as 1.34 [default: the newest bundled]
    #[arg(long, global = true, value_name = "VERSION")]
    pub kube_version: Option<Release>,
    /// A file or folder of CRDs, OpenAPI or JSON Schemas; may be repeated
    #[arg(long, global = true, value_name = "PATH")]
    pub schema: Vec<PathBuf>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

impl Global {
    pub fn release(&self) -> Release {
        self.kube_version.unwrap_or_else(Release::newest)
    }

    pub fn catalog(&self) -> anyhow::Result<Catalog> {
        let mut catalog = Catalog::new(self.release());
        for entry in self.schema.iter().flat_map(ignore::Walk::new) {
            let path = entry?.into_path();
            if !path.is_dir() {
                let contents =
                    files::read_file(&path).with_context(|| format!("cannot read {}", path.display()))?;
                catalog.add(
                    Precedence::Flag,
                    crd::kinds_in(&path.to_string_lossy(), &contents.text, self.release()),
                );
            }
        }
        Ok(catalog)
    }
}
