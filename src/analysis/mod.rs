//! What front ends ask. Nothing here does I/O.

mod checked;
mod complete;
mod describe;
mod diagnose;
mod diff;
pub mod example;
mod excuses;
mod fix;
mod fuzzy;
mod indent;
mod kinds;
mod locate;
mod migration;
mod role;
mod search;
mod secrets;
mod silencing;
mod target;

pub use checked::Checked;
pub use complete::{Completion, complete, word_at};
pub use describe::{AllowedValue, Description, describe, is_required};
pub use diagnose::{Checker, Outcome, Policy, diagnose};
pub use diff::{Change, Diff, FieldChange, KindChange, TypeChanges, diff};
pub use fix::{Applied, apply_safe_fixes};
pub use fuzzy::Matcher;
pub use indent::{break_line, outer_column, place_dash};
pub use kinds::{api_versions, browsable_kinds};
pub use locate::{Placement, content_start, field_path, node_at, place_of};
pub use migration::{Migrated, Report, migrate_text};
pub use role::{Listing, Role, Skip, kustomization_entries, skip_by_name};
pub use search::{FieldIndex, Hit};
pub use secrets::{Withheld, masked, mentions_secret};
pub use silencing::unknown_rule;
pub use target::{Target, TargetError};
