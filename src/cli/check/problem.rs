//! A diagnostic with all that a report says about it, so that the text need not be kept.

use std::ops::Range;
use std::sync::OnceLock;

use super::ruler::Ruler;
use crate::analysis::{Withheld, helm_source, mentions_secret};
use crate::cli::prose::HIDDEN;
use crate::parallel;
use crate::text::words::inert;
use crate::text::{Position, Span};
use crate::validate::{Diagnostic, Rule, Severity};
use crate::yaml::{self, Chunk, Object, Stream};

/// Holds nothing of a Secret's values.
pub struct Problem {
    pub severity: Severity,
    pub rule: Rule,
    pub message: String,
    pub path: String,
    /// Such as `Deployment/web`.
    pub object: Option<String>,
    /// The chart template that Helm says this was rendered from.
    pub template: Option<String>,
    pub place: Place,
    pub related: Vec<(Place, String)>,
    pub fix: Option<OfferedFix>,
}

pub struct OfferedFix {
    pub title: String,
    pub is_safe: bool,
}

/// Lines and columns count from 1, as reports do.
pub struct Place {
    pub start: Position,
    pub end: Position,
    /// The line that it starts on, inert, and cut short if it is long.
    pub excerpt: String,
    /// Where it is in the excerpt.
    pub underline: Range<usize>,
    /// The line before, if the problem may show it.
    pub above: Option<String>,
}

impl Problem {
    /// The message, with the template for formats that have no other place for it.
    pub fn full_message(&self) -> String {
        match &self.template {
            Some(template) => format!("{} (rendered from {template})", self.message),
            None => self.message.clone(),
        }
    }
}

/// `diagnostics` are in the order of the text.
pub fn locate(stream: &Stream, diagnostics: &[Diagnostic]) -> Vec<Problem> {
    const MICROS_A_DOCUMENT: usize = 16;
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let source = Source::new(stream.text, stream.chunks());
    let documents: Vec<&[Diagnostic]> =
        diagnostics.chunk_by(|a, b| source.chunk_of(a.span) == source.chunk_of(b.span)).collect();
    parallel::flat_map(&documents, documents.len() * MICROS_A_DOCUMENT, |found| source.problems(found))
}

struct Source<'t> {
    text: &'t str,
    chunks: &'t [Chunk],
    ruler: Ruler<'t>,
    has_secret: OnceLock<bool>,
    /// For the documents that related places lead to.
    withheld: Vec<OnceLock<Withheld>>,
}

impl<'t> Source<'t> {
    fn new(text: &'t str, chunks: &'t [Chunk]) -> Self {
        let withheld = chunks.iter().map(|_| OnceLock::new()).collect();
        Self { text, chunks, ruler: Ruler::new(text), has_secret: OnceLock::new(), withheld }
    }

    fn chunk_of(&self, span: Span) -> usize {
        self.chunks.partition_point(|chunk| chunk.span.start() <= span.start()).saturating_sub(1)
    }

    fn withheld(&self, chunk: usize, parsed: Option<&yaml::Document>) -> &Withheld {
        let has_secret = || *self.has_secret.get_or_init(|| mentions_secret(self.text));
        self.withheld[chunk].get_or_init(|| match parsed {
            Some(document) => Withheld::in_document(self.text, document, has_secret),
            None => Withheld::in_document(self.text, &yaml::parse(self.text, self.chunks[chunk]), has_secret),
        })
    }

    /// The problems of one document.
    fn problems(&self, diagnostics: &[Diagnostic]) -> Vec<Problem> {
        let chunk = diagnostics.first().map_or(0, |first| self.chunk_of(first.span));
        let document = yaml::parse(self.text, self.chunks[chunk]);
        let withheld = self.withheld(chunk, Some(&document));
        let objects = document.objects();
        let template = helm_source(document.span().of(self.text));
        let problem = |found: &Diagnostic| {
            let secret = withheld.within(found.span).next().map(|_| found.span.of(self.text));
            let scrub = |words: &str| secret.map_or_else(|| words.into(), |secret| without(words, secret));
            let has_context = found.rule == Rule::Syntax || !found.related.is_empty();
            let place = |span| Place {
                above: has_context.then(|| self.line_above(span)).flatten(),
                ..self.place(span)
            };
            let after = objects.partition_point(|object| object.node.span().start() <= found.span.start());
            Problem {
                severity: found.severity,
                rule: found.rule,
                message: scrub(&found.message),
                path: secret.map_or_else(|| found.path.clone(), |secret| path_without(&found.path, secret)),
                object: after.checked_sub(1).and_then(|at| label(objects[at], withheld)),
                template: template.map(Into::into),
                place: place(found.span),
                related: found.related.iter().map(|other| (place(other.span), scrub(&other.label))).collect(),
                fix: found
                    .fix
                    .as_ref()
                    .map(|fix| OfferedFix { title: scrub(&fix.title), is_safe: fix.is_safe }),
            }
        };
        diagnostics.iter().map(problem).collect()
    }

    fn line_above(&self, span: Span) -> Option<String> {
        let above = self.ruler.line_above(span.start())?;
        let is_in_document = self.chunks[self.chunk_of(span)].span.start() <= above.start();
        is_in_document.then(|| self.place(above).excerpt)
    }

    fn place(&self, span: Span) -> Place {
        const BEFORE: usize = 80;
        const AFTER: usize = 120;
        let chunk = self.chunk_of(span);
        let (document, withheld) = (self.chunks[chunk].span, self.withheld(chunk, None));
        let line = self.ruler.line_near(span.start());
        let from = line.start().max(document.start()).max(span.start().saturating_sub(BEFORE));
        let to = line.end().min(document.end()).min(span.start() + AFTER);
        let (from, to) = (self.text.floor_char_boundary(from), self.text.floor_char_boundary(to));
        // An underline that starts or ends in a hidden value takes in all of it.
        let mut marked = Span::new(span.start().min(to), span.end().min(to));
        for hidden in withheld.within(Span::new(from, to)) {
            if hidden.start() < marked.end().max(marked.start() + 1) && marked.start() < hidden.end() {
                marked = marked.cover(hidden);
            }
        }
        let mut excerpt = String::from(if from > line.start() { "…" } else { "" });
        let mut append = |part: Span| {
            let mut shown = part.start();
            for hidden in withheld.within(part).filter(|hidden| !hidden.is_empty()) {
                let indent = hidden.len() - hidden.of(self.text).trim_start().len();
                excerpt.push_str(&inert(Span::new(shown, hidden.start() + indent).of(self.text)));
                excerpt.push_str(HIDDEN);
                shown = hidden.end();
            }
            excerpt.push_str(&inert(Span::new(shown, part.end()).of(self.text)));
            excerpt.len()
        };
        let underline = append(Span::new(from, marked.start()))..append(marked);
        append(Span::new(marked.end(), to));
        excerpt.push_str(if to < line.end() { "…" } else { "" });
        Place {
            start: self.ruler.position(span.start()),
            end: self.ruler.position(span.end()),
            excerpt,
            underline,
            above: None,
        }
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

/// `words` without any quotation that has to do with the `secret` text.
fn without(words: &str, secret: &str) -> String {
    let secret = inert(secret.trim_matches(['"', '\'', '*']));
    let is_leak = |quotation: &str| {
        let quotation = quotation.trim_end_matches('…').trim_matches('"');
        quotation.contains(&*secret) || (quotation.len() > 2 && secret.contains(quotation))
    };
    let pieces = words.split('`').enumerate();
    let pieces = pieces.map(|(at, piece)| if at % 2 == 1 && is_leak(piece) { HIDDEN } else { piece });
    pieces.collect::<Vec<_>>().join("`")
}

/// A path ends in a secret when a value was read as a key.
fn path_without(path: &str, secret: &str) -> String {
    let key = secret.trim_matches(['"', '\'']);
    let by_text = path
        .trim_end_matches(']')
        .strip_suffix(key)
        .filter(|rest| rest.is_empty() || rest.ends_with(['.', '[']));
    // The underline may hold only a part of such a key.
    let Some(start) = by_text.map(str::len).into_iter().chain(path.find([' ', ':', '='])).min() else {
        return path.into();
    };
    path[..path[..start].rfind(['.', '[']).unwrap_or(0)].into()
}
