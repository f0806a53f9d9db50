//! The help, from the keymap.

use ratatui::text::{Line, Span};

use crate::tui::{App, TextView, canvas, keymap, prose, theme};

const KEYS_WIDTH: usize = 16;

pub fn help(app: &mut App) {
    app.open(TextView::new("Keys", |width| {
        let mut lines = legend(width);
        for section in keymap::sections() {
            lines.extend([Line::default(), Line::styled(section.heading, theme::STRONG)]);
            for (keys, help) in section.rows {
                let keys = keys.join(" ");
                let gap = " ".repeat(KEYS_WIDTH.min(width / 3).saturating_sub(canvas::width(&keys)));
                let lead = Span::styled(format!("  {keys}{gap} "), theme::TITLE);
                lines.extend(prose::wrap(lead, &prose::marked_up(help, theme::PLAIN, theme::CODE), width));
            }
        }
        lines
    }));
}

fn legend(width: usize) -> Vec<Line<'static>> {
    let marks = [
        ("*", theme::REQUIRED, "required"),
        ("name", theme::PLAIN.crossed_out(), "is\u{a0}deprecated"),
        ("●", theme::GOOD, "set"),
        ("✗", theme::ERROR, "the\u{a0}server\u{a0}would\u{a0}refuse\u{a0}it"),
        ("▲", theme::WARNING, "probably\u{a0}a\u{a0}mistake"),
    ];
    let spans = marks.map(|(mark, style, meaning)| {
        [Span::styled(mark, style.bold()), Span::raw(format!("\u{a0}{meaning}   "))]
    });
    prose::wrap(Span::raw(""), spans.as_flattened(), width)
}
