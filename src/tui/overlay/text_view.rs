//! A long text to scroll through.

use std::cell::{Ref, RefCell};

use ratatui::layout::{Position, Rect};
use ratatui::text::Line;

use super::{Flow, Input, Overlay};
use crate::tui::canvas::{Canvas, inside, padded, with_right_border};
use crate::tui::keymap::{Action, Motion, Scope};
use crate::tui::layout::{Layout, centered};
use crate::tui::{App, Mouse, MouseAction};

const WIDEST: usize = 120;

pub struct TextView {
    title: String,
    lay_out: Box<dyn Fn(usize) -> Vec<Line<'static>>>,
    /// The lines, and the width that they were laid out for.
    laid_out: RefCell<(Vec<Line<'static>>, Option<u16>)>,
    scroll: usize,
}

impl TextView {
    /// `lay_out` gives the lines for a width, and is asked again only when that changes.
    pub fn new(title: impl Into<String>, lay_out: impl Fn(usize) -> Vec<Line<'static>> + 'static) -> Self {
        Self { title: title.into(), lay_out: Box::new(lay_out), laid_out: RefCell::default(), scroll: 0 }
    }

    /// The lines and their box.
    fn content(&self, app: &App) -> (Ref<'_, [Line<'static>]>, Rect) {
        let body = Layout::of(app).body;
        let width = padded(inside(centered(body, WIDEST, usize::MAX))).width;
        if self.laid_out.borrow().1 != Some(width) {
            self.laid_out.replace(((self.lay_out)(width.into()), Some(width)));
        }
        let lines = Ref::map(self.laid_out.borrow(), |(lines, _)| lines.as_slice());
        let area = centered(body, WIDEST, lines.len() + 2);
        (lines, area)
    }
}

impl Overlay for TextView {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Reading, Scope::Moving]
    }

    fn handle(&mut self, input: Input, app: &mut App) -> Flow {
        let (total, area) = {
            let (lines, area) = self.content(app);
            (lines.len(), area)
        };
        let motion = match input {
            Input::Action(Action::Cancel) => return Flow::Close,
            Input::Mouse(Mouse { action: MouseAction::Click, at }) if !area.contains(at) => {
                return Flow::Close;
            }
            Input::Action(Action::Move(motion)) => motion,
            Input::Mouse(Mouse { action: MouseAction::Scroll(rows), .. }) => Motion::Rows(rows),
            _ => return Flow::Stay,
        };
        let page = inside(area).height.into();
        self.scroll = motion.from(self.scroll, total.saturating_sub(page), page);
        Flow::Stay
    }

    fn draw(&self, app: &App, canvas: &mut Canvas) -> Option<Position> {
        let (lines, area) = self.content(app);
        let page = inside(area).height.into();
        let scroll = self.scroll.min(lines.len().saturating_sub(page));
        canvas.at(area).clear();
        canvas.at(area).frame(&self.title, true);
        canvas.at(padded(inside(area))).lines(&lines[scroll..]);
        canvas.at(with_right_border(inside(area))).scrollbar(scroll, page, lines.len(), true);
        None
    }
}
