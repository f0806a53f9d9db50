use kubescry::tui::keymap::{Section, sections};

use crate::support::assert_generated;

#[test]
fn the_page_lists_the_keymap() {
    let table = |Section { heading, rows }| {
        let row = |(keys, help): (Vec<String>, &str)| format!("| `{}` | {help} |\n", keys.join("` `"));
        format!(
            "## {heading}\n\n| Key | Action |\n|---|---|\n{}",
            rows.into_iter().map(row).collect::<String>()
        )
    };
    assert_generated("keys", &sections().map(table).collect::<Vec<_>>().join("\n"));
}
