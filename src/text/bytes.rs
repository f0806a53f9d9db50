/// `a == b` without the call to `memcmp`, which costs more than comparing a field's name does.
#[inline]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk::<N>() && a.last_chunk::<N>() == b.last_chunk::<N>()
    }
    a.len() == b.len()
        && match a.len() {
            4..=8 => same_ends::<4>(a, b),
            9..=16 => same_ends::<8>(a, b),
            _ => a.first() == b.first() && a == b,
        }
}

/// `text.split_once('.')`, at a cost that suits a path of a few short names.
#[inline]
pub fn split_at_dot(text: &str) -> Option<(&str, &str)> {
    text.bytes().position(|byte| byte == b'.').map(|dot| (&text[..dot], &text[dot + 1..]))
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
        for len in 1..20 {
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
