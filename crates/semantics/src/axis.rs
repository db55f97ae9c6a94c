//! An axis, and the variants that have been defined on each.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

/// An axis whose variants implement the trait `T`.
pub struct Axis<T: ?Sized> {
    pub(crate) index: usize,
    pub(crate) implemented: PhantomData<fn(&T)>,
}

impl<T: ?Sized> Clone for Axis<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Axis<T> {}

pub(crate) struct Variant {
    pub name: String,
    pub rule: String,
    /// A `Box<dyn Trait>` for the axis's trait.
    pub encoder: Box<dyn Any + Send + Sync>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub name: Arc<str>,
    pub about: String,
    /// The first is the default.
    pub variants: Vec<Arc<Variant>>,
}

/// By axis, in the order defined.
#[derive(Clone)]
pub(crate) struct Variants(pub Vec<Entry>);

impl Variants {
    pub(crate) fn define<T: ?Sized + Send + Sync + 'static>(
        &mut self,
        axis: Axis<T>,
        name: &str,
        rule: &str,
        encoder: Box<T>,
    ) {
        let variant = Variant { name: name.into(), rule: rule.into(), encoder: Box::new(encoder) };
        self.0[axis.index].variants.push(Arc::new(variant));
    }
}
