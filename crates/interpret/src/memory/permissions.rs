//! What the calls in progress have promised about memory, as a whole and through each pointer parameter.

use llrefine_ir::{Access, Attributes, MemoryEffects, Metadata, ValueAttributes};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bits::small;
use crate::value::Provenance;

/// A call in progress. Both the call site's attributes and the callee's hold.
pub(crate) struct Activation<'m> {
    pub attributes: [&'m Attributes; 2],
    pub effects: MemoryEffects,
    /// Objects from this number on were made during the call.
    pub first_object: u32,
    /// Where its parameters start in [`Permissions::live`].
    pub first_parameter: usize,
    /// The call's aliasing metadata, the depth of the frame that holds the call, and the step at which it was made.
    pub promises: Option<(&'m Metadata, usize, u64)>,
}

impl Activation<'_> {
    pub fn has(&self, attribute: impl Fn(&llrefine_ir::FunctionAttributes) -> bool) -> bool {
        self.attributes.iter().any(|it| attribute(&it.function))
    }
}

/// How a byte has been accessed during a call with a `noalias` parameter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub through_parameter: bool,
    pub otherwise: bool,
    pub is_modified: bool,
}

/// A pointer parameter of a call in progress.
pub(crate) struct Parameter<'m> {
    pub number: u32,
    /// The position of its call in [`Permissions::calls`].
    pub call: usize,
    pub attributes: [&'m ValueAttributes; 2],
    pub object: u32,
    pub address: u64,
    pub uses: FxHashMap<u64, Uses>,
    /// The addresses in its `initializes` ranges that have been written.
    pub initialised: FxHashSet<u64>,
    /// The addresses written through it, if it is dead on unwind or on return.
    pub written: FxHashSet<u64>,
}

impl Parameter<'_> {
    pub fn has(&self, attribute: impl Fn(&ValueAttributes) -> bool) -> bool {
        self.attributes.into_iter().any(attribute)
    }

    pub fn access(&self) -> Access {
        self.attributes[0].access.and(self.attributes[1].access)
    }

    pub fn must_initialise(&self, address: u64) -> bool {
        let offset = address.wrapping_sub(self.address).cast_signed();
        self.has(|it| it.initializes.iter().any(|&(start, end)| (start..end).contains(&offset)))
            && !self.initialised.contains(&address)
    }
}

/// What stays of a parameter for as long as a pointer may be based on it.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// The parameter that its argument was based on, or zero.
    pub parent: u32,
    /// Its position in [`Permissions::live`], while its call lasts.
    pub live: Option<u32>,
    /// What `captures` allows once the call is over.
    pub afterwards: Access,
}

#[derive(Default)]
pub(crate) struct Permissions<'m> {
    /// The calls in progress that promise anything, outermost first.
    pub calls: Vec<Activation<'m>>,
    pub live: Vec<Parameter<'m>>,
    /// Parameter `n` is at `n - 1`.
    pub links: Vec<Link>,
}

impl<'m> Permissions<'m> {
    /// The parameters that a pointer is based on, innermost first.
    pub fn chain(&self, provenance: Provenance) -> impl Iterator<Item = Link> + Clone + use<'_, 'm> {
        let link = |number: u32| Some(self.links[number.checked_sub(1)? as usize]);
        std::iter::successors(link(provenance.parameter), move |it| link(it.parent))
    }

    /// Those whose calls are in progress.
    pub fn parameters(&self, provenance: Provenance) -> impl Iterator<Item = &Parameter<'m>> + Clone {
        self.chain(provenance).filter_map(|link| Some(&self.live[link.live? as usize]))
    }

    /// Bases a pointer on a new parameter of the innermost call.
    pub fn add(&mut self, attributes: [&'m ValueAttributes; 2], provenance: Provenance, address: u64) -> Provenance {
        let allowed = |it: &ValueAttributes| Access {
            read: it.captures.other.read_provenance,
            write: it.captures.other.provenance,
        };
        let (number, live) = (small(self.links.len() + 1), Some(small(self.live.len())));
        let afterwards = allowed(attributes[0]).and(allowed(attributes[1]));
        self.links.push(Link { parent: provenance.parameter, live, afterwards });
        let (call, object) = (self.calls.len() - 1, provenance.object);
        let (uses, initialised, written) = Default::default();
        self.live.push(Parameter { number, call, attributes, object, address, uses, initialised, written });
        Provenance { parameter: number, ..provenance }
    }

    /// What all calls in progress allow a callee to do to some memory that no argument of theirs points to.
    pub fn effects(&self) -> MemoryEffects {
        self.calls.iter().fold(MemoryEffects::default(), |all, call| both(all, call.effects))
    }
}

/// "The intersection of their implied semantics applies."
pub(crate) fn both(one: MemoryEffects, other: MemoryEffects) -> MemoryEffects {
    MemoryEffects {
        argument: one.argument.and(other.argument),
        inaccessible: one.inaccessible.and(other.inaccessible),
        errno: one.errno.and(other.errno),
        other: one.other.and(other.other),
    }
}
