//! The rules that the server applies to built-in types once it has decoded them.
//!
//! Each file named for an API type or group exports `RULES`, written in the [`vocabulary`]. A rule is
//! attached to a type, so it holds wherever that type appears, and the explorer shows the same data.

mod demands;
mod engine;
mod seen;
mod teaching;
pub mod vocabulary;

mod container_port;
pub mod metadata;
pub mod resource_names;
mod selectors;

pub(super) use engine::TypedValues;
pub use teaching::{Lesson, lesson};

const ALL: &[&[vocabulary::TypeRules]] = &[
    // One line for each file, by name.
    container_port::RULES,
    selectors::RULES,
];
