//! What each pass of a pipeline did to each symbol. It works on LLVM's printed text, so its cost follows the changes.

mod difference;
mod gaps;
mod item;
mod records;
mod reliance;
mod slice;
mod snapshot;
mod timeline;
mod tokens;

pub use difference::{diff, locate};
pub use gaps::without_gap;
pub use item::{HEADER, Item, Name};
pub use records::{DUMP_OPTIONS, Dumps, PASS_MANAGER, Records, whole_module};
pub use reliance::{Reliance, reach};
pub use slice::{Slice, slice, whole};
pub use timeline::{History, Scope, Step};
