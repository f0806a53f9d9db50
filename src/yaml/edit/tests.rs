use super::*;
use crate::text::apply_edits;
use crate::yaml::documents;

/// The text after a change, which must still parse, or "declined".
fn after(text: &str, change: impl Fn(Rewriter, Node) -> Option<Vec<Edit>>) -> String {
    let document = documents(text).next().unwrap();
    let Some(edits) = change(Rewriter::new(text), document.root().unwrap()) else { return "declined".into() };
    let changed = apply_edits(text, &edits).unwrap();
    assert_eq!(documents(&changed).next().unwrap().error(), None, "{changed}");
    changed
}

fn at<'d>(root: Node<'d>, path: &str) -> Node<'d> {
    path.split('.').fold(root, |node, step| match step.parse() {
        Ok(index) => node.items().nth(index).unwrap(),
        Err(_) => node.entry(step).unwrap(),
    })
}

#[test]
fn a_new_value_keeps_quotes_and_comments() {
    let set = |text| after(text, |edit, root| edit.set_value(at(root, "a"), &"it's".into()));
    assert_eq!(set("a:   x # note\n"), "a:   \"it's\" # note\n");
    assert_eq!(set("a: 'x'\n"), "a: 'it''s'\n");
    assert_eq!(set("a: # note\n  b: 1\nc: 2\n"), "a: \"it's\" # note\nc: 2\n");
    assert_eq!(set("a: |\n  text\nc: 2\n"), "a: \"it's\"\nc: 2\n");
    assert_eq!(set("{a, b: 1}"), "{a: \"it's\", b: 1}");
    assert_eq!(set("b: &x 1\na: *x\n"), "b: &x 1\na: \"it's\"\n");
    assert_eq!(set("a: &x 1\nb: *x\n"), "declined");
}

#[test]
fn a_key_is_renamed_in_its_own_quotes() {
    let rename = |text| after(text, |edit, root| edit.rename_key(at(root, "a"), "b"));
    assert_eq!(rename("a: 1"), "b: 1");
    assert_eq!(rename(r#"{"a": 1}"#), r#"{"b": 1}"#);
    assert_eq!(rename("a: 1\nb: 2"), "declined");
    assert_eq!(rename("x: &x {a: 1}\n<<: *x"), "declined");
}

#[test]
fn an_insertion_follows_the_habits_of_the_document() {
    let list = || Fragment::List(vec![Fragment::map([("c", "x".into()), ("d", Fragment::Empty)])]);
    let insert = |text| after(text, |edit, root| edit.insert(root, &["a", "b"], list()));
    assert_eq!(insert("z: 1"), "z: 1\na:\n  b:\n    - c: x\n      d:");
    assert_eq!(
        insert("z:\r\n- 1\r\na: {} # note\r\n"),
        "z:\r\n- 1\r\na: # note\r\n  b:\r\n  - c: x\r\n    d:\r\n"
    );
    assert_eq!(
        insert("a:\n    z: |+\n        text\n\n# next\nq: 1\n"),
        "a:\n    z: |+\n        text\n\n    b:\n        - c: x\n          d:\n# next\nq: 1\n"
    );
    assert_eq!(insert("a: {z: 1}\n"), "a: {z: 1, b: [{c: x, d: null}]}\n");
    assert_eq!(insert(r#"{"a":{}}"#), r#"{"a":{"b": [{"c": "x", "d": null}]}}"#);
    assert_eq!(insert("a: {b: 1}"), "declined");
    assert_eq!(insert("a: &a {z: 1}\nq: *a"), "declined");
    assert_eq!(insert("q: &a {z: 1}\na: *a"), "declined");
}

#[test]
fn spread_flow_collections_get_a_line_for_each_member() {
    let insert = |text| after(text, |edit, root| edit.insert(root, &["a", "b"], "x".into()));
    assert_eq!(insert("{\n\t\"z\": 1\n}"), "{\n\t\"z\": 1,\n\t\"a\": {\n\t\t\"b\": \"x\"\n\t}\n}");
    assert_eq!(insert("a: {\n  z: 1 # note\n}"), "a: {\n  z: 1, # note\n  b: x\n}");
}

#[test]
fn an_insertion_goes_past_a_merge_line() {
    let text = "x: &x {p: 1}\nz:\n  q: 1\n  <<: *x\n";
    assert_eq!(after(text, |edit, root| edit.insert(root, &["a"], "b".into())), format!("{text}a: b\n"));
}

#[test]
fn an_entry_goes_above_the_comments_of_its_sibling() {
    let insert = |text, path| after(text, |edit, root| edit.insert_before(at(root, path), "k", "v".into()));
    assert_eq!(insert("a: 1\n# on b\nb: 2\n", "b"), "a: 1\nk: v\n# on b\nb: 2\n");
    assert_eq!(insert("# licence\na: 1\n", "a"), "# licence\nk: v\na: 1\n");
    assert_eq!(insert("- a: 1\n", "0.a"), "- k: v\n  a: 1\n");
    assert_eq!(insert("{a: 1}", "a"), "{k: v, a: 1}");
}

#[test]
fn items_are_appended_in_line_with_the_others() {
    let items = Fragment::List(vec!["x".into()]);
    let append = |text| after(text, |edit, root| edit.append(at(root, "a"), &items));
    assert_eq!(append("a:\n-  b: 1\n   c: 2\nd: 3"), "a:\n-  b: 1\n   c: 2\n- x\nd: 3");
    assert_eq!(append("a: [b]"), "a: [b, x]");
    assert_eq!(append("a: b"), "declined");
}

#[test]
fn a_removal_takes_the_entry_and_its_own_comments() {
    let remove = |text, path| after(text, |edit, root| edit.remove(at(root, path)));
    assert_eq!(remove("a: 1\n# on b\nb:\n  c: 2\n# on d\nd: 3\n", "b"), "a: 1\n# on d\nd: 3\n");
    assert_eq!(remove("- a: 1\n  b: 2\n", "0.a"), "- b: 2\n");
    assert_eq!(remove("a:\n  b: 1\nc: 2\n", "a.b"), "a: {}\nc: 2\n");
    assert_eq!(remove("{a: 1, b: 2}", "a"), "{b: 2}");
    assert_eq!(remove("{\n  \"a\": 1,\n  \"b\": 2\n}", "b"), "{\n  \"a\": 1\n}");
    assert_eq!(remove("a: [&x 1]\nb: *x\n", "a"), "declined");
}

#[test]
fn a_move_carries_comments_and_block_text() {
    let shift = |text, from, to: &[&str]| after(text, |edit, root| edit.move_entry(at(root, from), root, to));
    assert_eq!(
        shift("a:\n  z: 1\n# on b\nb: | # note\n  x\n\n  w\n", "b", &["a", "b"]),
        "a:\n  z: 1\n  # on b\n  b: | # note\n    x\n\n    w\n"
    );
    assert_eq!(shift("a:\n  b: 1\n  z: 2\nq: 3\n", "a.b", &["c"]), "a:\n  z: 2\nc: 1\nq: 3\n");
    assert_eq!(shift("a:\n  b: 1\n", "a.b", &["b"]), "a: {}\nb: 1\n");
    assert_eq!(shift("b: 1\nq: 2\n", "b", &["a", "c"]), "a:\n  c: 1\nq: 2\n");
    assert_eq!(shift("b: 1\n", "b", &["b", "c"]), "b:\n  c: 1\n");
    assert_eq!(shift(r#"{"a": {"z": 1}, "b": [2]}"#, "b", &["a", "b"]), r#"{"a": {"z": 1, "b": [2]}}"#);
    assert_eq!(shift("a: {z: 1}\nb: 2 # note\n", "b", &["a", "b"]), "declined");
    assert_eq!(shift("a: {b: 1}\nb: 2\n", "b", &["a", "b"]), "declined");
}

#[test]
fn dashes_come_and_go() {
    let dash = |text| after(text, |edit, root| edit.add_dash(at(root, "a")));
    assert_eq!(dash("a:\n  b: 1\n  c: 2\n  b: 3\nd: 4"), "a:\n  - b: 1\n    c: 2\n  - b: 3\nd: 4");
    assert_eq!(dash("z:\n- 1\na:\n  b: 1\n  c: 2\n"), "z:\n- 1\na:\n- b: 1\n  c: 2\n");
    assert_eq!(dash("a: 'x' # note\n"), "a: # note\n  - 'x'\n");
    assert_eq!(dash("a: {b: 1}"), "a: [{b: 1}]");
    let undash = |text| after(text, |edit, root| edit.remove_dashes(at(root, "a")));
    assert_eq!(undash("a:\n- b: 1\n- c: 2\n"), "a:\n  b: 1\n  c: 2\n");
    assert_eq!(undash("a:\n- b: 1\n- b: 2\n"), "declined");
}
