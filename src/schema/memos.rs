//! Values that other modules derive from a graph's nodes, made when first asked for.

use std::any::Any;
use std::sync::OnceLock;

/// Room is made for this many nodes at a time, because a run uses few of the bundle's.
const BLOCK: usize = 64;

type Memo = OnceLock<Box<dyn Any + Send + Sync>>;
type Block = OnceLock<Box<[Memo; BLOCK]>>;

#[derive(Default)]
pub(super) struct Memos(OnceLock<Box<[Block]>>);

impl Memos {
    /// The value of one node among `count`, or `None` if it holds one of another type.
    #[inline]
    pub fn get<T: Any + Send + Sync>(
        &self,
        node: usize,
        count: usize,
        make: impl FnOnce() -> T,
    ) -> Option<&T> {
        let blocks = self.0.get_or_init(|| (0..count.div_ceil(BLOCK)).map(|_| Block::new()).collect());
        let block = blocks.get(node / BLOCK)?.get_or_init(|| Box::new([const { Memo::new() }; BLOCK]));
        block[node % BLOCK].get_or_init(|| Box::new(make())).downcast_ref()
    }
}
