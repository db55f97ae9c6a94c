//! "Intrinsic Functions".

mod float;
mod general;
mod integer;
mod memory;
mod vector;

use crate::calls::site::CallSite;
use crate::machine::Machine;
use crate::stop::{Result, unmodelled};
use crate::value::Value;

impl<'m> Machine<'m, '_> {
    /// `name` has no `llvm.` and no type suffixes. Each family gives `None` for a name that is not its own.
    pub fn intrinsic(&mut self, name: &str, site: &CallSite<'m>) -> Result<Value> {
        let families = [
            Self::memory_intrinsic,
            Self::integer_intrinsic,
            Self::general_intrinsic,
            Self::vector_intrinsic,
            Self::float_intrinsic,
        ];
        for family in families {
            if let Some(value) = family(self, name, site)? {
                return Ok(value);
            }
        }
        unmodelled(format!("@llvm.{name}"))
    }
}
