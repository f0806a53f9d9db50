//! Each feature on an input and on one ten times its size.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::inputs;
use crate::measure::Call;

type Generate = fn(usize) -> String;

/// What is timed, the command, its input and the smaller size.
const WORK: &[(&str, &str, Generate, usize)] = &[
    ("Deployments", "check", inputs::deployments, 5_000),
    ("Deployments in one `kind: List`", "check", inputs::list, 5_000),
    ("resources with 9 CEL rules each", "check", inputs::cel_resources, 2_000),
    ("keys in one mapping", "check", inputs::wide_mapping, 100_000),
    ("faulty objects on one line", "check", inputs::one_line, 10_000),
    ("Deployments with 5 mistakes each", "check", inputs::mistakes, 2_000),
    ("Deployments with 5 mistakes each", "check -o json", inputs::mistakes, 2_000),
    ("Deployments with 5 mistakes each", "check -o sarif", inputs::mistakes, 2_000),
    ("Deployments with 5 mistakes each", "check -o junit", inputs::mistakes, 2_000),
    ("Deployments with 5 mistakes each", "check -o github", inputs::mistakes, 2_000),
    ("Deployments with 5 mistakes each", "check --fix", inputs::mistakes, 2_000),
    ("old Deployments", "migrate", inputs::old_deployments, 2_000),
];

const WITHOUT_INPUT: &[&str] = &["kinds", "example deploy", "diff 1.33 1.34", "diff 1.17 1.37"];

pub fn run(scratch: &Path) -> Result<()> {
    println!("| Command | Input | Cost | At ten times the input | Growth in time |\n|---|---|---|---|---|");
    let path = scratch.join("scaled.yaml");
    for &(what, words, generate, count) in WORK {
        let cost = |count| {
            let text = generate(count);
            // `--fix` rewrites its input.
            Call::kubescry(words).with(&path).cost(|| Ok(fs::write(&path, &text)?))
        };
        let (small, large) = (cost(count)?, cost(count * 10)?);
        println!(
            "| `{words}` | {count} {what} | {small} | {large} | {:.1}× |",
            large.time.div_duration_f64(small.time)
        );
    }
    for words in WITHOUT_INPUT {
        println!("| `{words}` | | {} | | |", Call::kubescry(words).cost(|| Ok(()))?);
    }
    Ok(())
}
