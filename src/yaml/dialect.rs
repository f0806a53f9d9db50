//! Makes up for the places where libyaml and kubectl's parser, its older relative, part ways.

use std::borrow::Cow;

use super::builder::{Builder, Built};
use super::reader;
use super::syntax::{self, SyntaxCause, SyntaxError};
use crate::text::Span;

/// Stands in for `\'`, which kubectl takes in double quotes and libyaml does not. It is as long as what
/// it replaces, so spans stay right, and Unicode has not assigned it.
pub(super) const ESCAPED_APOSTROPHE: &str = "\u{7fb}";
/// Each string with such an apostrophe costs one more reading of its document.
const MOST_REREADINGS: usize = 50;

pub(super) fn read(source: &str, builder: &mut Builder) -> Built {
    let mut patched = Cow::Borrowed(source);
    let mut outcome = read_guarded(source, false, builder);
    for _ in 0..MOST_REREADINGS {
        let Some(at) = outcome.as_ref().err().map(|error| error.span.start()) else { break };
        let Some(rest) = patched.get(at..).filter(|rest| rest.starts_with(r"\'")) else { break };
        let string = &rest[..find_in_quotes(rest, b'"', false).unwrap_or(rest.len())];
        let parts: Vec<String> =
            string.split(r"\\").map(|part| part.replace(r"\'", ESCAPED_APOSTROPHE)).collect();
        let range = at..at + string.len();
        patched.to_mut().replace_range(range, &parts.join(r"\\"));
        *builder = Builder::new(source.len());
        outcome = read_guarded(&patched, true, builder);
    }
    outcome.map_err(|error| syntax::blame_template(source, error))
}

/// libyaml-safer panics on a tag that runs into a comma, as in `[test, !, -f]`. Only a parse can tell such
/// a `!` from one inside a string, so a trial runs with `@` in its place, which cannot start anything.
fn read_guarded(source: &str, is_patched: bool, builder: &mut Builder) -> Built {
    if let Some(trial) = without_risky_tags(source) {
        let outcome = reader::read(&trial, is_patched, builder);
        let is_at_tag = |at: usize| trial.as_bytes().get(at) != source.as_bytes().get(at);
        if let Some(at) = outcome.err().map(|error| error.span.start()).filter(|&at| is_at_tag(at)) {
            return Err(SyntaxError::new(Span::new(at, at + 1), "`!` starts a tag; put the value in quotes"));
        }
        *builder = Builder::new(source.len());
    }
    reader::read(source, is_patched, builder)
}

fn without_risky_tags(source: &str) -> Option<String> {
    let (mut trial, mut from) = (Cow::Borrowed(source), 0);
    while let Some(start) = memchr::memchr(b'!', &source.as_bytes()[from..]).map(|at| from + at) {
        let word = source[start..].split([' ', '\t', '\r', '\n']).next().unwrap_or_default();
        from = start + word.len();
        // A tag written out, such as `!<tag:yaml.org,2002:str>`, may hold commas.
        let is_verbatim = word.starts_with("!<") && word.find('>') == Some(word.len() - 1);
        if word.contains(',') && !is_verbatim {
            trial.to_mut().replace_range(start..from, &word.replace('!', "@"));
        }
    }
    if let Cow::Owned(trial) = trial { Some(trial) } else { None }
}

/// kubectl ends an unquoted value at `?` when it is inside brackets.
pub(super) fn check_plain_in_flow(text: &str, span: Span) -> Built {
    if !text.contains('?') {
        return Ok(());
    }
    Err(SyntaxError::new(span, "inside `[]` or `{}`, a value with `?` must be in quotes")
        .because(SyntaxCause::NeedsQuotes))
}

pub(super) fn check_double_quoted(source: &str, span: Span) -> Built {
    let Some(slash) = find_in_quotes(span.of(source), b'/', true).map(|at| span.start() + at) else {
        return Ok(());
    };
    Err(SyntaxError::new(Span::new(slash - 1, slash + 1), r"kubectl does not take `\/` in YAML; write `/`"))
}

/// The first `wanted` in double-quoted text that has, or has not, a backslash escaping it.
fn find_in_quotes(text: &str, wanted: u8, escaped: bool) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let is_found = byte == wanted && is_escaped == escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_found
    })
}
