//! Small boxes that ask for a line of text, for a yes or a no, or for patience.

use std::sync::{Arc, Weak};

use ratatui::layout::{Position, Rect};

use super::line_input::LineInput;
use super::{Flow, Input, Overlay};
use crate::tui::canvas::{Canvas, inside, padded};
use crate::tui::keymap::{Action, Scope};
use crate::tui::layout::{Layout, centered, split_rows};
use crate::tui::{App, prose, theme};

type Answer<T> = Option<Box<dyn FnOnce(&mut App, T)>>;

pub struct Prompt {
    title: String,
    message: String,
    input: LineInput,
    /// Whether the text is still the suggestion, which typing replaces.
    is_suggested: bool,
    on_accept: Answer<String>,
}

impl Prompt {
    /// `on_accept` gets the text, which starts as `initial` and is never empty.
    pub fn new(
        title: impl Into<String>,
        message: impl Into<String>,
        initial: impl Into<String>,
        on_accept: impl FnOnce(&mut App, String) + 'static,
    ) -> Self {
        let input = LineInput::new(initial.into());
        Self {
            title: title.into(),
            message: message.into(),
            input,
            is_suggested: true,
            on_accept: Some(Box::new(on_accept)),
        }
    }
}

impl Overlay for Prompt {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Prompt, Scope::Line]
    }

    fn handle(&mut self, input: Input, app: &mut App) -> Flow {
        match input {
            Input::Action(Action::Cancel) => Flow::Close,
            Input::Action(Action::Accept) if !self.input.text().is_empty() => {
                answer(&mut self.on_accept, app, self.input.text().into())
            }
            _ => {
                if self.is_suggested && matches!(input, Input::Typed(_) | Input::Pasted(_)) {
                    self.input = LineInput::default();
                }
                self.is_suggested &= matches!(input, Input::Mouse(_) | Input::Unbound);
                self.input.handle(input);
                Flow::Stay
            }
        }
    }

    fn draw(&self, app: &App, canvas: &mut Canvas) -> Option<Position> {
        let last_row = draw_box(app, &self.title, &self.message, canvas);
        let cursor = self.input.draw("", &mut canvas.at(last_row))?;
        if self.is_suggested {
            canvas.at(last_row).tint(2..usize::from(cursor.x - last_row.x), 0, theme::CURSOR);
        }
        Some(cursor)
    }
}

pub struct Question {
    title: String,
    message: String,
    on_answer: Answer<bool>,
}

impl Question {
    /// `on_answer` gets yes or no, and is not called after Esc.
    pub fn new(
        title: impl Into<String>,
        message: impl Into<String>,
        on_answer: impl FnOnce(&mut App, bool) + 'static,
    ) -> Self {
        Self { title: title.into(), message: message.into(), on_answer: Some(Box::new(on_answer)) }
    }
}

impl Overlay for Question {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Question]
    }

    fn handle(&mut self, input: Input, app: &mut App) -> Flow {
        match input {
            Input::Action(Action::Accept) => answer(&mut self.on_answer, app, true),
            Input::Action(Action::Decline) => answer(&mut self.on_answer, app, false),
            Input::Action(Action::Cancel) => Flow::Close,
            _ => Flow::Stay,
        }
    }

    fn draw(&self, app: &App, canvas: &mut Canvas) -> Option<Position> {
        draw_box_with_keys(app, &self.title, &self.message, canvas)
    }
}

/// Stands until slow work ends, or Esc gives it up.
pub struct Wait {
    title: &'static str,
    message: String,
    alive: Arc<()>,
}

impl Wait {
    pub fn new(title: &'static str, message: String) -> Self {
        Self { title, message, alive: Arc::default() }
    }

    /// Has no owner left once this is closed.
    pub fn ticket(&self) -> Weak<()> {
        Arc::downgrade(&self.alive)
    }
}

impl Overlay for Wait {
    fn scopes(&self) -> &'static [Scope] {
        &[Scope::Waiting]
    }

    fn handle(&mut self, input: Input, _: &mut App) -> Flow {
        if matches!(input, Input::Action(Action::Cancel)) { Flow::Close } else { Flow::Stay }
    }

    fn draw(&self, app: &App, canvas: &mut Canvas) -> Option<Position> {
        draw_box_with_keys(app, self.title, &self.message, canvas)
    }
}

fn draw_box_with_keys(app: &App, title: &str, message: &str, canvas: &mut Canvas) -> Option<Position> {
    let last_row = draw_box(app, title, message, canvas);
    canvas.at(last_row).line(0, 0, &crate::tui::view::hints(app, last_row.width.into()));
    None
}

fn answer<T>(callback: &mut Answer<T>, app: &mut App, value: T) -> Flow {
    if let Some(callback) = callback.take() {
        callback(app, value);
    }
    Flow::Close
}

/// Draws a box with a message, and gives the row that is left under that.
fn draw_box(app: &App, title: &str, message: &str, canvas: &mut Canvas) -> Rect {
    const WIDTH: usize = 64;
    let body = Layout::of(app).body;
    let lines = prose::description(message, theme::PLAIN, WIDTH.min(body.width.into()).saturating_sub(4));
    let area = centered(body, WIDTH, lines.len() + usize::from(!lines.is_empty()) + 3);
    canvas.at(area).clear();
    canvas.at(area).frame(title, true);
    let inner = padded(inside(area));
    let (text, last_row) = split_rows(inner, inner.height.saturating_sub(1));
    canvas.at(text).lines(&lines);
    last_row
}
