//! The explorer, which is what runs when no command is named.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, bail};
use clap::{Args, ColorChoice};

use super::global::Global;
use crate::analysis::{Target, TargetError};
use crate::files;
use crate::schema::Catalog;
use crate::tui::{self, App, Manifest, Options};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// A file, a folder, - for standard input, or a field such as deploy.spec.strategy
    #[arg(value_name = "TARGET")]
    targets: Vec<PathBuf>,
    /// Leave the mouse to the terminal, for selecting text
    #[arg(long)]
    no_mouse: bool,
}

pub fn run(global: &Global, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    if !io::stdout().is_terminal() || std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
        bail!(
            "the explorer needs a terminal; `kubescry check FILE` reports a manifest's problems, \
             and `kubescry explain PATH` describes a field"
        );
    }
    let catalog = global.catalog()?;
    let mut app = App::new(catalog.clone());
    let flags = global.clone();
    app.load_catalog =
        Arc::new(move |release| Global { kube_version: Some(release), ..flags.clone() }.catalog());
    let (inputs, fields): (Vec<&Path>, Vec<&Path>) =
        arguments.targets.iter().map(PathBuf::as_path).partition(|target| is_input(target, &catalog));
    match inputs.as_slice() {
        [] if fields.is_empty() && !io::stdin().is_terminal() => open_piped(&mut app, catalog)?,
        [] => {}
        [input] => _ = app.show_manifest(read(input, catalog)?),
        _ => bail!("the explorer opens one file at a time"),
    }
    for field in fields {
        app.show_target(target(field, app.catalog())?);
    }
    if app.manifest.is_none() && app.target().is_none() {
        app.pick_kind();
    }
    let options = Options { has_color: has_color(global.color), has_mouse: !arguments.no_mouse };
    tui::run(app, options).context("cannot use the terminal")
}

/// What exists is an input, and so is what can only be the name of a file.
fn is_input(target: &Path, catalog: &Catalog) -> bool {
    let Some(text) = target.to_str() else { return true };
    let looks_like_file =
        text.contains('/') || [".yaml", ".yml", ".json"].iter().any(|end| text.ends_with(end));
    text == "-" || target.exists() || (looks_like_file && Target::parse(catalog, text, None).is_err())
}

fn target(field: &Path, catalog: &Catalog) -> anyhow::Result<Target> {
    Target::parse(catalog, &field.to_string_lossy(), None).map_err(|error| match error {
        TargetError::UnknownKind { .. } => {
            anyhow::anyhow!("there is no file `{}`, and {error}", field.display())
        }
        _ => error.into(),
    })
}

fn read(input: &Path, catalog: Catalog) -> anyhow::Result<Manifest> {
    if input == Path::new("-") {
        let contents = files::read_stream(io::stdin().lock()).context("cannot read standard input")?;
        return Ok(Manifest::new(contents, None, catalog));
    }
    let contents = files::read_file(input).with_context(|| format!("cannot read {}", input.display()))?;
    // A pipe such as `<(helm template .)` can be neither watched nor saved to.
    Ok(Manifest::new(contents, input.is_file().then(|| input.into()), catalog))
}

/// Whoever pipes a manifest in means it to be shown, with or without the `-`.
fn open_piped(app: &mut App, catalog: Catalog) -> anyhow::Result<()> {
    let manifest = read(Path::new("-"), catalog)?;
    if !manifest.text().is_empty() {
        app.show_manifest(manifest);
    }
    Ok(())
}

fn has_color(choice: ColorChoice) -> bool {
    match choice {
        ColorChoice::Auto => std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        choice => choice == ColorChoice::Always,
    }
}
