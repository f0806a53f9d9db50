use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use clap::{Args, ValueEnum};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::global::Global;
use crate::analysis::diagnose;
use crate::files;
use crate::schema::Catalog;
use crate::text::LineIndex;

#[derive(Args)]
pub struct Arguments {
    /// Files and folders
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    #[arg(short, long, default_value = "text")]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Text,
    Json,
}

pub fn run(global: &Global, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let catalog = global.catalog()?;
    let entries = arguments.inputs.iter().flat_map(ignore::Walk::new);
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<anyhow::Result<Vec<_>>>()?;
    paths.retain(|path| !path.is_dir());
    paths.sort();
    let found =
        paths.par_iter().map(|path| check(path, &catalog)).collect::<anyhow::Result<Vec<_>>>()?.concat();
    let mut out = std::io::stdout().lock();
    match arguments.output {
        Output::Json => writeln!(out, "{}", json!({"diagnostics": found}))?,
        Output::Text => found.iter().try_for_each(|found| writeln!(out, "{found}"))?,
    }
    Ok(u8::from(found.iter().any(|found| found["severity"] == "error")).into())
}

fn check(path: &Path, catalog: &Catalog) -> anyhow::Result<Vec<Value>> {
    let text = files::read_file(path).with_context(|| format!("cannot read {}", path.display()))?.text;
    let lines = LineIndex::new(&text);
    let findings = diagnose(&text, &catalog.with_crds_in(&path.to_string_lossy(), &text));
    let rows = findings.diagnostics.iter().map(|found| {
        let start = lines.position(&text, found.span.start());
        json!({"file": path.to_string_lossy(), "line": start.line + 1, "column": start.column + 1, "path": found.path,
            "severity": found.severity.name(), "rule": found.rule.name(), "message": found.message})
    });
    Ok(rows.collect())
}
