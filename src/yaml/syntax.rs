//! Turns the parser's complaints into the mistake that the author made, and its place.
//!
//! No message quotes the text, which may belong to a Secret.

use libyaml_safer::Error;

use crate::text::{Span, line_around, margin};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    pub cause: SyntaxCause,
}

/// The mistakes that callers treat specially, for a fix or a rule of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxCause {
    /// The span is indentation that holds a tab.
    Tab,
    /// The span is a value that would be read whole if it were in quotes.
    NeedsQuotes,
    /// The span starts a line that is not indented as its neighbours are.
    Indentation,
    /// The span is a line that should be `key: value`.
    NoColon,
    /// The span is `{{ … }}`.
    Template,
    /// The document is past one of the reader's limits.
    Limit,
    Other,
}

impl SyntaxError {
    pub(super) fn new(span: Span, message: impl Into<String>) -> Self {
        Self { span, message: message.into(), cause: SyntaxCause::Other }
    }

    pub(super) fn because(self, cause: SyntaxCause) -> Self {
        Self { cause, ..self }
    }
}

/// Why a stream of documents that was saved with classic Mac line endings cannot be read.
pub const CR_ENDINGS: &str =
    "these lines end in CR alone, so kubectl cannot tell the documents apart; save the file with LF or CRLF";

/// Whether `text` has a `---` that only a CR sets apart.
pub fn has_cr_separator(text: &str) -> bool {
    text.contains("\r---") || (text.starts_with("---\r") && !text.starts_with("---\r\n"))
}

pub(super) fn blame_line_endings(source: &str, error: SyntaxError) -> SyntaxError {
    if has_cr_separator(source) { SyntaxError::new(error.span, CR_ENDINGS) } else { error }
}

pub(super) fn bad_separator(source: &str) -> SyntaxError {
    let message = "a line that starts with `---` separates documents, and only a comment may follow on it";
    SyntaxError::new(line_around(source, 0), message)
}

/// A document that fails on or next to `{{` was never meant to be YAML.
pub(super) fn blame_template(source: &str, error: SyntaxError) -> SyntaxError {
    let line = line_around(source, error.span.start());
    let previous = line_around(source, line.start().saturating_sub(1));
    let is_action = |line: &Span| line.of(source).trim_start().starts_with("{{");
    let Some((line, at)) = [Some(line), Some(previous).filter(is_action)]
        .into_iter()
        .flatten()
        .find_map(|line| Some((line, line.of(source).find("{{")?)))
    else {
        return error;
    };
    let Some(close) = line.of(source)[at..].find("}}").filter(|_| error.cause != SyntaxCause::Limit) else {
        return error;
    };
    let span = Span::new(line.start() + at, line.start() + at + close + 2);
    SyntaxError::new(
        span,
        "this is a template, not YAML yet; render it first, for example with `helm template`",
    )
    .because(SyntaxCause::Template)
}

pub(super) fn explain(source: &str, skipped: usize, error: &Error) -> SyntaxError {
    let offset = |mark: libyaml_safer::Mark| source.floor_char_boundary(mark.index as usize + skipped);
    let Some(at) = error.problem_mark().map(offset) else { return control_character(source) };
    let place = Place { source, at, opened: error.context_mark().map_or(at, offset) };
    if let Some(pasted) = place.pasted_from_a_page() {
        return pasted;
    }
    match error.problem() {
        problem if problem.contains("tab character") => place.tab(),
        "found character that cannot start any token" if place.rest().starts_with('\t') => place.tab(),
        "found character that cannot start any token" => place.reserved_character(),
        "mapping values are not allowed in this context" => place.stray_colon(),
        "could not find expected ':'" => SyntaxError::new(
            place.rest_of_line(place.opened),
            "expected `key: value` here; add the colon and a space after it, or indent the line to continue a value",
        )
        .because(SyntaxCause::NoColon),
        "did not find expected key" | "did not find expected '-' indicator" => place.out_of_place(),
        "block sequence entries are not allowed in this context" => SyntaxError::new(
            place.character(at),
            "a list starts on the line below its key; if the `-` is part of the value, put the value in quotes",
        ),
        "found unexpected end of stream" | "found unexpected document indicator" => {
            SyntaxError::new(place.character(place.opened), "this quote is never closed")
        }
        "did not find expected ',' or ']'" => place.in_brackets(']'),
        "did not find expected ',' or '}'" => place.in_brackets('}'),
        "found unknown escape character" => SyntaxError::new(
            place.character(at),
            "unknown escape; in double quotes write `\\\\` for a backslash, or use single quotes",
        ),
        "did not find expected alphabetic or numeric character" => SyntaxError::new(
            place.rest_of_line(place.opened),
            "`*` and `&` start an alias or an anchor; put the value in quotes",
        )
        .because(SyntaxCause::NeedsQuotes),
        "found unexpected ':'" => {
            SyntaxError::new(place.character(at), "put a space after this colon, or put the value in quotes")
        }
        "did not find expected node content" => {
            SyntaxError::new(place.character(at), "expected a value here")
        }
        problem => SyntaxError::new(place.character(at), format!("this is not valid YAML: {problem}")),
    }
}

fn control_character(source: &str) -> SyntaxError {
    let is_refused =
        |c: char| (c.is_control() && !"\t\n\r\u{85}".contains(c)) || "\u{fffe}\u{ffff}".contains(c);
    let (at, found) = source.char_indices().find(|&(_, c)| is_refused(c)).unwrap_or_default();
    let message = match found {
        '\0' => {
            "this file holds NUL bytes: it is binary, or UTF-16 without a byte order mark; save it as UTF-8"
                .into()
        }
        _ => {
            format!("YAML cannot hold the control character U+{:04X}; remove it, or escape it", found as u32)
        }
    };
    SyntaxError::new(Span::new(at, at + found.len_utf8()), message)
}

struct Place<'s> {
    source: &'s str,
    /// Where the parser gave up.
    at: usize,
    /// Where the construct that it was reading began.
    opened: usize,
}

impl Place<'_> {
    fn rest(&self) -> &str {
        &self.source[self.at..]
    }

    fn line(&self) -> Span {
        line_around(self.source, self.at)
    }

    fn before(&self) -> &str {
        Span::new(self.line().start(), self.at).of(self.source)
    }

    /// The character at `offset`, or the last one if the text has ended.
    fn character(&self, offset: usize) -> Span {
        let start =
            self.source.floor_char_boundary(offset.min(self.source.trim_end().len().saturating_sub(1)));
        Span::new(start, self.source.ceil_char_boundary(start + 1))
    }

    /// From `offset` to the end of its line, less any comment.
    fn rest_of_line(&self, offset: usize) -> Span {
        let rest = Span::new(offset, line_around(self.source, offset).end()).of(self.source);
        Span::new(offset, offset + rest.split(" #").next().unwrap_or(rest).trim_end().len())
    }

    /// What comes along with YAML that is copied from a web page or a chat.
    fn pasted_from_a_page(&self) -> Option<SyntaxError> {
        if self.line().of(self.source).starts_with("```") {
            return Some(SyntaxError::new(
                self.line(),
                "this is a Markdown code fence, not YAML; remove the line",
            ));
        }
        let above = line_around(self.source, self.line().start().saturating_sub(1));
        let at = [self.line(), above].into_iter().find_map(|line| {
            let (before, _) = line.of(self.source).split_once('\u{a0}')?;
            (before.ends_with(':') || before.trim_matches([' ', '-']).is_empty())
                .then(|| line.start() + before.len())
        })?;
        Some(SyntaxError::new(
            self.character(at),
            "this is a no-break space; replace it with an ordinary one",
        ))
    }

    fn tab(&self) -> SyntaxError {
        let indentation = margin(self.source, self.line());
        let span = if indentation.touches(self.at) { indentation } else { self.character(self.at) };
        SyntaxError::new(span, "YAML indents with spaces, not tabs").because(SyntaxCause::Tab)
    }

    fn reserved_character(&self) -> SyntaxError {
        SyntaxError::new(
            self.rest_of_line(self.at),
            "a value cannot start with this character; put it in quotes",
        )
        .because(SyntaxCause::NeedsQuotes)
    }

    /// A second colon on a line is part of a value. A first one means that the line ran on from the last.
    fn stray_colon(&self) -> SyntaxError {
        if let Some(colon) = self.before().find(": ") {
            let value = self.before()[colon + 1..].trim_start();
            return SyntaxError::new(
                self.rest_of_line(self.at - value.len()),
                "a value that contains `: ` or ends with `:` must be in quotes",
            )
            .because(SyntaxCause::NeedsQuotes);
        }
        let above = self.source[..self.line().start()].trim_end();
        let above = line_around(self.source, above.len());
        let words = above.of(self.source).trim();
        if !words.contains(": ")
            && !words.starts_with(['#', '-'])
            && !words.ends_with(':')
            && !words.is_empty()
        {
            let span = self.rest_of_line(margin(self.source, above).end());
            return SyntaxError::new(span, "expected `key: value` here; a key ends with a colon and a space")
                .because(SyntaxCause::NoColon);
        }
        SyntaxError::new(
            Span::new(margin(self.source, self.line()).end(), self.at),
            "this key is indented more than the one above, which already has a value; line them up",
        )
        .because(SyntaxCause::Indentation)
    }

    fn out_of_place(&self) -> SyntaxError {
        if self.rest().trim().is_empty() || !self.before().trim().is_empty() {
            return SyntaxError::new(
                self.character(self.at),
                "unexpected text after a complete value; put the whole value in quotes",
            );
        }
        let span = self.rest_of_line(self.at);
        let key = span.of(self.source).split(':').next().unwrap_or_default();
        SyntaxError::new(
            Span::new(self.at, self.at + key.len()),
            "this line does not line up with the keys or items above it; check its indentation and its dash",
        )
        .because(SyntaxCause::Indentation)
    }

    fn in_brackets(&self, closer: char) -> SyntaxError {
        if self.source[self.opened..].contains(closer) && self.line().touches(self.opened) {
            return SyntaxError::new(self.character(self.at), format!("expected `,` or `{closer}` here"));
        }
        let is_closed_later = self.rest().contains(closer) && self.rest().starts_with(['"', '{', ':']);
        if is_closed_later {
            return SyntaxError::new(
                self.character(self.at),
                format!("expected `,` or `{closer}` before this"),
            );
        }
        SyntaxError::new(self.character(self.opened), format!("this bracket has no closing `{closer}`"))
    }
}
