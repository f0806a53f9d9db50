//! Every integration test, in one binary so that it is linked once.

mod between;
mod bundle;
mod catalog;
mod check;
mod completion;
mod explain;
mod fixes;
mod folder;
mod folder_view;
mod history;
mod history_views;
mod migrate;
mod parsers;
mod pod_rules;
mod reading;
mod repositories;
mod rules_page;
mod schema_properties;
mod schema_sources;
mod schema_store;
mod secrets;
mod shell;
mod starters;
mod structure;
mod support;
