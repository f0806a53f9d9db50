//! What the API server would say about a document.

pub mod cel;
mod context;
pub mod cron;
pub mod custom;
mod diagnostic;
mod document;
mod fixes;
pub mod formats;
pub mod go_regex;
pub mod go_time;
pub mod go_url;
mod identity;
pub mod ip;
mod lifecycle;
pub mod quantity;
mod regex_budget;
mod registry;
pub mod rules;
mod scalars;
mod string_formats;
mod syntax_fixes;
mod unknown_field;
mod walk;
mod wrong_type;

pub use context::{Context, Place, key_of, shown};
pub use diagnostic::{Diagnostic, Findings, Fix, Related, Severity};
pub use document::check_document;
pub use identity::kind_for;
pub use registry::Rule;
