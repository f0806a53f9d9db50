//! The rules that the server applies to built-in types once it has decoded them.
//!
//! Each file named for an API type or group exports `RULES`, written in the [`vocabulary`]. A rule is
//! attached to a type, so it holds wherever that type appears, and the explorer shows the same data.

mod demands;
mod engine;
mod seen;
mod teaching;
pub mod vocabulary;

mod authentication;
mod autoscaling;
mod cluster;
mod config_data;
mod container_port;
mod devices;
mod endpoints;
mod event;
mod flow_control;
mod ingress;
pub mod metadata;
mod network;
mod persistent_volume;
mod quota;
mod rbac;
pub mod resource_names;
mod selectors;
mod service;
mod shared;
mod storage;

pub(super) use engine::TypedValues;
pub use teaching::{Lesson, lesson};

const ALL: &[&[vocabulary::TypeRules]] = &[
    // One line for each file, by name.
    authentication::RULES,
    autoscaling::RULES,
    cluster::RULES,
    config_data::RULES,
    container_port::RULES,
    devices::RULES,
    endpoints::RULES,
    event::RULES,
    flow_control::RULES,
    ingress::RULES,
    network::RULES,
    persistent_volume::RULES,
    quota::RULES,
    rbac::RULES,
    selectors::RULES,
    service::RULES,
    storage::RULES,
];
