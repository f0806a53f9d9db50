/// `a == b` without the call to `memcmp`, which costs more than comparing a field's name does.
#[inline]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk::<N>() && a.last_chunk::<N>() == b.last_chunk::<N>()
    }
    a.len() == b.len()
        && match a.len() {
            0 => true,
            1..=3 => a[0] == b[0] && a[a.len() / 2] == b[a.len() / 2] && a.last() == b.last(),
            4..=8 => same_ends::<4>(a, b),
            9..=16 => same_ends::<8>(a, b),
            17..=32 => same_ends::<16>(a, b),
            _ => a == b,
        }
}

/// `text.split_once` at an ASCII character, at a cost that suits a few short names.
#[inline]
pub fn split_at_first(text: &str, ascii: u8) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == ascii).map(|at| (&text[..at], &text[at + 1..]))
}

/// `text.rsplit_once('.')`, likewise.
#[inline]
pub fn split_at_last_dot(text: &str) -> Option<(&str, &str)> {
    text.bytes().rposition(|byte| byte == b'.').map(|dot| (&text[..dot], &text[dot + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_is_seen_at_any_length_and_place() {
        for len in 1..40 {
            let plain = vec![b'a'; len];
            assert!(same_bytes(&plain, &plain.clone()) && !same_bytes(&plain, &plain[1..]));
            for at in 0..len {
                let mut changed = plain.clone();
                changed[at] = b'b';
                assert!(!same_bytes(&plain, &changed), "{len} {at}");
            }
        }
    }
}
