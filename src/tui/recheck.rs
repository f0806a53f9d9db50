//! Checks the whole manifest again behind the screen: against other kinds, or after edits to a long document.

use super::follow::Marks;
use super::{App, Effect, Pane};
use crate::analysis::Checked;
use crate::schema::Catalog;

type Then = Box<dyn FnOnce(&mut App)>;

/// One check runs at a time. A change meanwhile makes it useless, and another then follows it.
#[derive(Default)]
pub(super) struct Recheck {
    is_running: bool,
    /// Whether the running check is of the manifest and the kinds as they are now.
    is_current: bool,
    /// Whether the manifest has yet to be checked against the present kinds, or under its present terms.
    is_due: bool,
    /// The revision of the text that the running check began with.
    revision: u64,
    /// Counts the changes of the kinds.
    pub catalogs: u64,
    /// What the last key has left to do. The next key drops it.
    pub then: Vec<Then>,
}

impl Recheck {
    pub fn ask(&mut self) {
        (self.is_due, self.is_current) = (true, false);
    }

    /// What was asked for the last manifest is not for the next.
    pub fn forget(&mut self) {
        (self.is_due, self.is_current, self.then) = (false, false, Vec::new());
    }
}

impl App {
    /// Browses and checks against other kinds, staying on the same field.
    pub fn set_catalog(&mut self, catalog: Catalog) {
        self.base_catalog = catalog;
        self.recheck.catalogs += 1;
        if self.manifest.is_some() { self.recheck.ask() } else { self.follow_catalog() }
    }

    /// Runs `then` as soon as the trees and the findings are those of the text.
    pub(super) fn once_checked(&mut self, then: impl FnOnce(&mut App) + 'static) {
        if self.is_behind() { self.recheck.then.push(Box::new(then)) } else { then(self) }
    }

    fn is_behind(&self) -> bool {
        self.manifest.as_ref().is_some_and(|manifest| manifest.checked.is_behind())
    }

    pub(super) fn is_checking(&self) -> bool {
        self.recheck.is_due || self.is_behind()
    }

    pub(super) fn settle_recheck(&mut self) {
        if self.recheck.is_running || !self.is_checking() {
            return;
        }
        self.renew_neighbours();
        let Some(checked) = self.manifest.as_ref().map(|manifest| &manifest.checked) else { return };
        let check = checked.afresh(self.base_catalog.clone());
        (self.recheck.is_running, self.recheck.is_current, self.recheck.revision) =
            (true, true, checked.revision());
        self.request(Effect::background(move |post| {
            let checked = check();
            post.send(|app| app.take_check(checked));
        }));
    }

    fn take_check(&mut self, mut checked: Checked) {
        let recheck = &mut self.recheck;
        recheck.is_running = false;
        if let Some(manifest) = &mut self.manifest
            && recheck.is_current
            && recheck.revision == manifest.checked.revision()
        {
            checked = manifest.catch_up(checked);
            self.marks = Marks::default();
            if std::mem::take(&mut recheck.is_due) {
                self.follow_catalog();
            } else if self.focus == Pane::Manifest {
                self.follow_typing();
            }
            std::mem::take(&mut self.recheck.then).into_iter().for_each(|then| self.once_checked(then));
        }
        self.request(Effect::discard(checked));
    }
}
