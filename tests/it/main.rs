//! Every integration test, in one binary so that it is linked once.

mod bundle;
mod catalog;
mod completion;
mod explain;
mod fixes;
mod history;
mod migrate;
mod reading;
mod starters;
mod structure;
mod support;
