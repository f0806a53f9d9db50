use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

pub const MAX_INPUT_BYTES: u64 = 512 * 1024 * 1024;

/// A file's text, with what it takes to write the same bytes back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Without a byte order mark, and with line endings as they are.
    pub text: String,
    /// The encoding that a byte order mark named. Without one the file is UTF-8.
    pub marked_as: Option<&'static Encoding>,
    /// Whether invalid bytes became U+FFFD, as they do in kubectl. Saving the text would then lose them.
    pub is_lossy: bool,
}

impl Contents {
    pub fn decode(bytes: Vec<u8>) -> Self {
        let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let (decoded, _, is_lossy) = UTF_8.decode(&bytes);
        let text = match decoded {
            // Most input is its own text, and a copy would double the memory that a large one takes.
            Cow::Borrowed(text) if text.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
            text => text.into_owned(),
        };
        Self { text, marked_as, is_lossy }
    }
}

pub fn read_file(path: &Path) -> io::Result<Contents> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    read_limited(file, size as usize)
}

pub fn read_stream(stream: impl Read) -> io::Result<Contents> {
    read_limited(stream, 0)
}

fn read_limited(stream: impl Read, expected: usize) -> io::Result<Contents> {
    let mut bytes = Vec::new();
    // One spare byte lets the read find the end without growing the buffer.
    bytes.try_reserve_exact(expected + 1)?;
    stream.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_INPUT_BYTES { Err(too_large()) } else { Ok(Contents::decode(bytes)) }
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 512 MiB, the limit for one input")
}
