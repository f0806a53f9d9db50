//! Replays cases on which a real API server was asked, so that agreement holds without one.

#[path = "../differential/case.rs"]
mod case;

use case::{Recording, home, read_seeds};

fn replay(version: &str) {
    let stale = "the seeds changed: run `cargo test --test differential -- --record` for each version";
    let recording = Recording::read(&home().join(format!("recorded/{version}.json"))).unwrap();
    let seeds = read_seeds(&[home().join("seeds")]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let found = recording.check(&seeds, &[], folder.path()).expect(stale);

    let judged = recording.cases.iter().zip(&found);
    let disagreements: Vec<String> = judged
        .filter_map(|((case, verdict), ours)| Some(format!("{:?} in {case:?}", verdict.disagreement(ours)?)))
        .collect();
    assert!(recording.cases.len() > 500);
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
}

#[test]
fn agrees_with_1_34() {
    replay("1.34");
}

#[test]
fn agrees_with_1_30() {
    replay("1.30");
}

#[test]
fn agrees_with_1_25() {
    replay("1.25");
}
