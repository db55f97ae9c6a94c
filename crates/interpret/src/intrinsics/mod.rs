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
        if let Some(operation) = name.strip_prefix("vector.reduce.") {
            return Ok(self.reduce(operation, site)?.into());
        }
        // These at most move floats, so their flags apply to the result.
        for family in [Self::memory_intrinsic, Self::integer_intrinsic, Self::general_intrinsic, Self::vector_intrinsic]
        {
            if let Some(mut value) = family(self, name, site)? {
                self.flag_value(site.ty, &mut value, site.call.fast_math)?;
                return Ok(value);
            }
        }
        self.float_intrinsic(name, site)?.map_or_else(|| unmodelled(format!("@llvm.{name}")), Ok)
    }
}
