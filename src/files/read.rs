use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::string::FromUtf8Error;

use encoding_rs::{Encoding, UTF_8};

pub const MAX_INPUT_BYTES: u64 = 512 * 1024 * 1024;

/// A file's text, with what it takes to write the same bytes back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Without a byte order mark, and with line endings as they are unless `has_cr_endings`.
    pub text: String,
    /// Whether the file's lines end in CR alone. In the text they end in LF.
    pub has_cr_endings: bool,
    /// The encoding that a byte order mark named. Without one the file is UTF-8.
    pub marked_as: Option<&'static Encoding>,
    /// Whether invalid bytes became U+FFFD, as they do in kubectl. Saving the text would then lose them.
    pub is_lossy: bool,
}

impl Contents {
    pub fn decode(bytes: Vec<u8>) -> Self {
        let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        // Most input is its own text, and a copy would double the memory that a large one takes.
        let (text, is_lossy) = match String::from_utf8(bytes) {
            Ok(text) if marked_as.is_none() => (text, false),
            other => {
                let bytes = other.map_or_else(FromUtf8Error::into_bytes, String::into_bytes);
                let (text, _, is_lossy) = UTF_8.decode(&bytes);
                (text.into_owned(), is_lossy)
            }
        };
        let has_cr_endings = !text.contains('\n') && text.contains('\r') && is_one_document(&text);
        let text = if has_cr_endings { text.replace('\r', "\n") } else { text };
        Self { text, has_cr_endings, marked_as, is_lossy }
    }

    /// `text`, edited from these contents, with the file's own line endings.
    pub(super) fn with_own_endings<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.has_cr_endings && is_one_document(text) {
            text.replace('\n', "\r").into()
        } else {
            text.into()
        }
    }
}

/// kubectl finds `---` only between LFs, so only a text with none to find means the same with CR as with LF.
fn is_one_document(text: &str) -> bool {
    let lines = text.split(['\r', '\n']).skip_while(|line| line.is_empty() || line.starts_with('#'));
    !text.starts_with("---") && !lines.skip(1).any(|line| line.starts_with("---"))
}

pub fn read_file(path: &Path) -> io::Result<Contents> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_INPUT_BYTES {
        return Err(too_large());
    }
    read_limited(&file, read_in_parts(&file, size as usize)?, size as usize)
}

/// Most of the time to read a large file goes to the first touch of each page, which the cores can share.
#[cfg(unix)]
fn read_in_parts(mut file: &File, size: usize) -> io::Result<Vec<u8>> {
    use std::io::{Seek, SeekFrom};
    use std::os::unix::fs::FileExt;
    use zerocopy::FromZeros;

    const PART: usize = 1024 * 1024;
    const MICROS_A_PART: usize = 400;
    // Whole parts only: the rest is read to the end, wherever that is by then.
    let mut bytes = u8::new_vec_zeroed(size + 1).map_err(|_| io::ErrorKind::OutOfMemory)?;
    bytes.truncate(size - size % PART);
    let parts = bytes.chunks_mut(PART).enumerate().collect();
    let read = |(place, part): (usize, &mut [u8])| file.read_exact_at(part, (place * PART) as u64);
    if crate::parallel::map(parts, size / PART * MICROS_A_PART, read).iter().any(Result::is_err) {
        // It may have shrunk. Reading it from the start gives what it now holds, or the error.
        bytes.clear();
    }
    if !bytes.is_empty() {
        file.seek(SeekFrom::Start(bytes.len() as u64))?;
    }
    Ok(bytes)
}

#[cfg(not(unix))]
fn read_in_parts(_: &File, _: usize) -> io::Result<Vec<u8>> {
    Ok(Vec::new())
}

pub fn read_stream(stream: impl Read) -> io::Result<Contents> {
    read_limited(stream, Vec::new(), 0)
}

/// Reads on from `bytes`, to a length that is likely to be `expected`.
fn read_limited(mut stream: impl Read, mut bytes: Vec<u8>, expected: usize) -> io::Result<Contents> {
    // Room costs nothing until it is written, so a few long steps take less memory than doubling does.
    let steps = [12, 9, 6, 3, 2, 1, 0].map(|halvings| MAX_INPUT_BYTES as usize >> halvings);
    for length in [expected].into_iter().chain(steps.into_iter().filter(|&step| step > expected)) {
        // One spare byte lets the read find the end without growing the buffer.
        let room = length + 1 - bytes.len();
        if let Err(no_memory) = bytes.try_reserve_exact(room) {
            // More memory would not help if the input is past the limit.
            let allowed = MAX_INPUT_BYTES - bytes.len() as u64;
            let rest = io::copy(&mut stream.take(allowed + 1), &mut io::sink())?;
            return Err(if rest > allowed { too_large() } else { no_memory.into() });
        }
        if stream.by_ref().take(room as u64).read_to_end(&mut bytes)? < room {
            return Ok(Contents::decode(bytes));
        }
    }
    Err(too_large())
}

fn too_large() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 512 MiB, the limit for one input")
}
