//! The functions that the server knows, with their types.

use std::sync::LazyLock;

use ::cel::common::ast::{CallExpr, Expr};
use rustc_hash::FxHashMap;

use super::types::Type;

/// Each row is `names: parameters -> result`, perhaps with `for` and the types that `T` stands for.
/// A name that starts with a dot is a method of its first parameter. A row with only a number gives
/// the first minor release that takes the functions below it in a new CRD.
const TABLE: &str = "
    _&&_ _||_: bool bool -> bool
    !_ @not_strictly_false: bool -> bool
    _?_:_: bool A A -> A
    _==_ _!=_: A A -> bool
    _<_ _<=_ _>_ _>=_: T T -> bool for bool int uint double string bytes duration timestamp
    _<_ _<=_ _>_ _>=_: int T -> bool for uint double
    _<_ _<=_ _>_ _>=_: uint T -> bool for int double
    _<_ _<=_ _>_ _>=_: double T -> bool for int uint
    _+_: T T -> T for int uint double string bytes duration list<A>
    _+_: duration timestamp -> timestamp
    _+_ _-_: timestamp duration -> timestamp
    _-_: T T -> T for int uint double duration
    _-_: timestamp timestamp -> duration
    _*_ _/_: T T -> T for int uint double
    _%_: T T -> T for int uint
    -_: T -> T for int double
    _[_]: list<A> int -> A
    _[_]: map<A,B> A -> B
    @in: A T -> bool for list<A> map<A,B>
    size .size: T -> int for string bytes list<A> map<A,B>
    type: A -> type
    dyn: A -> dyn
    bool: T -> bool for bool string
    bytes: T -> bytes for bytes string
    double: T -> double for double int uint string
    int: T -> int for int uint double string duration timestamp
    uint: T -> uint for int uint double string
    string: T -> string for string bool int uint double bytes duration timestamp net.IP net.CIDR
    duration: T -> duration for duration string int
    timestamp: T -> timestamp for timestamp string int
    matches .matches .contains .startsWith .endsWith: string string -> bool
    .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek: timestamp -> int
    .getFullYear .getMonth .getDayOfYear .getDayOfMonth .getDate .getDayOfWeek: timestamp string -> int
    .getHours .getMinutes .getSeconds .getMilliseconds: T -> int for timestamp duration
    .getHours .getMinutes .getSeconds .getMilliseconds: timestamp string -> int
    .charAt .substring: string int -> string
    .substring: string int int -> string
    .indexOf .lastIndexOf: string string -> int
    .indexOf .lastIndexOf: string string int -> int
    .indexOf .lastIndexOf: list<A> A -> int
    .lowerAscii .upperAscii .trim: string -> string
    .replace: string string string -> string
    .replace: string string string int -> string
    .split .findAll: string string -> list<string>
    .split .findAll: string string int -> list<string>
    .find: string string -> string
    .join: list<string> -> string
    .join: list<string> string -> string
    .isSorted: list<T> -> bool for bool int uint double string bytes duration timestamp
    .min .max: list<T> -> T for bool int uint double string bytes duration timestamp
    .sum: list<T> -> T for int uint double duration
    url: string -> kubernetes.URL
    isURL: string -> bool
    .getScheme .getHost .getHostname .getPort .getEscapedPath: kubernetes.URL -> string
    .getQuery: kubernetes.URL -> map<string,list<string>>
    .path: authorization.Authorizer string -> authorization.PathCheck
    .group: authorization.Authorizer string -> authorization.GroupCheck
    .serviceAccount: authorization.Authorizer string string -> authorization.Authorizer
    .resource: authorization.GroupCheck string -> authorization.ResourceCheck
    .subresource .namespace .name: T string -> T for authorization.ResourceCheck
    .fieldSelector .labelSelector: T string -> T for authorization.ResourceCheck
    .check: T string -> authorization.Decision for authorization.PathCheck authorization.ResourceCheck
    .allowed .errored: authorization.Decision -> bool
    .reason .error: authorization.Decision -> string
    29
    _?._: A string -> dyn
    _[?_]: T int -> optional<A> for list<A> optional<list<A>>
    _[?_]: T A -> optional<B> for map<A,B> optional<map<A,B>>
    _[_]: optional<list<A>> int -> optional<A>
    _[_]: optional<map<A,B>> A -> optional<B>
    optional.of optional.ofNonZeroValue: A -> optional<A>
    optional.none: -> optional<A>
    .value: optional<A> -> A
    .hasValue: optional<A> -> bool
    .or: optional<A> optional<A> -> optional<A>
    .orValue: optional<A> A -> A
    quantity: string -> kubernetes.Quantity
    isQuantity: string -> bool
    sign .asInteger: kubernetes.Quantity -> int
    .isInteger: kubernetes.Quantity -> bool
    .asApproximateFloat: kubernetes.Quantity -> double
    .add .sub: kubernetes.Quantity T -> kubernetes.Quantity for kubernetes.Quantity int
    .isLessThan .isGreaterThan: T T -> bool for kubernetes.Quantity kubernetes.Semver
    .compareTo: T T -> int for kubernetes.Quantity kubernetes.Semver
    30
    .format: string list<dyn> -> string
    strings.quote: string -> string
    sets.contains sets.equivalent sets.intersects: list<A> list<A> -> bool
    31
    ip: string -> net.IP
    cidr: string -> net.CIDR
    isIP isCIDR ip.isCanonical: string -> bool
    .family: net.IP -> int
    .isUnspecified .isLoopback .isLinkLocalMulticast .isLinkLocalUnicast .isGlobalUnicast: net.IP -> bool
    .containsIP: net.CIDR T -> bool for net.IP string
    .containsCIDR: net.CIDR T -> bool for net.CIDR string
    .ip: net.CIDR -> net.IP
    .masked: net.CIDR -> net.CIDR
    .prefixLength: net.CIDR -> int
    32
    format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName: -> kubernetes.NamedFormat
    format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix: -> kubernetes.NamedFormat
    format.labelValue format.uri format.uuid format.byte format.date format.datetime: -> kubernetes.NamedFormat
    format.named: string -> optional<kubernetes.NamedFormat>
    .validate: kubernetes.NamedFormat string -> optional<list<string>>
    33
    .first .last: list<A> -> optional<A>
    optional.unwrap .unwrapOpt: list<optional<A>> -> list<A>
    cel.@mapInsert: map<A,B> A B -> map<A,B>
    cel.@mapInsert: map<A,B> map<A,B> -> map<A,B>
    34
    semver: string -> kubernetes.Semver
    semver: string bool -> kubernetes.Semver
    isSemver: string -> bool
    isSemver: string bool -> bool
    .major .minor .patch: kubernetes.Semver -> int
    35
    .slice: list<A> int int -> list<A>
    .flatten: list<list<A>> -> list<A>
    .flatten: list<dyn> int -> list<dyn>
    .distinct .reverse: list<A> -> list<A>
    .sort: list<T> -> list<T> for bool int uint double string bytes duration timestamp
    .@sortByAssociatedKeys: list<A> list<B> -> list<A>
    lists.range: int -> list<int>
    38
    .includes: dyn dyn -> bool
";

pub(super) struct Signature {
    pub parameters: Vec<Type>,
    pub result: Type,
    pub since: u16,
}

pub(super) static FUNCTIONS: LazyLock<FxHashMap<&str, Vec<Signature>>> = LazyLock::new(|| {
    let mut functions = FxHashMap::<_, Vec<_>>::default();
    let mut since = 0;
    for row in TABLE.lines().map(str::trim) {
        let Some((names, types)) = row.split_once(": ") else {
            since = row.parse().unwrap_or(since);
            continue;
        };
        let (types, choices) = types.split_once(" for ").unwrap_or((types, "dyn"));
        for (name, choice) in
            names.split(' ').flat_map(|name| choices.split(' ').map(move |choice| (name, choice)))
        {
            let mut parameters: Vec<_> =
                types.split(' ').filter(|&word| word != "->").map(|ty| read(ty, choice)).collect();
            let result = parameters.pop().unwrap_or(Type::Dyn);
            functions.entry(name).or_default().push(Signature { parameters, result, since });
        }
    }
    functions
});

fn read(text: &'static str, choice: &'static str) -> Type {
    let (name, inner) = text.strip_suffix('>').and_then(|text| text.split_once('<')).unwrap_or((text, ""));
    match name {
        "T" => read(choice, ""),
        "A" => Type::Parameter(0),
        "B" => Type::Parameter(1),
        "dyn" => Type::Dyn,
        "duration" => Type::DURATION,
        "timestamp" => Type::TIMESTAMP,
        "list" => Type::List(read(inner, choice).into()),
        "optional" => Type::Optional(read(inner, choice).into()),
        _ if let Some((key, value)) = inner.split_once(',') => {
            Type::Map((read(key, choice), read(value, choice)).into())
        }
        _ => Type::Named(name),
    }
}

/// The table's name for what is called, and its signatures. `sets.contains(a, b)` parses as a method
/// of `sets`, so the name tells whether the call's target is an argument.
pub(super) fn resolve(call: &CallExpr) -> Option<(&'static str, &'static [Signature])> {
    let find =
        |name: &str| FUNCTIONS.get_key_value(name).map(|(name, signatures)| (*name, signatures.as_slice()));
    let name = &call.func_name;
    match call.target.as_deref().map(|target| &target.expr) {
        None => find(name),
        Some(Expr::Ident(space)) if let Some(found) = find(&format!("{space}.{name}")) => Some(found),
        Some(_) => find(&format!(".{name}")),
    }
}

/// Whether the server might have a function of this name for values of these run-time types.
pub(super) fn may_take(name: &str, arguments: &[String]) -> bool {
    let fits = |(parameter, argument): (&Type, &String)| match parameter {
        Type::Named(name) => name == argument,
        Type::Optional(_) => argument == "optional_type",
        Type::List(_) => argument == "list",
        Type::Map(_) => argument == "map",
        _ => true,
    };
    let name = name.trim_start_matches('@');
    let is_named = |known: &str| known.rsplit(['.', '@']).next() == name.rsplit('.').next();
    let mut signatures =
        FUNCTIONS.iter().filter(|(known, _)| is_named(known)).flat_map(|(_, all)| all).peekable();
    signatures.peek().is_none()
        || signatures.any(|one| {
            one.parameters.len() == arguments.len() && one.parameters.iter().zip(arguments).all(fits)
        })
}

/// A function or operator as a rule spells it.
pub(super) fn spelling(name: &str) -> String {
    let name = name.trim_start_matches(['.', '@']);
    if name.contains(char::is_alphabetic) { name.to_owned() } else { name.replace('_', "") }
}
