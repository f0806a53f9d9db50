//! Adding entries and items.

use super::{Fragment, Rewriter};
use crate::text::Edit;
use crate::yaml::{Node, Style};

impl Rewriter<'_> {
    /// Sets `path` under `mapping`, adding the mappings on the way that are missing.
    /// Declines if it has a value already.
    pub fn insert(self, mapping: Node, path: &[&str], value: Fragment) -> Option<Vec<Edit>> {
        let (deepest, rest) = descend(mapping, path);
        match rest {
            [] => deepest.is_null().then(|| self.set_value(deepest, &value))?,
            _ => self.append(deepest, &value.under(rest)),
        }
    }

    /// Adds an entry above `sibling` and the comments over it.
    pub fn insert_before(self, sibling: Node, key: &str, value: Fragment) -> Option<Vec<Edit>> {
        let mapping =
            self.own_member(sibling).filter(|mapping| mapping.is_map() && mapping.entry(key).is_none())?;
        let entry = value.under(&[key]);
        if mapping.style() == Style::Flow {
            let spread = self.spread(sibling);
            let gap = spread.map_or(" ".into(), |spread| spread.line_break());
            let written = entry.members(self.is_json(mapping), spread).concat();
            return Some(vec![Edit::insert(sibling.entry_span().start(), format!("{written},{gap}"))]);
        }
        let (at, column) = (self.start_with_comments(sibling)?, self.column(sibling)?);
        let written = self.continuing(at, &entry.lines(self.indentation(mapping)), column);
        Some(vec![Edit::insert(at, format!("{written}{}{:column$}", self.newline(at), ""))])
    }

    /// Adds the entries of a mapping, or the items of a list, at the end of a collection of the same
    /// sort. An empty value becomes that collection.
    pub fn append(self, collection: Node, members: &Fragment) -> Option<Vec<Edit>> {
        let is_list = matches!(members, Fragment::List(_));
        if !collection.is_null() && (!collection.is_collection() || collection.is_list() != is_list) {
            return None;
        }
        if collection.children().len() == 0 && collection.parent().is_some() {
            return self.set_value(collection, members);
        }
        self.own_collection(collection)?;
        let last = collection.children().rfind(|member| !member.is_merged());
        match last {
            Some(last) => self.add_after(last, members),
            None if collection.children().len() == 0 => {
                Some(vec![Edit::replace(collection.span(), members.flow(true, None))])
            }
            None => None,
        }
    }

    /// Adds members after one of their new siblings.
    pub(super) fn add_after(self, sibling: Node, members: &Fragment) -> Option<Vec<Edit>> {
        if self.own_member(sibling)?.style() != Style::Flow {
            let (at, lines) = (self.end(sibling)?, members.lines(self.indentation(sibling)));
            return Some(vec![Edit::insert(at, self.below(at, &lines, self.column(sibling)?))]);
        }
        let (end, spread) = (sibling.entry_span().end(), self.spread(sibling));
        let gap = spread.map_or(" ".into(), |spread| spread.line_break());
        let written = members.members(self.is_json(sibling), spread).join(&format!(",{gap}"));
        // A comment after the sibling stays with it.
        let comma_end = self.comma_end(sibling);
        let rest = self.after(comma_end.unwrap_or(end)).trim_start_matches(' ');
        if spread.is_none() || !rest.starts_with('#') {
            return Some(vec![Edit::insert(end, format!(",{gap}{written}"))]);
        }
        let line_end = self.line_end(comma_end.unwrap_or(end));
        Some(match comma_end {
            Some(_) => vec![Edit::insert(line_end, format!("{gap}{written},"))],
            None => vec![Edit::insert(end, ","), Edit::insert(line_end, format!("{gap}{written}"))],
        })
    }
}

/// Follows `path` for as long as its keys exist, and gives the steps that are left.
pub(super) fn descend<'d, 'p>(mut node: Node<'d>, mut path: &'p [&'p str]) -> (Node<'d>, &'p [&'p str]) {
    while let Some((inner, rest)) = path.split_first().and_then(|(key, rest)| Some((node.entry(key)?, rest)))
    {
        (node, path) = (inner, rest);
    }
    (node, path)
}
