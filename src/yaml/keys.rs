//! Settles which of a mapping's equal keys counts: the last.

use std::hash::{BuildHasher, RandomState};

use hashbrown::hash_table::{Entry, HashTable};

use super::document::{Oddity, Stored};
use crate::text::same_bytes;

/// Removes each of the entries from `first` on whose key comes again, and notes those that the author lost.
pub(super) fn drop_overridden(
    nodes: &mut Vec<Stored>,
    first: usize,
    strings: &str,
    oddities: &mut Vec<Oddity>,
) {
    let entries = &nodes[first..];
    let repeats = repeats(entries, strings.as_bytes());
    if repeats.is_empty() {
        return;
    }
    let mut is_overridden = vec![false; entries.len()];
    for (earlier, later) in repeats {
        is_overridden[earlier] = true;
        let (earlier, later) = (entries[earlier], entries[later]);
        if !earlier.is_merged && !later.is_merged {
            oddities.push(Oddity::DuplicateKey { first: earlier.key_span, again: later.key_span });
        }
    }
    let mut is_overridden = is_overridden.into_iter();
    nodes.extract_if(first.., |_| is_overridden.next() == Some(true)).for_each(drop);
}

/// For each entry whose key has come before, the place of the last that had it, and its own.
fn repeats(entries: &[Stored], strings: &[u8]) -> Vec<(usize, usize)> {
    const FEW: usize = 24;
    let key = |at: usize| &strings[entries[at].key.range()];
    let is_same = |a: usize, b: usize| entries[a].key_tag == entries[b].key_tag && same_bytes(key(a), key(b));
    let places = 0..entries.len();
    if entries.len() <= FEW {
        return places.filter_map(|at| Some(((0..at).rfind(|&earlier| is_same(earlier, at))?, at))).collect();
    }
    // The table holds places and not keys, so that it stays in the cache for a million of them.
    let (hasher, mut latest) = (RandomState::new(), HashTable::<u32>::with_capacity(entries.len()));
    let hash = |&at: &u32| hasher.hash_one(key(at as usize));
    let repeat =
        |at: usize| match latest.entry(hash(&(at as u32)), |&other| is_same(other as usize, at), hash) {
            Entry::Occupied(mut known) => Some((std::mem::replace(known.get_mut(), at as u32) as usize, at)),
            Entry::Vacant(free) => {
                free.insert(at as u32);
                None
            }
        };
    places.filter_map(repeat).collect()
}
