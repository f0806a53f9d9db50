//! Builds a document from a reader's events, expanding aliases and merge keys within limits.

use rustc_hash::FxHashMap;

use super::document::{Data, Document, Oddity, Stored, Style};
use super::keys;
use super::syntax::{SyntaxCause, SyntaxError};
use crate::text::words::quoted;
use crate::text::{Span, bit_of, tag_of};

pub const MAX_DEPTH: usize = 500;
/// How many values the aliases of one document may stand for.
pub const MAX_ALIASED_NODES: usize = 1_000_000;
/// The same for each key or value written so far. kubectl has this limit, and it keeps many small
/// documents from each reaching the other.
const MAX_ALIASED_NODES_PER_NODE: usize = 100;

pub(super) type Built = Result<(), SyntaxError>;

pub(super) struct Builder {
    nodes: Vec<Stored>,
    strings: String,
    /// The finished children of the collections that are still open.
    pending: Vec<Stored>,
    open: Vec<Open>,
    anchors: FxHashMap<String, Stored>,
    written: usize,
    copied: usize,
    oddities: Vec<Oddity>,
}

struct Open {
    node: Stored,
    first_child: usize,
    /// The key that waits for its value.
    key: Option<Key>,
    anchor: Option<String>,
}

#[derive(Clone, Copy)]
struct Key {
    content: Span,
    span: Span,
    is_plain: bool,
}

impl Builder {
    pub fn new(source_len: usize) -> Self {
        const BYTES_PER_NODE: usize = 20;
        Self {
            nodes: Vec::with_capacity((source_len / BYTES_PER_NODE).min(4096)),
            strings: String::with_capacity(source_len),
            pending: Vec::with_capacity(64),
            open: Vec::with_capacity(12),
            anchors: FxHashMap::default(),
            written: 0,
            copied: 0,
            oddities: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn scalar(
        &mut self,
        data: Data,
        text: &str,
        style: Style,
        span: Span,
        anchor: Option<&str>,
    ) -> Built {
        let node = Stored { content: keep(&mut self.strings, text), ..unattached(data, style, span) };
        self.add(node, anchor)
    }

    #[inline(always)]
    pub fn open(&mut self, data: Data, style: Style, span: Span, anchor: Option<&str>) -> Built {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep(span));
        }
        let (node, anchor) = (unattached(data, style, span), anchor.map(Into::into));
        self.open.push(Open { node, first_child: self.pending.len(), key: None, anchor });
        Ok(())
    }

    /// `end` is just past the closing bracket of a flow collection.
    pub fn close(&mut self, end: usize) -> Built {
        let Some(Open { mut node, first_child, anchor, .. }) = self.open.pop() else { return Ok(()) };
        let last_child_end = self.pending[first_child..].iter().map(|child| child.span.end()).max();
        let end = if node.style == Style::Flow { end } else { last_child_end.unwrap_or_default() };
        node.span = Span::new(node.span.start(), end.max(node.span.end()));
        if node.data.is_map() {
            node.data = Data::Map(self.finish_keys(first_child));
        }
        node.content = self.settle(first_child);
        self.add(node, anchor.as_deref())
    }

    pub fn alias(&mut self, name: &str, span: Span) -> Built {
        let Some(&anchored) = self.anchors.get(name) else {
            let message = format!(
                "no anchor {} comes before this alias; if the `*` is part of the value, put it in quotes",
                quoted(&format!("&{name}"))
            );
            return Err(SyntaxError::new(span, message));
        };
        let copy = self.copy(anchored, self.open.len(), span)?;
        self.add(Stored { span, ..copy }, None)
    }

    pub fn is_in_flow(&self) -> bool {
        self.open.last().is_some_and(|open| open.node.style == Style::Flow)
    }

    pub fn note(&mut self, oddity: Oddity) {
        self.oddities.push(oddity);
    }

    pub fn finish(mut self, span: Span, error: Option<SyntaxError>) -> Document {
        let broken_at = error.as_ref().map_or(0, |error| error.span.start());
        while let Some(open) = self.open.last() {
            // The text is broken already, so a further fault in what it left open adds nothing.
            if let Some(key) = open.key {
                let _ = self.add(unattached(Data::Null, Style::Plain, Span::empty(key.span.end())), None);
            }
            let _ = self.close(broken_at);
        }
        self.pending.truncate(1);
        if self.settle(0).is_empty() {
            self.nodes.clear();
        }
        let Self { nodes, strings, oddities, .. } = self;
        Document { nodes, strings, span, error, oddities, by_key: Default::default() }
    }

    /// Inlined, because a node that is passed through memory takes longer to copy than to make.
    #[inline(always)]
    fn add(&mut self, mut node: Stored, anchor: Option<&str>) -> Built {
        self.written += 1;
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor.into(), node);
        }
        if let Some(open) = self.open.last_mut().filter(|open| open.node.data.is_map()) {
            let Some(key) = open.key.take() else {
                let content = match node.data {
                    Data::Str => node.content,
                    other => key_text(&mut self.strings, other, node.span)?,
                };
                open.key = Some(Key { content, span: node.span, is_plain: node.style == Style::Plain });
                return Ok(());
            };
            let name = &self.strings.as_bytes()[key.content.range()];
            if name == b"<<" && key.is_plain {
                return self.merge(node);
            }
            (node.key, node.key_span, node.key_tag) = (key.content, key.span, tag_of(name));
        }
        self.pending.push(node);
        Ok(())
    }

    /// Merged keys override those above the `<<` and yield to those below it, as in kubectl.
    /// In a list of mappings the first wins.
    fn merge(&mut self, value: Stored) -> Built {
        let sources =
            if value.data == Data::List { self.nodes[value.children()].to_vec() } else { vec![value] };
        for source in sources.iter().rev() {
            if !source.data.is_map() {
                return Err(SyntaxError::new(source.span, "`<<` merges a mapping or a list of mappings"));
            }
            if !source.is_copy {
                self.count_copies(source.children().len(), source.span)?;
            }
            let entries = self.nodes[source.children()].iter();
            self.pending.extend(entries.map(|&entry| Stored { is_merged: true, ..entry }));
        }
        Ok(())
    }

    fn copy(&mut self, mut node: Stored, depth: usize, alias: Span) -> Result<Stored, SyntaxError> {
        // Long strings cost their length each time that they are checked.
        const BYTES_PER_NODE: usize = 64;
        let text_len = node.key.len() + if node.data == Data::Str { node.content.len() } else { 0 };
        self.count_copies(1 + text_len / BYTES_PER_NODE, alias)?;
        if node.data.is_collection() {
            if depth >= MAX_DEPTH {
                return Err(too_deep(alias));
            }
            let first_child = self.pending.len();
            for child in node.children() {
                let copy = self.copy(self.nodes[child], depth + 1, alias).inspect_err(|_| {
                    self.pending.truncate(first_child);
                })?;
                self.pending.push(copy);
            }
            node.content = self.settle(first_child);
        }
        Ok(Stored { is_copy: true, ..node })
    }

    fn count_copies(&mut self, count: usize, span: Span) -> Built {
        /// kubectl lets any document have a thousand.
        const HEAD_START: usize = 10;
        /// Text counts too, so that a long string can be aliased as often as a short one.
        const BYTES_PER_NODE: usize = 16;
        let written = HEAD_START + self.written + self.open.len() + self.strings.len() / BYTES_PER_NODE;
        self.copied += count;
        if self.copied <= MAX_ALIASED_NODES.min(written.saturating_mul(MAX_ALIASED_NODES_PER_NODE)) {
            return Ok(());
        }
        Err(SyntaxError::new(span, "the aliases and merges in this document expand to too many values")
            .because(SyntaxCause::Limit))
    }

    /// Moves the pending nodes from `first` on to their final place, which their children can then name.
    fn settle(&mut self, first: usize) -> Span {
        let start = self.nodes.len();
        self.nodes
            .extend(self.pending.drain(first..).map(|node| Stored { parent: Stored::NO_PARENT, ..node }));
        for index in start..self.nodes.len() {
            for child in self.nodes[index].children() {
                self.nodes[child].parent = index as u32;
            }
        }
        Span::new(start, self.nodes.len())
    }

    /// Keeps the last of equal keys among the pending entries from `first` on, and gives the bits of all.
    fn finish_keys(&mut self, first: usize) -> u64 {
        let (mut bits, mut shared) = (0, 0);
        for entry in &self.pending[first..] {
            shared |= bits & bit_of(entry.key_tag);
            bits |= bit_of(entry.key_tag);
        }
        if shared != 0 {
            keys::drop_overridden(&mut self.pending, first, &self.strings, &mut self.oddities);
        }
        bits
    }
}

#[inline]
fn keep(strings: &mut String, text: &str) -> Span {
    let start = strings.len();
    strings.push_str(text);
    Span::new(start, strings.len())
}

/// JSON has only string keys, so kubectl turns `on` into `"true"` and `0x10` into `"16"`.
#[cold]
fn key_text(strings: &mut String, data: Data, span: Span) -> Result<Span, SyntaxError> {
    let text = match data {
        Data::Bool(value) => value.to_string(),
        Data::Int(value) => value.to_string(),
        Data::Float(value) => (value as f32).to_string(),
        Data::Null => return Err(SyntaxError::new(span, "a key cannot be null; put it in quotes")),
        _ => return Err(SyntaxError::new(span, "a key must be a word, not a list or a mapping")),
    };
    Ok(keep(strings, &text))
}

fn unattached(data: Data, style: Style, span: Span) -> Stored {
    let none = Span::default();
    Stored {
        data,
        content: none,
        key: none,
        key_span: none,
        span,
        parent: Stored::NO_PARENT,
        key_tag: 0,
        style,
        is_copy: false,
        is_merged: false,
    }
}

fn too_deep(span: Span) -> SyntaxError {
    SyntaxError::new(span, format!("this is nested more than {MAX_DEPTH} levels deep"))
        .because(SyntaxCause::Limit)
}
