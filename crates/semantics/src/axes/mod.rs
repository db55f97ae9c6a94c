//! One file for each debate: its trait, and the rival readings side by side.

pub mod byval;
pub mod deref_scope;
pub mod fence;
pub mod mergeable;
pub mod new_stores;
pub mod nofree;
pub mod nsz;
pub mod odd_stores;
pub mod ordered_load;
pub mod poison_flow;
pub mod punning;
pub mod undef;
pub mod value_attribute;
pub mod volatile;
pub mod vscale;
