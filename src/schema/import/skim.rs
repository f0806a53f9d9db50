//! Passes over a CRD's schemas without parsing them.
//!
//! Schemas are nearly all of a CRD's text, and a run uses few of them. One is set aside only if it is in the
//! simple block style that generators write, and is sure both to parse and to import. At any doubt the
//! whole document goes to the real parser, so nothing is accepted here that would be refused there.

use memchr::memmem;

use crate::text::{Span, line_around};

const KEY: &str = "openAPIV3Schema:\n";
/// Followed by its number, this stands in the outline for a schema that was set aside.
pub(super) const STAND_IN: &str = "set-aside-by-kubescry-";

/// A document's text without its schemas, and where in `text` each of them is.
pub(super) fn outline(text: &str) -> Option<(String, Vec<Span>)> {
    let (mut outline, mut schemas, mut copied) = (String::new(), Vec::new(), 0);
    while let Some(found) = memmem::find(&text.as_bytes()[copied..], KEY.as_bytes()) {
        let (key, start) = (copied + found, copied + found + KEY.len());
        let margin = &text[line_around(text, key).start()..key];
        let schema = Span::new(start, start + sound_schema(&text[start..], margin.len())?);
        if margin.bytes().any(|byte| byte != b' ') || !is_printable(schema.of(text)) {
            return None;
        }
        outline.push_str(&text[copied..start - 1]);
        outline.push_str(&format!(" {STAND_IN}{}\n", schemas.len()));
        schemas.push(schema);
        copied = schema.end();
    }
    (!schemas.is_empty()).then(|| (outline + &text[copied..], schemas))
}

/// Whether YAML allows every character, and takes none but `\n` for a line break.
fn is_printable(text: &str) -> bool {
    let is_ascii = |byte: u8| (b' '..=b'~').contains(&byte) | (byte == b'\n') | (byte == b'\t');
    let is_allowed = |c: char| match c {
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => false,
        _ => c >= '\u{a0}' || is_ascii(c as u8),
    };
    // A fold has no branch, so it runs on many bytes at once.
    text.bytes().fold(true, |all, byte| all & is_ascii(byte)) || text.chars().all(is_allowed)
}

/// What the importer expects of a value.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Schema,
    Fields,
    TypeName,
    Data,
}

impl Role {
    fn under(self, key: &str) -> Self {
        match (self, key) {
            (Self::Fields, _) | (Self::Schema, "items" | "additionalProperties") => Self::Schema,
            (Self::Schema, "properties") => Self::Fields,
            (Self::Schema, "type") => Self::TypeName,
            _ => Self::Data,
        }
    }
}

#[derive(Clone, Copy)]
struct Collection {
    column: usize,
    is_list: bool,
    role: Role,
}

struct Skim<'t> {
    rest: &'t str,
    open: Vec<Collection>,
    /// The role of the value that a key or a dash still waits for.
    awaited: Option<Role>,
}

/// The length of the schema at the start of `text`, whose key stands in `column`.
fn sound_schema(text: &str, column: usize) -> Option<usize> {
    let outer = Collection { column, is_list: false, role: Role::Data };
    let mut skim = Skim { rest: text, open: vec![outer], awaited: Some(Role::Schema) };
    while let Some((indent, content)) = skim.peek() {
        let is_content = !content.is_empty() && !content.starts_with('#');
        if is_content && indent <= column {
            require(!content.starts_with('\t'))?;
            break;
        }
        skim.pass(indent, content);
        if is_content {
            skim.line(indent, content)?;
        }
    }
    (skim.open.len() > 1).then_some(text.len() - skim.rest.len())
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

impl<'t> Skim<'t> {
    /// The next line's indentation, and the rest of it.
    fn peek(&self) -> Option<(usize, &'t str)> {
        let bytes = Some(self.rest.as_bytes()).filter(|bytes| !bytes.is_empty())?;
        let whole = bytes.as_chunks::<8>().0.iter().take_while(|&eight| eight == b"        ").count() * 8;
        let indent = whole + bytes[whole..].iter().take_while(|&&byte| byte == b' ').count();
        let end = memchr::memchr(b'\n', &bytes[indent..]).map_or(bytes.len(), |at| indent + at);
        Some((indent, &self.rest[indent..end]))
    }

    fn pass(&mut self, indent: usize, content: &str) {
        self.rest = self.rest.get(indent + content.len() + 1..).unwrap_or_default();
    }

    /// Takes the next line that is not blank, if it is indented further than `column`.
    fn continuation(&mut self, column: usize) -> Option<&'t str> {
        loop {
            let (indent, content) =
                self.peek().filter(|&(indent, content)| indent > column || content.is_empty())?;
            self.pass(indent, content);
            if !content.is_empty() {
                return Some(content);
            }
        }
    }

    fn line(&mut self, mut column: usize, mut content: &'t str) -> Option<()> {
        if let Some(item) = content.strip_prefix("- ") {
            self.enter(column, true)?;
            if entry(item).is_none() {
                return self.scalar(item, column, Role::Data);
            }
            (self.awaited, column, content) = (Some(Role::Data), column + 2, item);
        }
        let (key, value) = entry(content)?;
        let role = self.enter(column, false)?.under(key);
        if value.is_empty() {
            self.awaited = Some(role);
            return Some(());
        }
        self.scalar(value, column, role)
    }

    /// Opens or finds the collection that a key or a dash in `column` belongs to, and gives its role.
    fn enter(&mut self, column: usize, is_list: bool) -> Option<Role> {
        const DEEPEST: usize = 200;
        let outer = self.open.last()?.column;
        if let Some(role) = self.awaited.take().filter(|_| column > outer || (column == outer && is_list)) {
            require(self.open.len() < DEEPEST && role != Role::TypeName && (role == Role::Data || !is_list))?;
            self.open.push(Collection { column, is_list, role });
        }
        let has_ended = |open: &mut Collection| {
            open.column > column || (open.column == column && open.is_list && !is_list)
        };
        while self.open.pop_if(has_ended).is_some() {}
        self.open.last().filter(|open| open.column == column && open.is_list == is_list).map(|open| open.role)
    }

    /// A value that starts on the line of its key or dash, which stands in `column`.
    fn scalar(&mut self, value: &'t str, column: usize, role: Role) -> Option<()> {
        match (role, value) {
            (Role::TypeName, "object" | "array" | "string" | "integer" | "number" | "boolean")
            | (Role::Schema, "true" | "false")
            | (Role::Schema | Role::Fields | Role::Data, "{}")
            | (Role::Data, "[]") => Some(()),
            (Role::Data, "|" | "|-" | "|+" | ">" | ">-" | ">+") => self.block(column),
            (Role::Data, _) if value.starts_with(['"', '\'']) => self.quoted(value, column),
            (Role::Data, _) => self.plain(value, column),
            _ => None,
        }
    }

    fn block(&mut self, column: usize) -> Option<()> {
        let (margin, _) = self
            .peek()
            .filter(|&(indent, first)| indent > column && !first.is_empty() && !first.starts_with('\t'))?;
        while let Some((indent, content)) =
            self.peek().filter(|&(indent, content)| indent >= margin || content.is_empty())
        {
            self.pass(indent, content);
        }
        Some(())
    }

    fn quoted(&mut self, value: &'t str, column: usize) -> Option<()> {
        let (&quote, mut rest) = value.as_bytes().split_first()?;
        let escape = if quote == b'"' { b'\\' } else { quote };
        loop {
            let special = memchr::memchr3(quote, escape, b'\t', rest).map_or(&[][..], |at| &rest[at..]);
            rest = match special {
                [] | [b'\\'] => self.continuation(column)?.as_bytes(),
                [last] if *last == quote => return Some(()),
                [b'\'', b'\'', rest @ ..] | [b'\\', b'\\' | b'"' | b'n' | b't' | b'r' | b' ', rest @ ..] => {
                    rest
                }
                [b'\\', b'u', first @ b'0'..=b'9', rest @ ..] => {
                    require(rest.get(..3)?.iter().chain([first]).all(u8::is_ascii_hexdigit))?;
                    rest
                }
                _ => return None,
            };
        }
    }

    fn plain(&mut self, value: &'t str, column: usize) -> Option<()> {
        let is_indicator = match value.as_bytes() {
            [b'-', second, ..] => *second == b' ',
            [first, ..] => b"-?:,[]{}#&*!|>%@` ".contains(first),
            [] => true,
        };
        let unsigned = value.trim_start_matches(['+', '-']).trim_end();
        require(
            !is_indicator && !unsigned.eq_ignore_ascii_case(".inf") && !unsigned.eq_ignore_ascii_case(".nan"),
        )?;
        let mut line = Some(value);
        while let Some(bytes) = line.map(str::as_bytes) {
            let ends_scalar = |at: usize| match bytes[at] {
                b':' => bytes.get(at + 1).is_none_or(|&next| next == b' '),
                b'#' => at == 0 || bytes[at - 1] == b' ',
                _ => true,
            };
            require(!memchr::memchr3_iter(b':', b'#', b'\t', bytes).any(ends_scalar))?;
            line = self.continuation(column);
        }
        Some(())
    }
}

/// The key and the value of a line whose key is a simple word.
fn entry(content: &str) -> Option<(&str, &str)> {
    const LONGEST_KEY: usize = 128;
    let quote = if content.starts_with(['"', '\'']) { &content[..1] } else { "" };
    let body = &content[quote.len()..];
    let is_in_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'-' | b'.' | b'/');
    let (key, rest) = body.split_at(body.bytes().take_while(is_in_word).count());
    let is_word = key.starts_with(|c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '$'));
    require(is_word && key.len() <= LONGEST_KEY && !key.eq_ignore_ascii_case("null"))?;
    match rest.strip_prefix(quote)?.strip_prefix(':')? {
        "" => Some((key, "")),
        value => Some((key, value.strip_prefix(' ')?)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::schema::import::{Dialect, Importer};
    use crate::yaml;

    const GENERATED: &str = r#"schema:
  openAPIV3Schema:
    description: |-
      A café.

      	Indented: with # all sorts
    properties:
      "y":
        description: 'It''s long: and
          goes on'
        items:
          additionalProperties: true
        type: array
      # A comment.
      size:
        default: {}
        description: plain words, a:b and a#b
          that go on
        pattern: "^\\d\u00e9\
          \ more"
    required:
    - size
    type: object
    x-kubernetes-validations:
      - message: -1
        rule: >
          self.size > 0
served: true
"#;

    #[test]
    fn generated_style_is_set_aside() {
        let (outline, _) = outline(GENERATED).unwrap();
        assert_eq!(outline, format!("schema:\n  openAPIV3Schema: {STAND_IN}0\nserved: true\n"));
    }

    fn damage() -> impl Strategy<Value = (usize, usize, &'static str)> {
        const PIECES: &[&str] = &[
            "",
            " ",
            "  ",
            "\n",
            "\n    ",
            "\n      ",
            "\n        ",
            "\t",
            ":",
            ": ",
            "- ",
            "#",
            " #",
            "'",
            "\"",
            "\\",
            "|",
            ">",
            "[",
            "{",
            "}",
            "&a ",
            "*a",
            "!",
            "%",
            "?",
            "\r",
            "\u{85}",
            "\u{2028}",
            "\0",
            "null",
            ".inf",
            "type: ",
            "properties:",
            "<<",
        ];
        (0..GENERATED.len(), prop_oneof![0..3usize, 0..20usize], proptest::sample::select(PIECES))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn what_is_set_aside_parses_and_imports_as_it_would_in_place(damages in prop::collection::vec(damage(), 1..4)) {
            let mut text = GENERATED.to_owned();
            for (at, len, piece) in damages {
                text.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + len), piece);
            }
            let Some((outline, schemas)) = outline(&text) else { return Ok(()) };
            let read = |text: &str, path: &str| {
                let document = yaml::documents(text).next().filter(|document| document.error().is_none())?;
                if path.is_empty() { document.root() } else { document.root()?.at(path) }.map(|node| node.to_json())
            };
            if read(&outline, "schema.openAPIV3Schema").is_some_and(|stand_in| stand_in == format!("{STAND_IN}0")) {
                let schema = read(schemas[0].of(&text), "");
                prop_assert_eq!(&schema, &read(&text, "schema.openAPIV3Schema"), "{}", text);
                prop_assert!(Importer::default().import(&schema.unwrap(), Dialect::Structural).is_ok(), "{}", text);
            }
        }
    }
}
