//! Where the panes go. Updates and drawing both ask, so a click lands on what was drawn.

use ratatui::layout::Rect;

use super::canvas::inside;
use super::{App, Pane};

/// Below this many columns there is one pane at a time.
const SIDE_BY_SIDE: u16 = 72;

/// A hidden pane has an empty area.
#[derive(Default)]
pub struct Layout {
    pub header: Rect,
    pub body: Rect,
    pub footer: Rect,
    pub tree_box: Rect,
    pub tree: Rect,
    /// Empty when the details are in the tree's box.
    pub detail_box: Rect,
    pub detail: Rect,
    pub manifest_box: Rect,
    pub manifest: Rect,
}

impl Layout {
    pub fn of(app: &App) -> Self {
        let (header, rest) = split_rows(app.area, u16::from(app.area.height >= 6));
        let (body, footer) = split_rows(rest, rest.height - u16::from(rest.height >= 4));
        let mut layout = Self { header, body, footer, ..Self::default() };
        let is_alone = app.is_zoomed || body.width < SIDE_BY_SIDE;
        match (app.manifest.is_some(), app.focus) {
            (true, Pane::Manifest) if is_alone => layout.manifest_box = body,
            (true, _) if !is_alone => {
                let (left, right) = split_columns(body, share(body.width, 43).min(68));
                layout.manifest_box = right;
                layout.stack_schema(left);
            }
            (false, Pane::Detail) if is_alone => layout.detail_box = body,
            _ if body.width < SIDE_BY_SIDE => layout.stack_schema(body),
            _ => {
                (layout.tree_box, layout.detail_box) = split_columns(body, share(body.width, 50).min(72));
                layout.tree = inside(layout.tree_box);
            }
        }
        layout.manifest = inside(layout.manifest_box);
        if !layout.detail_box.is_empty() {
            layout.detail = inside(layout.detail_box);
        }
        layout
    }

    /// Puts the tree above its details, in one box.
    fn stack_schema(&mut self, area: Rect) {
        const ROOM_FOR_BOTH: u16 = 7;
        let inner = inside(area);
        let rows = if inner.height < ROOM_FOR_BOTH { inner.height } else { share(inner.height, 55) };
        let (tree, below) = split_rows(inner, rows);
        (self.tree_box, self.tree, self.detail) = (area, tree, split_rows(below, 1).1);
    }
}

pub fn share(length: u16, percent: u16) -> u16 {
    (u32::from(length) * u32::from(percent) / 100) as u16
}

/// The first `rows` of `area`, and the rest.
pub fn split_rows(area: Rect, rows: u16) -> (Rect, Rect) {
    let rows = rows.min(area.height);
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

/// The first `columns` of `area`, and the rest.
pub fn split_columns(area: Rect, columns: u16) -> (Rect, Rect) {
    let columns = columns.min(area.width);
    (Rect { width: columns, ..area }, Rect { x: area.x + columns, width: area.width - columns, ..area })
}

/// A box of at most this size in the middle of `area`.
pub fn centered(area: Rect, width: usize, height: usize) -> Rect {
    let (width, height) = (width.min(area.width.into()) as u16, height.min(area.height.into()) as u16);
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

/// The first row to show of a list, as near to `first` as keeps `selected` in view with some rows around it.
pub fn scroll_to(first: usize, selected: usize, shown: usize, total: usize) -> usize {
    let margin = (shown.saturating_sub(1) / 2).min(2);
    let lowest = (selected + margin + 1).saturating_sub(shown.max(1));
    first.max(lowest).min(selected.saturating_sub(margin)).min(total.saturating_sub(shown))
}
