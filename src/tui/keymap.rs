//! Every key. The help, the footer and `docs/keys.md` are made from this table.

use super::edit::Reach;
use super::overlay::LineEdit;
use super::{App, Key, Pane, folder, pickers};

/// When a key applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Panes,
    Moving,
    Tree,
    Manifest,
    Editing,
    Typing,
    Completing,
    Picker,
    Prompt,
    Line,
    Question,
    Waiting,
    Reading,
    Always,
}

/// The scopes in the order of the help, with their headings.
const SECTIONS: &[(Scope, &str)] = &[
    (Scope::Panes, "In every pane"),
    (Scope::Moving, "Moving"),
    (Scope::Tree, "In the tree"),
    (Scope::Manifest, "In the manifest"),
    (Scope::Editing, "Changing the manifest"),
    (Scope::Typing, "While typing"),
    (Scope::Completing, "While completions are offered"),
    (Scope::Picker, "In a list of choices"),
    (Scope::Prompt, "At a prompt"),
    (Scope::Line, "Typing a search or a name"),
    (Scope::Question, "At a question"),
    (Scope::Waiting, "While a long file is being opened"),
    (Scope::Reading, "In the help and other long texts"),
    (Scope::Always, "At any time"),
];

#[derive(Clone, Copy)]
pub enum Action {
    /// Acts on the explorer, whatever has the keyboard.
    Run(fn(&mut App)),
    // The others mean what the pane or overlay that has the keyboard makes of them.
    Move(Motion),
    Edit(LineEdit),
    Accept,
    Decline,
    Complete,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Rows(isize),
    HalfPages(isize),
    First,
    Last,
}

impl Motion {
    /// Where it leads from `at`, among places up to `last` of which `page` are in view.
    pub fn from(self, at: usize, last: usize, page: usize) -> usize {
        let to = match self {
            Self::Rows(rows) => at.saturating_add_signed(rows),
            Self::HalfPages(halves) => at.saturating_add_signed(halves * (page / 2).max(1) as isize),
            Self::First => 0,
            Self::Last => last,
        };
        to.min(last)
    }
}

pub struct Binding {
    pub scope: Scope,
    /// Names as [`Key`] has them, apart.
    pub keys: &'static str,
    pub help: &'static str,
    pub action: Action,
    /// Its words in the footer, if it is there. Neighbours with the same words share them.
    hint: &'static str,
    is_hinted: fn(&App) -> bool,
}

const fn bind(scope: Scope, keys: &'static str, help: &'static str, action: Action) -> Binding {
    Binding { scope, keys, help, action, hint: "", is_hinted: |_| true }
}

const fn run(scope: Scope, keys: &'static str, help: &'static str, command: fn(&mut App)) -> Binding {
    bind(scope, keys, help, Action::Run(command))
}

impl Binding {
    const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    const fn hint_if(self, hint: &'static str, is_hinted: fn(&App) -> bool) -> Self {
        Self { hint, is_hinted, ..self }
    }

    fn shown_keys(&self) -> impl Iterator<Item = String> {
        let arrows = [("Left", "←"), ("Right", "→"), ("Down", "↓"), ("Up", "↑")];
        self.keys.split(' ').map(move |key| {
            let arrow = arrows.iter().find_map(|(name, arrow)| Some((key.strip_suffix(name)?, arrow)));
            let arrow = arrow.filter(|(held, _)| held.is_empty() || held.ends_with('-'));
            arrow.map_or_else(|| key.into(), |(held, arrow)| format!("{held}{arrow}"))
        })
    }
}

fn has_problems(app: &App) -> bool {
    app.manifest.as_ref().is_some_and(|manifest| manifest.checked.problems().len() > 0)
        || app.folder_has_problems()
}

fn has_tree(app: &App) -> bool {
    app.tree.is_some()
}

/// The footer keeps this order. Where it is short of room it drops hints from the end, but for the last two.
#[rustfmt::skip]
pub const BINDINGS: &[Binding] = {
    use Action::*;
    use Motion::*;
    use Scope::*;
    &[
    run(Panes, "Tab Shift-Tab", "Go to the other pane", App::switch_pane).hint_if("pane", |app| app.manifest.is_some()),
    run(Panes, "]", "Go to the next problem", |app| app.step_problem(true)).hint_if("problems", has_problems),
    run(Panes, "[", "Go to the previous problem", |app| app.step_problem(false)).hint_if("problems", has_problems),
    run(Editing, "f", "Apply the fix that is offered at the cursor", App::apply_fix).hint_if("fix", App::has_fix),
    run(Editing, "Ctrl-s", "Save", App::save).hint_if("save", App::has_unsaved_edits),
    run(Editing, "a", "Add the field that is selected in the tree, or an item to its list", App::add_field).hint_if("add", |app| app.focus == Pane::Tree && app.tree_object().is_some()),
    run(Editing, "i", "Type at the cursor, or from the tree in the field's value", App::start_typing).hint_if("edit", |app| app.manifest.is_some()),
    run(Editing, "n", "Add a new object from a starter: the kind that you are browsing, or one that you pick", App::add_object).hint_if("new", |app| app.tree_object().is_none()),
    run(Editing, "u", "Undo", App::undo).hint_if("undo", App::has_unsaved_edits),
    run(Editing, "U Ctrl-r", "Redo", App::redo),
    run(Editing, "e", "Edit the file in `$VISUAL` or `$EDITOR`, at the cursor's line", App::edit_outside),
    run(Editing, "S", "Save under another name", App::save_as),
    run(Editing, "R", "Reload the file", App::revert),
    run(Tree, "l Right", "Expand the field, or go into it", App::expand).hint_if("expand", |app| app.manifest.is_none() && has_tree(app)),
    run(Tree, "h Left", "Collapse the field, or go to its parent", App::collapse),
    run(Tree, "Enter Space", "Expand or collapse", App::toggle),
    run(Tree, "+", "Expand everything under the field", App::expand_all),
    run(Tree, "-", "Collapse everything", App::collapse_all),
    run(Tree, "/", "Find a field in this kind", pickers::field).hint_if("find field", has_tree),
    run(Manifest, "h Left", "Go left", |app| app.move_cursor(|manifest| manifest.beside(false))),
    run(Manifest, "l Right", "Go right", |app| app.move_cursor(|manifest| manifest.beside(true))),
    run(Manifest, "w Ctrl-Right", "Go to the next word", |app| app.move_cursor(|manifest| manifest.word(true))),
    run(Manifest, "W Ctrl-Left", "Go to the previous word", |app| app.move_cursor(|manifest| manifest.word(false))),
    run(Manifest, "0 Home", "Go to the start of the line", |app| app.move_cursor(|manifest| manifest.cursor_line().start())),
    run(Manifest, "$ End", "Go to the end of the line", |app| app.move_cursor(|manifest| manifest.cursor_line().end())),
    run(Manifest, "/", "Find text", pickers::text).hint("find"),
    run(Panes, ":", "Pick a kind, by name, short name or group", pickers::kind).hint("kind"),
    run(Panes, "o", "Open a manifest; in a folder, list its files and objects", folder::open).hint_if("open", |app| app.manifest.is_none() || app.folder.is_some()),
    run(Panes, "Ctrl-f", "Find a field in every kind, by path or by words of its description", pickers::any_field).hint("search all"),
    run(Panes, "p", "List the problems; in a folder, those of every file", folder::problems).hint_if("list", has_problems),
    run(Panes, "}", "Go to the next object of the manifest", |app| app.step_object(true)),
    run(Panes, "{", "Go to the previous object", |app| app.step_object(false)),
    run(Panes, "@", "Pick an object of the manifest", pickers::object),
    run(Panes, "d", "Read the field's details at full size", App::read_detail).hint_if("details", has_tree),
    run(Panes, "J", "Scroll the details down", |app| app.scroll_detail(Rows(2))),
    run(Panes, "K", "Scroll the details up", |app| app.scroll_detail(Rows(-2))),
    run(Panes, "v", "Pick the Kubernetes version", pickers::release).hint("version"),
    run(Panes, "V", "Go to the kind's next API version", App::next_api_version).hint_if("API version", |app| app.api_versions().len() > 1),
    run(Panes, "D", "List what changed since another Kubernetes version", pickers::changes),
    run(Panes, "y", "Copy the field's path", App::copy_path).hint_if("copy path", |app| has_tree(app) && app.focus != Pane::Manifest),
    run(Panes, "Y", "Copy the link in the field's description", App::copy_link),
    run(Panes, "z", "Give the pane the whole screen, or take it back", |app| app.is_zoomed ^= true).hint_if("unzoom", |app| app.is_zoomed),
    run(Panes, "Esc", "Back out one level", App::back_out),
    run(Panes, "? F1", "Show the keys", pickers::help).hint("help"),
    run(Panes, "q", "Quit", App::quit).hint("quit"),

    bind(Moving, "j Down", "Down", Move(Rows(1))),
    bind(Moving, "k Up", "Up", Move(Rows(-1))),
    bind(Moving, "Ctrl-d", "Down half a page", Move(HalfPages(1))),
    bind(Moving, "Ctrl-u", "Up half a page", Move(HalfPages(-1))),
    bind(Moving, "PgDn", "Down a page", Move(HalfPages(2))),
    bind(Moving, "PgUp", "Up a page", Move(HalfPages(-2))),
    bind(Moving, "g Home", "To the top", Move(First)),
    bind(Moving, "G End", "To the bottom", Move(Last)),

    run(Completing, "Down Ctrl-n", "Next offer", |app| app.step_completion(1)).hint("move"),
    run(Completing, "Up Ctrl-p", "Previous offer", |app| app.step_completion(-1)).hint("move"),
    run(Completing, "Tab", "Take the offer", App::accept_completion).hint("take"),
    run(Completing, "Enter Ctrl-j", "Take it if you chose it or began to type it, or else start a new line", App::accept_or_break_line),
    run(Completing, "Esc", "Close the offers", App::back_out_of_typing).hint("close"),

    run(Typing, "Esc", "Stop typing", App::back_out_of_typing).hint_if("done", |app| !app.is_completing()),
    run(Typing, "Ctrl-Space Ctrl-n", "Offer the fields or values that fit here", App::complete).hint_if("complete", |app| !app.is_completing()),
    run(Typing, "Enter Ctrl-j", "Start a new line, indented as YAML needs", App::break_line),
    run(Typing, "Tab", "Indent the line or the selection; after text, complete", App::tab),
    run(Typing, "Shift-Tab", "Take the line or the selection out one level", |app| app.indent(false)).hint_if("outdent", |app| !app.is_completing()),
    run(Typing, "Left", "Go left", |app| app.reach(Reach::Left, false)),
    run(Typing, "Right", "Go right", |app| app.reach(Reach::Right, false)),
    run(Typing, "Up", "Go up", |app| app.reach(Reach::Lines(Rows(-1)), false)),
    run(Typing, "Down", "Go down", |app| app.reach(Reach::Lines(Rows(1)), false)),
    run(Typing, "Ctrl-Left Alt-Left Alt-b", "Go a word left", |app| app.reach(Reach::WordLeft, false)),
    run(Typing, "Ctrl-Right Alt-Right Alt-f", "Go a word right", |app| app.reach(Reach::WordRight, false)),
    run(Typing, "Home Ctrl-a", "Go to the line's text, then to its start", |app| app.reach(Reach::Home, false)),
    run(Typing, "End Ctrl-e", "Go to the end of the line", |app| app.reach(Reach::End, false)),
    run(Typing, "PgUp", "Go up a page", |app| app.reach(Reach::Lines(HalfPages(-2)), false)),
    run(Typing, "PgDn", "Go down a page", |app| app.reach(Reach::Lines(HalfPages(2)), false)),
    run(Typing, "Ctrl-Home", "Go to the top", |app| app.reach(Reach::Top, false)),
    run(Typing, "Ctrl-End", "Go to the bottom", |app| app.reach(Reach::Bottom, false)),
    run(Typing, "Shift-Left", "Select to the left", |app| app.reach(Reach::Left, true)),
    run(Typing, "Shift-Right", "Select to the right", |app| app.reach(Reach::Right, true)),
    run(Typing, "Shift-Up", "Select upward", |app| app.reach(Reach::Lines(Rows(-1)), true)),
    run(Typing, "Shift-Down", "Select downward", |app| app.reach(Reach::Lines(Rows(1)), true)),
    run(Typing, "Ctrl-Shift-Left Alt-Shift-Left", "Select a word to the left", |app| app.reach(Reach::WordLeft, true)),
    run(Typing, "Ctrl-Shift-Right Alt-Shift-Right", "Select a word to the right", |app| app.reach(Reach::WordRight, true)),
    run(Typing, "Shift-Home", "Select to the start of the line", |app| app.reach(Reach::Home, true)),
    run(Typing, "Shift-End", "Select to the end of the line", |app| app.reach(Reach::End, true)),
    run(Typing, "Alt-a", "Select everything", App::select_all),
    run(Typing, "Backspace Ctrl-h", "Delete to the left; in the margin, go out one level", |app| app.delete(Reach::Left)),
    run(Typing, "Delete Ctrl-d", "Delete to the right", |app| app.delete(Reach::Right)),
    run(Typing, "Ctrl-w Alt-Backspace Ctrl-Backspace", "Delete a word to the left", |app| app.delete(Reach::WordLeft)),
    run(Typing, "Ctrl-Delete Alt-d", "Delete a word to the right", |app| app.delete(Reach::WordRight)),
    run(Typing, "Ctrl-u", "Delete to the start of the line's text", |app| app.delete(Reach::Home)),
    run(Typing, "Ctrl-k", "Delete to the end of the line", |app| app.delete(Reach::End)),
    run(Typing, "Ctrl-x", "Cut the selection, or the line", App::cut),
    run(Typing, "Ctrl-c", "Copy the selection; with none, quit", App::copy_or_quit),
    run(Typing, "Ctrl-v", "Paste what was cut or copied here", App::paste_clipboard),
    run(Typing, "Alt-/", "Comment the lines out, or in again", App::toggle_comment),
    run(Typing, "Ctrl-z", "Undo", App::undo).hint_if("undo", |app| !app.is_completing()),
    run(Typing, "Ctrl-y Ctrl-r", "Redo", App::redo),
    run(Typing, "Ctrl-s", "Save", App::save).hint("save"),
    run(Typing, "F1", "Show the keys", pickers::help).hint("help"),

    bind(Picker, "Down Ctrl-n", "Next choice", Move(Rows(1))).hint("move"),
    bind(Picker, "Up Ctrl-p", "Previous choice", Move(Rows(-1))).hint("move"),
    bind(Picker, "PgDn", "Down a page", Move(HalfPages(2))),
    bind(Picker, "PgUp", "Up a page", Move(HalfPages(-2))),
    bind(Picker, "Tab", "Put the choice's name in the search", Complete),
    bind(Picker, "Enter", "Choose", Accept).hint("choose"),
    bind(Picker, "Esc", "Close", Cancel).hint("close"),

    bind(Prompt, "Enter", "Accept", Accept).hint("accept"),
    bind(Prompt, "Esc", "Cancel", Cancel).hint("cancel"),

    bind(Line, "Left", "Go left", Edit(LineEdit::Left)),
    bind(Line, "Right", "Go right", Edit(LineEdit::Right)),
    bind(Line, "Home Ctrl-a", "Go to the start", Edit(LineEdit::Start)),
    bind(Line, "End Ctrl-e", "Go to the end", Edit(LineEdit::End)),
    bind(Line, "Backspace Ctrl-h", "Delete to the left", Edit(LineEdit::DeleteLeft)),
    bind(Line, "Delete", "Delete to the right", Edit(LineEdit::DeleteRight)),
    bind(Line, "Ctrl-w Alt-Backspace", "Delete a word", Edit(LineEdit::DeleteWord)),
    bind(Line, "Ctrl-u", "Delete to the start", Edit(LineEdit::DeleteToStart)),

    bind(Question, "y Y", "Yes", Accept).hint("yes"),
    bind(Question, "n N", "No", Decline).hint("no"),
    bind(Question, "Esc", "Cancel", Cancel).hint("cancel"),
    bind(Waiting, "Esc", "Cancel", Cancel).hint("cancel"),

    bind(Reading, "j", "Scroll down", Move(Rows(1))).hint("scroll"),
    bind(Reading, "k", "Scroll up", Move(Rows(-1))).hint("scroll"),
    bind(Reading, "Space", "Scroll down a page", Move(HalfPages(2))),
    bind(Reading, "Esc q Enter ? d", "Close", Cancel).hint("close"),

    run(Always, "Ctrl-c", "Quit", App::quit),
    run(Always, "Ctrl-z", "Suspend, and return with `fg`", |app| app.request(super::Effect::Suspend)),
    ]
};

/// What `key` does in the first of `scopes` that has it.
pub fn action(scopes: &[Scope], key: &Key) -> Option<Action> {
    let is_bound = |binding: &&Binding| binding.keys.split(' ').any(|name| name == key.0);
    let bound = |&scope: &Scope| BINDINGS.iter().filter(|binding| binding.scope == scope).find(is_bound);
    scopes.iter().chain(&[Scope::Always]).find_map(bound).map(|binding| binding.action)
}

/// The keys and words for the footer.
pub fn hints(app: &App) -> Vec<(String, &'static str)> {
    let scopes = app.scopes();
    let mut hints: Vec<(String, &str)> = Vec::new();
    let applies = |binding: &&Binding| {
        !binding.hint.is_empty() && scopes.contains(&binding.scope) && (binding.is_hinted)(app)
    };
    for binding in BINDINGS.iter().filter(applies) {
        let key = binding.shown_keys().next().unwrap_or_default();
        match hints.last_mut() {
            Some((keys, hint)) if *hint == binding.hint => keys.extend([" ", &key]),
            _ => hints.push((key, binding.hint)),
        }
    }
    hints
}

/// A part of the help.
pub struct Section {
    pub heading: &'static str,
    /// Keys as they are shown, and what they do.
    pub rows: Vec<(Vec<String>, &'static str)>,
}

pub fn sections() -> impl Iterator<Item = Section> {
    SECTIONS.iter().map(|&(scope, heading)| {
        let bindings = BINDINGS.iter().filter(|binding| binding.scope == scope);
        Section { heading, rows: bindings.map(|row| (row.shown_keys().collect(), row.help)).collect() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_has_two_meanings_in_one_place() {
        let mut seen = Vec::new();
        for binding in BINDINGS {
            assert!(SECTIONS.iter().any(|(scope, _)| *scope == binding.scope), "{:?}", binding.scope);
            for key in binding.keys.split(' ') {
                assert!(!seen.contains(&(binding.scope, key)), "{key} in {:?}", binding.scope);
                seen.push((binding.scope, key));
            }
        }
        let is_hidden = |key| [Scope::Tree, Scope::Manifest].iter().any(|&own| seen.contains(&(own, key)));
        assert_eq!(seen.iter().find(|&&(scope, key)| scope == Scope::Panes && is_hidden(key)), None);
    }
}
