//! One file for each debate: its trait, and the rival readings side by side.

pub mod byval;
pub mod deref_scope;
pub mod mergeable;
pub mod new_stores;
pub mod nofree;
pub mod nsz;
pub mod ordered_load;
pub mod poison_flow;
pub mod undef;
pub mod value_attribute;
