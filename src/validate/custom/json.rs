//! Lets the `jsonschema` crate read an [`Instance`] in place.

use std::borrow::Cow;

use jsonschema::JsonType;
use jsonschema::json::{Array, Json, Node, NodeIdentity, Object};
use serde_json::Number;

use super::instance::Instance;
use super::plan::{document_of, value_in};
use crate::yaml::Value;

pub(super) struct Manifest;

impl Json for Manifest {
    type Node<'a> = Instance<'a>;
    type PreparedKey = String;
    type StringBuffer = ();

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), string: &str, read: impl FnOnce(Instance<'_>) -> T) -> T {
        let document = document_of(&string.into());
        read(Instance::schemaless(document.as_ref().and_then(value_in).expect("a JSON string parses")))
    }
}

impl<'a> Node<'a, Manifest> for Instance<'a> {
    type Object = Self;
    type Array = Self;
    type Number = Number;

    fn as_object(&self) -> Option<Self> {
        self.node.is_map().then_some(*self)
    }

    fn as_array(&self) -> Option<Self> {
        self.node.is_list().then_some(*self)
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.node.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<Number> {
        match self.node.value() {
            Value::Int(number) => Some(number.into()),
            Value::Float(number) => Number::from_f64(number),
            _ => None,
        }
    }

    fn as_boolean(&self) -> Option<bool> {
        self.node.as_bool()
    }

    fn is_null(&self) -> bool {
        self.node.is_null()
    }

    fn json_type(&self) -> JsonType {
        match self.node.value() {
            Value::Null => JsonType::Null,
            Value::Bool(_) => JsonType::Boolean,
            Value::Int(_) | Value::Float(_) => JsonType::Number,
            Value::Str(_) => JsonType::String,
            Value::List => JsonType::Array,
            Value::Map => JsonType::Object,
        }
    }

    fn equals_value(&self, expected: &serde_json::Value) -> bool {
        match self.node.as_str() {
            Some(text) => expected == text,
            None => jsonschema::json::cmp::equal(&self.to_value(), expected),
        }
    }

    fn to_value(&self) -> Cow<'a, serde_json::Value> {
        let children = self.children().map(|(name, child)| (name, child.to_value().into_owned()));
        Cow::Owned(match self.node.value() {
            Value::Map => children.collect(),
            Value::List => children.map(|(_, item)| item).collect(),
            _ => self.node.to_json(),
        })
    }

    /// The constraints hold no `$ref`, so there is no cycle to detect.
    fn identity(&self) -> Option<NodeIdentity> {
        None
    }
}

impl<'a> Object<'a, Manifest> for Instance<'a> {
    type Node = Self;
    type MemberName = &'a str;
    type MembersIter = Box<dyn Iterator<Item = (&'a str, Self)> + 'a>;

    fn len(&self) -> usize {
        self.children().count()
    }

    fn get(&self, key: &String) -> Option<Self> {
        Instance::get(*self, key)
    }

    fn members(&self) -> Self::MembersIter {
        Box::new(self.children())
    }
}

impl<'a> Array<'a, Manifest> for Instance<'a> {
    type Node = Self;
    type ElementsIter = Box<dyn Iterator<Item = Self> + 'a>;

    fn len(&self) -> usize {
        self.node.items().len()
    }

    fn elements(&self) -> Self::ElementsIter {
        Box::new(self.children().map(|(_, item)| item))
    }
}
