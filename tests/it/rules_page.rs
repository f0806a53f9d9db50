use kubescry::validate::Rule;

const COMMAND: &str = "UPDATE_DOCS=1 cargo test --test it rules_page";

#[test]
fn the_page_lists_the_registry() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    let page = std::fs::read_to_string(path).unwrap();
    let (opening, closing) = (format!("{COMMAND} -->\n"), "<!-- End of the generated part. -->");
    let (head, rest) = page.split_once(&opening).unwrap();
    let (_, tail) = rest.split_once(closing).unwrap();

    let mut rules = Rule::ALL.to_vec();
    rules.sort_by_key(|rule| rule.name());
    let rows: String =
        rules.iter().map(|rule| format!("| `{}` | {} |\n", rule.name(), rule.summary())).collect();
    let current = format!("{head}{opening}\n| Rule | Meaning |\n|---|---|\n{rows}\n{closing}{tail}");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, current).unwrap();
    } else {
        assert!(page == current, "docs/rules.md is out of date; run: {COMMAND}");
    }
}
