//! The words that rules are written in. A rule file starts with `use super::vocabulary::*`.

pub use Demand::*;

pub use super::demands::unsupported_value;
pub use crate::text::words::{all_of, any_of, quoted};
pub use crate::validate::formats::*;
pub use crate::validate::quantity::Quantity;
pub use crate::validate::scalars::decode_base64;
pub use crate::validate::{Context, Rule, key_of, shown};
pub use crate::yaml::{Node, Value};

pub const PORT_NUMBER: Demand = Between(1, 65535);
pub const NOT_NEGATIVE: Demand = AtLeast(0);
pub const PROTOCOL: Demand = OneOf(&["TCP", "UDP", "SCTP"]);

/// What the server demands of one or more API types.
pub struct TypeRules {
    /// `group.Type` for every version, or `group.version.Type` for one, as in the definition's name:
    /// `core.Container`, `meta.LabelSelector`, `autoscaling.v1.HorizontalPodAutoscalerSpec`.
    pub(super) types: &'static [&'static str],
    pub(super) clauses: &'static [Clause],
}

/// A type may have rules in several files. Its clauses run in order, after those of the values inside it.
pub const fn rules(types: &'static [&'static str], clauses: &'static [Clause]) -> TypeRules {
    TypeRules { types, clauses }
}

/// One thing that must hold. All but `Required` pass over a value that is unset.
#[derive(Clone, Copy)]
pub enum Demand {
    /// Set, and not an empty list. A `field` must also not be `""`, 0 or `false`.
    Required,
    /// Unset. The text completes "`name` cannot be set …", and may be empty.
    Forbidden(&'static str),
    /// Shown to the user, not checked.
    DefaultsTo(&'static str),
    /// The server drops it or never looks at it, so no rules apply inside. The text is shown to the user.
    Unchecked(&'static str),
    /// The server warns when it is set. The text says what to do instead.
    Deprecated(&'static str),
    /// Applies to strings only, so it can stand beside a range on an int-or-string.
    Is(Format),
    OneOf(&'static [&'static str]),
    /// Ranges apply to integers only.
    Between(i64, i64),
    AtLeast(i64),
    /// In bytes.
    MaxLength(usize),
    /// Of a list or a map.
    MaxItems(usize),
    /// Of each item of a list, or each value of a map. A null there counts as `""`.
    Each(&'static [Demand]),
    /// Of each key of a map.
    Keys(Format),
    /// No two scalar items are equal.
    Unique,
    /// No two items agree in all these fields. Items that set none of them are passed over.
    UniqueBy(&'static [&'static str]),
    /// Of an object's fields. Here `""` and `[]` count as unset, and 0 and `{}` as set.
    ExactlyOneOf(&'static [&'static str]),
    AtMostOneOf(&'static [&'static str]),
    AtLeastOneOf(&'static [&'static str]),
    /// Anything else. The text teaches the rule, or is empty. The function is not called when the value
    /// or a direct child failed to decode; it asks [`Context::is_sound`] before relying on what lies deeper.
    Check(&'static str, fn(&mut Context, Node)),
}

/// Demands on one value of a type, and when they apply.
#[derive(Clone, Copy)]
pub struct Clause {
    /// A field, a dotted path of fields, or empty for the object itself.
    pub(super) path: &'static str,
    pub(super) is_nested: bool,
    pub(super) demands: &'static [Demand],
    pub(super) zero_is_unset: bool,
    /// The first minor release that it applies to, and the first that it no longer does.
    pub(super) releases: (u16, u16),
    pub(super) is_warning: bool,
    pub(super) condition: Option<Condition>,
    pub(super) kinds: Kinds,
}

#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub path: &'static str,
    pub values: &'static [&'static str],
    pub is_negated: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kinds {
    Only(&'static [&'static str]),
    Except(&'static [&'static str]),
}

/// A field that is a plain Go value: to the server, `""`, 0 and `false` are the same as leaving it out.
pub const fn field(path: &'static str, demands: &'static [Demand]) -> Clause {
    Clause {
        path,
        is_nested: has_dot(path.as_bytes()),
        demands,
        zero_is_unset: true,
        releases: (0, u16::MAX),
        is_warning: false,
        condition: None,
        kinds: Kinds::Except(&[]),
    }
}

/// A field that is a Go pointer: only null is the same as leaving it out.
pub const fn pointer(path: &'static str, demands: &'static [Demand]) -> Clause {
    Clause { zero_is_unset: false, ..field(path, demands) }
}

/// The object as a whole.
pub const fn object(demands: &'static [Demand]) -> Clause {
    pointer("", demands)
}

const fn has_dot(path: &[u8]) -> bool {
    match path {
        [] => false,
        [first, rest @ ..] => *first == b'.' || has_dot(rest),
    }
}

impl Clause {
    /// From 1.`minor` on.
    pub const fn since(self, minor: u16) -> Self {
        Self { releases: (minor, self.releases.1), ..self }
    }

    /// Up to, but not in, 1.`minor`.
    pub const fn before(self, minor: u16) -> Self {
        Self { releases: (self.releases.0, minor), ..self }
    }

    /// Makes its errors warnings: the server only warns, the cluster's settings decide, or we are in doubt.
    pub const fn warning(self) -> Self {
        Self { is_warning: true, ..self }
    }

    /// Only when the scalar at `path` is one of `values`. `""` stands for unset; booleans are `true` and `false`.
    pub const fn when(self, path: &'static str, values: &'static [&'static str]) -> Self {
        Self { condition: Some(Condition { path, values, is_negated: false }), ..self }
    }

    /// The opposite of [`Clause::when`]. `unless(path, &[""])` means "when it is set", also for a collection.
    pub const fn unless(self, path: &'static str, values: &'static [&'static str]) -> Self {
        Self { condition: Some(Condition { path, values, is_negated: true }), ..self }
    }

    /// Only within objects of these kinds.
    pub const fn only_in(self, kinds: &'static [&'static str]) -> Self {
        Self { kinds: Kinds::Only(kinds), ..self }
    }

    pub const fn except_in(self, kinds: &'static [&'static str]) -> Self {
        Self { kinds: Kinds::Except(kinds), ..self }
    }

    pub(super) fn applies_to(&self, minor: u16, kind: &str) -> bool {
        (self.releases.0..self.releases.1).contains(&minor)
            && match self.kinds {
                Kinds::Only(kinds) => kinds.contains(&kind),
                Kinds::Except(kinds) => !kinds.contains(&kind),
            }
    }
}

impl Condition {
    pub(super) fn holds(&self, object: Node) -> bool {
        let text = match object.at(self.path).map(|value| (value, value.value())) {
            None => "",
            Some((_, Value::Bool(true))) => "true",
            Some((_, Value::Bool(false))) => "false",
            Some((list, Value::List)) if list.items().len() == 0 => "",
            Some((_, Value::List | Value::Map)) => "{…}",
            Some((scalar, _)) => scalar.text(),
        };
        self.values.contains(&text) != self.is_negated
    }

    /// "when `type` is `Local`"
    pub(super) fn words(&self) -> String {
        let named = any_of(self.values.iter().filter(|value| !value.is_empty()));
        let (word, state) = match (self.is_negated, named.is_empty(), self.values.contains(&"")) {
            (true, true, _) => ("when", "set".into()),
            (false, true, _) => ("when", "unset".into()),
            (is_negated, false, has_unset) => (
                if is_negated { "unless" } else { "when" },
                if has_unset { format!("{named} or unset") } else { named },
            ),
        };
        format!("{word} `{}` is {state}", self.path)
    }
}
