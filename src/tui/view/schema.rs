//! The tree and its details.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::analysis::is_required;
use crate::text::words::quoted;
use crate::tui::canvas::{self, Canvas, inside, padded, with_right_border};
use crate::tui::layout::Layout;
use crate::tui::tree::Tree;
use crate::tui::{App, Pane, prose, theme};
use crate::yaml::Object;

/// The columns before the top level's arrow.
const MARGIN: usize = 2;

pub fn draw(app: &App, layout: &Layout, canvas: &mut Canvas) {
    let has_focus = app.focus == Pane::Tree;
    let Some(tree) = &app.tree else {
        canvas.at(layout.tree_box).frame("No schema", has_focus);
        let area = padded(inside(layout.tree_box));
        canvas.at(area).lines(&prose::description(&why_no_tree(app), theme::PLAIN, area.width.into()));
        return;
    };
    let title = format!("{} · {}", tree.kind.name(), tree.kind.api_version());
    canvas.at(layout.tree_box).frame(&title, has_focus);
    draw_rows(app, tree, layout.tree, canvas);
    let shown = layout.tree.height.into();
    canvas.at(with_right_border(layout.tree)).scrollbar(tree.scroll, shown, tree.rows.len(), has_focus);
    if !layout.detail.is_empty() {
        draw_detail(app, tree, layout, canvas);
    }
}

fn why_no_tree(app: &App) -> String {
    if let Some(why) = app.manifest.as_ref().and_then(|manifest| manifest.checked.skipped()) {
        return format!("This file is not checked, because {}.", why.reason());
    }
    match app.manifest.as_ref().and_then(|manifest| manifest.checked.object_at(manifest.anchor)) {
        Some(object) if !object.kind.is_empty() => format!(
            "There is no schema for {}. If it is a custom resource, give its CRD with `--schema`.\n\n\
             `:` browses the kinds that are known.",
            quoted(object.kind)
        ),
        _ => "An object's `apiVersion` and `kind` choose its schema.\n\n`:` browses the kinds.".into(),
    }
}

fn draw_detail(app: &App, tree: &Tree, layout: &Layout, canvas: &mut Canvas) {
    let path = tree.target().path.join(".");
    let title = if path.is_empty() { tree.kind.name() } else { &path };
    let title = canvas::tail(title, usize::from(layout.detail.width).saturating_sub(4));
    let has_focus = if layout.detail_box.is_empty() {
        let y = usize::from(layout.detail.y - layout.tree_box.y) - 1;
        canvas.at(layout.tree_box).rule(y, ["├", "┤"], &title, app.focus == Pane::Tree);
        app.focus == Pane::Tree
    } else {
        canvas.at(layout.detail_box).frame(&title, app.focus == Pane::Detail);
        app.focus == Pane::Detail
    };
    let (detail, shown) = (&app.detail, usize::from(layout.detail.height));
    canvas.at(padded(layout.detail)).lines(detail.lines.iter().skip(detail.scroll));
    canvas.at(with_right_border(layout.detail)).scrollbar(
        detail.scroll,
        shown,
        detail.lines.len(),
        has_focus,
    );
    if detail.scroll + shown < detail.lines.len() {
        canvas
            .at(if layout.detail_box.is_empty() { layout.tree_box } else { layout.detail_box })
            .footnote("J more");
    }
}

/// The column of the arrow of a row at `depth`. In a narrow pane the levels above those in view give up
/// their indentation, so that deep names stay readable.
pub fn arrow_column(tree: &Tree, depth: usize, area: Rect) -> usize {
    const ROOM_FOR_A_NAME: usize = 26;
    let shown = || tree.rows.iter().skip(tree.scroll).take(area.height.into()).map(|row| row.depth);
    let (shallowest, deepest) = (shown().min().unwrap_or(0).max(1), shown().max().unwrap_or(0));
    let room = usize::from(area.width).saturating_sub(ROOM_FOR_A_NAME).max(2);
    let skipped = deepest.saturating_sub(1 + room / 2).min(shallowest - 1);
    let step = if deepest.saturating_sub(1 + skipped) * 2 > room { 1 } else { 2 };
    MARGIN + depth.saturating_sub(1 + skipped) * step
}

fn draw_rows(app: &App, tree: &Tree, area: Rect, canvas: &mut Canvas) {
    const MARKS: usize = 5;
    const SHORTEST_TYPE: usize = 7;
    let mut canvas = canvas.at(area);
    let (object, shown) =
        (app.tree_object(), tree.scroll..tree.rows.len().min(tree.scroll + canvas.height()));
    let end = canvas.width().saturating_sub(if object.is_some() { MARKS } else { 1 });
    let mut name_ends = Vec::new();
    for (y, at) in shown.clone().enumerate() {
        let is_set =
            object.is_some_and(|object| draw_marks(app, tree, at, object, (end + 1, y), &mut canvas));
        name_ends.push(draw_name(
            app,
            tree,
            at,
            is_set,
            (arrow_column(tree, tree.rows[at].depth, area), y),
            &mut canvas.up_to(end),
        ));
    }
    let widest_type = tree.rows[shown.clone()].iter().map(|row| canvas::width(&row.type_label)).max();
    let aligned = name_ends.iter().max().map_or(0, |longest| longest + 2);
    let aligned = aligned.min(end.saturating_sub(widest_type.unwrap_or(0).min(end / 3)));
    for (y, (at, name_end)) in shown.zip(name_ends).enumerate() {
        let (label, x) = (&tree.rows[at].type_label, aligned.max(name_end + 1));
        if x + canvas::width(label).min(SHORTEST_TYPE) <= end {
            canvas.up_to(end).text(x, y, label, theme::FAINT);
        }
        if at == tree.selected {
            canvas.text(0, y, "▶", theme::ACCENT);
            if app.focus == Pane::Tree {
                canvas.tint(0..end, y, theme::SELECTED);
            }
        }
    }
}

fn draw_name(
    app: &App,
    tree: &Tree,
    at: usize,
    is_set: bool,
    (x, y): (usize, usize),
    canvas: &mut Canvas,
) -> usize {
    let row = &tree.rows[at];
    if row.depth == 0 {
        return canvas.text(x, y, &row.name, theme::STRONG);
    }
    if row.has_fields {
        canvas.text(x, y, if row.is_open { "▾" } else { "▸" }, theme::FAINT);
    }
    let style: Style = match (at == tree.selected, is_set) {
        (true, _) => theme::TITLE,
        (false, true) => theme::STRONG,
        (false, false) => theme::PLAIN,
    };
    let end = canvas.text(x + 2, y, &row.name, style);
    if is_required(app.catalog().release(), &tree.target_of(at)) {
        let star = (end + 1).min(canvas.width().saturating_sub(1));
        return canvas.text(star, y, "*", theme::REQUIRED.bold());
    }
    end
}

/// Says whether the field is set.
fn draw_marks(
    app: &App,
    tree: &Tree,
    at: usize,
    object: Object,
    (x, y): (usize, usize),
    canvas: &mut Canvas,
) -> bool {
    let target = tree.target_of(at);
    let is_set = at > 0 && app.placement(object, &target).is_some_and(|place| place.missing == 0);
    if is_set {
        canvas.text(x, y, "●", theme::GOOD);
    }
    if let Some(&(severity, _)) = app.marks.worst.get(&target.path) {
        let (symbol, style) = theme::severity(severity);
        canvas.text(x + 2, y, symbol, style.bold());
    }
    is_set
}
