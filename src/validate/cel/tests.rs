use serde_json::{Value as Json, json};

use super::*;

fn value(json: &Json) -> Value<'_> {
    match json {
        Json::Null => Value::null(),
        Json::Bool(value) => Value::bool(*value),
        Json::Number(number) => {
            number.as_i64().map_or_else(|| Value::double(number.as_f64().unwrap()), Value::int)
        }
        Json::String(text) => Value::string(text, ""),
        Json::Array(items) => Value::list(Identity::Position, || items.iter().map(value).collect()),
        Json::Object(fields) => {
            Value::map(true, || fields.iter().map(|(name, field)| (&**name, value(field))).collect())
        }
    }
}

fn run(rule: &str, this: Value) -> Result<bool, Failure> {
    Subject::new(this).satisfies(&Program::compile(rule).unwrap(), &mut Budget::default())
}

fn type_check(rule: &str, release: u16) -> Result<u64, String> {
    let name = Declared::scalar(Type::STRING, 2, 40);
    let fields = vec![
        ("name".into(), name.clone()),
        ("tags".into(), Declared::list(name, Some(5))),
        ("port".into(), Declared::scalar(Type::Dyn, 1, 100)),
    ];
    let scope = Scope { this: &Declared::object(fields, |_| false), optional_old_self: false, release };
    check(rule, &Type::BOOL, &scope).map(|checked| checked.unwrap().cost)
}

/// The differential test installs this CRD, so the server agrees with each of its rules.
#[test]
fn the_libraries_give_the_servers_answers() {
    let crd: Json =
        serde_yaml::from_str(include_str!("../../../tests/differential/custom/crds/library.yaml")).unwrap();
    let rules = crd.pointer("/spec/versions/0/schema/openAPIV3Schema/x-kubernetes-validations").unwrap();
    for rule in rules.as_array().unwrap().iter().map(|rule| rule["rule"].as_str().unwrap()) {
        assert_eq!(run(rule, Value::null()), Ok(true), "{rule}");
        assert_eq!(type_check(rule, 34).err(), None, "{rule}");
    }
}

#[test]
fn newer_list_functions_run() {
    for rule in [
        "[2, 1, 2].distinct().sort() == [1, 2]",
        "[[1], [2]].flatten().sortBy(n, -n)[0] == 2",
        "[1].includes(1)",
    ] {
        assert_eq!(run(rule, Value::null()), Ok(true), "{rule}");
        assert_eq!(type_check(rule, 38).err(), None, "{rule}");
    }
}

#[test]
fn fields_are_read_by_their_escaped_names() {
    let this = json!({"namespace": 1, "x-y": 2, "a.b/c": 3, "a__b": 4, "list": [{"k": "v"}]});
    let rule = "self.namespace == self.__namespace__ && self.x__dash__y == 2 && self.a__dot__b__slash__c == 3 \
                && self.a__underscores__b == 4 && [{'k': 'v'}] == self.list && self.?x__dash__y.orValue(self.unset) == 2";
    assert_eq!(run(rule, value(&this)), Ok(true));
}

#[test]
fn a_set_ignores_order_and_adds_as_a_union() {
    let set = || Value::list(Identity::Whole, || vec![Value::int(1), Value::int(2)]);
    assert_eq!(run("self == [2, 1] && self != [1, 3] && self + [2, 3] == [1, 2, 3]", set()), Ok(true));
}

#[test]
fn failures_are_told_from_what_we_cannot_run() {
    let this = json!({"port": "http"});
    assert_eq!(run("self.unset > 0", value(&this)), Err(Failure::Missing("unset".into())));
    assert_eq!(
        run("self.port > 0", value(&this)),
        Err(Failure::Error("`>` cannot be applied to string and int".into()))
    );
    assert!(matches!(run("duration('1d') > duration('1h')", value(&this)), Err(Failure::Error(_))));
    assert!(matches!(run("self.port.isFancy() || self.unset", value(&this)), Err(Failure::Unchecked(_))));
}

#[test]
fn work_is_bounded() {
    let doubling = format!("['ab']{}.size() == 1", ".map(s, s + s)".repeat(50));
    let nesting = format!("[[1]]{}.size() == 1", ".map(l, [l, l])".repeat(50));
    for rule in [
        "lists.range(2000).all(a, lists.range(2000).all(b, a >= 0))",
        "lists.range(100000).distinct().size() > 0",
        "[lists.range(20000)].all(l, l.all(a, !(-1 in l)))",
        &doubling,
        &nesting,
    ] {
        assert_eq!(
            run(rule, Value::null()),
            Err(Failure::Unchecked("it takes too much work".into())),
            "{rule}"
        );
    }
}

#[test]
fn large_sets_are_not_compared_item_by_item() {
    let set = || Value::list(Identity::Whole, || (0..10_000).map(Value::int).collect());
    assert_eq!(run("self == self", set()), Ok(true));
    for rule in ["self != self.reverse()", "(self + self).size() > 0"] {
        assert_eq!(run(rule, set()), Err(Failure::Unchecked("it takes too much work".into())), "{rule}");
    }
}

#[test]
fn no_depth_overflows_a_worker_threads_stack() {
    let shapes: [fn(usize) -> String; 6] = [
        |n| format!("{}true{}", "(".repeat(n), ")".repeat(n)),
        |n| format!("{}1 > 0", "1 + ".repeat(n)),
        |n| format!("{}true", "false && true ? false : ".repeat(n)),
        |n| format!("self{} == 1", ".a".repeat(n)),
        |n| format!("[1]{}.all(i, v, true)", ".map(x, x)".repeat(n)),
        |n| format!("{}true{}", "[1].all(i, v, ".repeat(n), ")".repeat(n)),
    ];
    let try_all = move || {
        for shape in shapes {
            assert_eq!(Program::compile(&shape(3000)).err(), Some(ParseError::TooDeep));
            let deepest = (1..200).rev().map(shape).find(|rule| Program::compile(rule).is_ok()).unwrap();
            let _ = (run(&deepest, Value::null()), type_check(&deepest, 34));
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(try_all).unwrap().join().unwrap();
}

#[test]
fn the_type_check_explains_itself() {
    for (rule, message) in [
        ("self.nmae == ''", "the schema has no field `nmae` with a type there; did you mean `name`?"),
        ("name == ''", "`name` is not defined; write `self.name`"),
        ("self.name > 1", "`>` cannot be applied to string and int"),
        ("self.port", "it gives dyn, and must give bool"),
        ("self.tags.sort() == []", "`sort` needs Kubernetes 1.35"),
        ("self.name in ['a', 1]", "a list or map mixes string and int"),
        ("self.name.matches('(')", "`(` is not a regular expression: a `(` is never closed"),
    ] {
        assert_eq!(type_check(rule, 34), Err(message.into()), "{rule}");
    }
    assert!(matches!(Program::compile("self.a &&"), Err(ParseError::Syntax(_))));
}

#[test]
fn cost_grows_with_the_sizes_that_the_schema_allows() {
    assert_eq!(type_check("self.name.matches('^[a-z]+$')", 34), Ok(2 + 5 * 2));
    assert_eq!(type_check("self.tags.all(tag, tag.size() > 0)", 34), Ok(2 + 5 * 6 + 1));
}
