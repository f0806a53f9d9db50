//! The flat records that hold schemas. They have no pointers and no alignment, so the build script
//! writes them out and the program reads them in place.

use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// Stands for "no node" and "no link".
pub const NONE: U32 = U32::MAX_VALUE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Any,
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    IntOrString,
    Quantity,
}

/// The bits of [`NodeRecord::flags`].
pub mod flag {
    /// Fields that the schema does not name are refused.
    pub const CLOSED: u8 = 1;
    pub const NULLABLE: u8 = 1 << 1;
    pub const PRESERVES_UNKNOWN: u8 = 1 << 2;
    /// A whole object, with its own `apiVersion`, `kind` and `metadata`.
    pub const EMBEDDED: u8 = 1 << 3;
    /// The server decodes this into a Go type instead of holding it against a schema.
    pub const GO_TYPE: u8 = 1 << 4;
    /// Stands for the bundled ObjectMeta.
    pub const METADATA: u8 = 1 << 5;
}

/// A run of the text, or of the field records.
#[derive(Clone, Copy, Default, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct Run {
    pub start: U32,
    pub len: U32,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct NodeRecord {
    pub ty: u8,
    pub flags: u8,
    /// For a `$ref`, its slot in the links. Each release has its own links, which is how releases
    /// share a definition even when one that it refers to has changed.
    pub link: U32,
    /// The schema of a list's items or of a map's values.
    pub element: U32,
    /// Sorted by name.
    pub fields: Run,
    /// The name of the definition, for a node that is one.
    pub name: Run,
    pub description: Run,
    pub format: Run,
    /// Every other keyword, as a JSON object.
    pub keywords: Run,
}

#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct FieldRecord {
    pub name: Run,
    pub node: U32,
    pub is_required: u8,
}

/// A bundled kind. Lists of words are joined by spaces.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned)]
#[repr(C)]
pub struct KindRecord {
    pub group: Run,
    pub version: Run,
    pub name: Run,
    pub plural: Run,
    pub short_names: Run,
    pub categories: Run,
    pub verbs: Run,
    pub node: U32,
    pub is_namespaced: u8,
    pub is_served_by_default: u8,
}

#[derive(Default)]
pub struct Tables {
    pub text: String,
    pub nodes: Vec<NodeRecord>,
    pub fields: Vec<FieldRecord>,
    /// The tag of each field's name, side by side so that many are searched at once.
    pub field_tags: Vec<u8>,
    /// The node that each named definition currently is.
    pub links: Vec<U32>,
}
