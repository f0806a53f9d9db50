//! The overlays that keys open.

mod changes;
mod fields;
mod files;
mod help;
mod in_manifest;

pub(super) use changes::changes;
pub(super) use fields::{Searches, any_field, field};
pub(super) use files::file;
pub(super) use help::help;
pub(super) use in_manifest::{object, problem, text};
use std::sync::Arc;

use ratatui::text::{Line, Span};

use super::{App, Choice, Picker, detail, prose, theme};
use crate::analysis::{Target, absent_kinds, browsable_kinds};
use crate::schema::{Kind, Release};

pub(super) fn kind_choice(kind: &Arc<Kind>) -> Choice<Target> {
    let choice = Choice::new(kind.name(), kind_note(kind, &kind.api_version()), Target::root(kind.clone()));
    Choice { aliases: kind.names.plural.to_string(), ..choice }
}

fn kind_note(kind: &Kind, remark: &str) -> String {
    format!("{:6} {remark}", kind.short_names().collect::<Vec<_>>().join(" "))
}

pub(super) fn kind(app: &mut App) {
    let choices = browsable_kinds(app.catalog()).into_iter().map(kind_choice);
    let absent = absent_kinds(app.catalog()).into_iter().map(|(kind, reason)| {
        let note = kind_note(kind, &reason);
        Choice {
            aliases: kind.names.plural.to_string(),
            ..Choice::new(kind.name(), note, Target::root(kind.clone()))
        }
    });
    let picker = Picker::new("Kinds", choices.chain(absent).collect(), App::show_target);
    app.open(picker.with_placeholder("a kind, short name or group").with_preview(|app, target, area| {
        let mut lines = detail::preview(app.catalog().release(), target, area.width.into());
        lines.push(Line::default());
        lines.extend(outline(target, area.width.into()));
        lines
    }));
}

/// The fields that an author of this kind chooses from.
fn outline(target: &Target, width: usize) -> Vec<Line<'static>> {
    let Ok(root) = target.schema() else { return Vec::new() };
    let spec = root.field("spec").map(|spec| spec.schema).filter(|spec| spec.fields().len() > 0);
    let names: Vec<&str> = spec.unwrap_or(root).field_names().take(100).collect();
    let heading = Line::styled(if spec.is_some() { "Fields of spec" } else { "Fields" }, theme::STRONG);
    std::iter::once(heading).chain(prose::sentence(&names.join(", "), theme::FAINT, width)).collect()
}

pub(super) fn release(app: &mut App) {
    let current = app.catalog().release();
    let choices = Release::all().rev().map(|release| {
        let mark = if release == current { Span::styled("● ", theme::GOOD) } else { Span::raw("  ") };
        let note = if release == Release::newest() { "the newest" } else { "" };
        Choice { mark, ..Choice::new(release.to_string(), note, release) }
    });
    let at = Release::all().rev().position(|release| release == current).unwrap_or(0);
    app.open(Picker::new("Kubernetes version", choices.collect(), App::set_release).starting_at(at));
}
