use super::Span;

/// Replaces one span. Typing, completion, fixes and migration all produce these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(at), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// Where its text stands once it is made.
    pub fn written(&self) -> Span {
        Span::new(self.span.start(), self.span.start() + self.text.len())
    }

    /// Where `span` is once this is made. It takes in what is inserted at either of its ends.
    pub fn moved(&self, span: Span) -> Span {
        let after = |offset: usize| offset.max(self.span.end()) - self.span.end() + self.written().end();
        let start = if span.start() <= self.span.start() { span.start() } else { after(span.start()) };
        Span::new(start, if span.end() < self.span.start() { span.end() } else { after(span.end()) })
    }

    /// One edit that does all that `edits` do to `text`, if [`apply_edits`] would take them.
    pub fn joined(text: &str, edits: &[Self]) -> Option<Self> {
        let whole = edits.iter().map(|edit| edit.span).reduce(Span::cover)?;
        let local = |edit: &Self| Self::replace(edit.span.shifted(-(whole.start() as isize)), &edit.text);
        let edits: Vec<Self> = edits.iter().map(local).collect();
        Some(Self::replace(whole, apply_edits(text.get(whole.range())?, &edits)?))
    }

    /// The shortest edit that turns `old` into `new`.
    pub fn between(old: &str, new: &str) -> Self {
        let same = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let head: usize = old.chars().zip(new.chars()).map_while(same).sum();
        let tail: usize = old[head..].chars().rev().zip(new[head..].chars().rev()).map_while(same).sum();
        Self::replace(Span::new(head, old.len() - tail), &new[head..new.len() - tail])
    }
}

/// Applies edits whose spans all refer to `text`. Gives `None` if two overlap or one does not fit.
///
/// Insertions at one place keep their order.
pub fn apply_edits<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> Option<String> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        result.push_str(text.get(copied..edit.span.start())?);
        result.push_str(&edit.text);
        copied = edit.span.end();
    }
    result.push_str(text.get(copied..)?);
    Some(result)
}

/// Where a cursor is after `edits`: after what is inserted at it, and at the start of what replaces it.
pub fn offset_after(edits: &[Edit], offset: usize) -> usize {
    let around = edits.iter().find(|edit| edit.span.range().contains(&offset));
    let kept = around.map_or(offset, |edit| edit.span.start());
    let before = edits.iter().filter(|edit| edit.span.end() <= kept);
    kept.saturating_add_signed(before.map(|edit| edit.text.len() as isize - edit.span.len() as isize).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_apply_in_any_order() {
        let edits = [Edit::insert(5, "!"), Edit::replace(Span::new(0, 1), "J")];
        assert_eq!(apply_edits("hello", &edits).as_deref(), Some("Jello!"));
    }

    #[test]
    fn overlapping_edits_are_refused() {
        let edits = [Edit::delete(Span::new(0, 3)), Edit::delete(Span::new(2, 4))];
        assert_eq!(apply_edits("hello", &edits), None);
    }
}
