//! What a report needs to know of a document once its tree is gone.

use super::Withheld;
use crate::text::Span;
use crate::yaml::{Document, Object};

#[derive(Debug)]
pub struct Backdrop {
    pub span: Span,
    pub withheld: Withheld,
    /// Where each object starts, with its label if that may be shown.
    objects: Vec<(usize, Option<String>)>,
}

impl Backdrop {
    /// `is_near_secret` is as for [`Withheld::in_document`].
    pub fn new(text: &str, document: &Document, is_near_secret: impl FnOnce() -> bool) -> Self {
        let withheld = Withheld::in_document(text, document, is_near_secret);
        let labelled = |object: Object| (object.node.span().start(), label(object, &withheld));
        Self {
            span: document.span(),
            objects: document.objects().into_iter().map(labelled).collect(),
            withheld,
        }
    }

    /// Such as `Deployment/web`, for the last object that starts by `offset`.
    pub fn label_at(&self, offset: usize) -> Option<&str> {
        self.objects[..self.objects.partition_point(|&(start, _)| start <= offset)].last()?.1.as_deref()
    }
}

fn label(object: Object, withheld: &Withheld) -> Option<String> {
    const LONGEST: usize = 253;
    let shown = |path| {
        let value = object.node.at(path).filter(|value| withheld.within(value.span()).next().is_none());
        value?.as_str().filter(|text| !text.is_empty() && text.len() <= LONGEST)
    };
    let kind = shown("kind")?;
    Some(shown("metadata.name").map_or_else(|| kind.into(), |name| format!("{kind}/{name}")))
}
