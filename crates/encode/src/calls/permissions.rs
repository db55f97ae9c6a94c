//! What a call's attributes allow the callee to do, as a set of behaviours.

use llrefine_ir::{Access, Attributes, Call, Components, Function, ValueAttributes};

/// Something that a callee may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    Reads,
    Writes,
    ReadsHidden,
    WritesHidden,
    ReadsErrno,
    WritesErrno,
    Unwinds,
    Diverges,
    Frees,
    Synchronises,
    CallsBack,
    /// It returns something other than a fresh object.
    Aliases,
    /// Only for an argument.
    Captures(Part),
    /// Only for an argument: the result may be based on it.
    Returns,
    /// Only for an argument: the result is something else.
    Strays,
}

impl Behaviour {
    fn bit(self) -> u32 {
        1 << match self {
            Self::Reads => 0,
            Self::Writes => 1,
            Self::ReadsHidden => 2,
            Self::WritesHidden => 3,
            Self::ReadsErrno => 4,
            Self::WritesErrno => 5,
            Self::Unwinds => 6,
            Self::Diverges => 7,
            Self::Frees => 8,
            Self::Synchronises => 9,
            Self::CallsBack => 10,
            Self::Aliases => 11,
            Self::Returns => 12,
            Self::Strays => 13,
            Self::Captures(part) => 14 + part as u32,
        }
    }

    /// The attribute that forbids it.
    pub fn keyword(self, of_argument: bool) -> &'static str {
        match self {
            Self::Reads if of_argument => "writeonly",
            Self::Writes if of_argument => "readonly",
            Self::Reads
            | Self::Writes
            | Self::ReadsHidden
            | Self::WritesHidden
            | Self::ReadsErrno
            | Self::WritesErrno => "memory",
            Self::Unwinds => "nounwind",
            Self::Diverges => "willreturn",
            Self::Frees => "nofree",
            Self::Synchronises => "nosync",
            Self::CallsBack => "norecurse",
            Self::Aliases => "noalias",
            Self::Strays => "returned",
            Self::Captures(_) | Self::Returns => "captures",
        }
    }

    /// What the callee does, for a report.
    pub fn complaint(self) -> &'static str {
        match self {
            Self::Reads | Self::ReadsHidden | Self::ReadsErrno => {
                "the callee reads memory that the attributes say it does not"
            }
            Self::Writes | Self::WritesHidden | Self::WritesErrno => {
                "the callee writes memory that the attributes say it does not"
            }
            Self::Unwinds => "the callee unwinds, which breaks `nounwind`",
            Self::Diverges => "the callee does not return, which breaks `willreturn`",
            Self::Frees => "the callee frees an object, which breaks `nofree`",
            Self::Synchronises => "the callee synchronises with another thread, which breaks `nosync`",
            Self::CallsBack => "the callee calls back, which breaks `norecurse` or `nocallback`",
            Self::Aliases => "the result is not a fresh object, which breaks `noalias`",
            Self::Strays => "the result is not the `returned` argument",
            Self::Captures(_) | Self::Returns => "the callee captures a pointer, which breaks `captures`",
        }
    }
}

/// The behaviours allowed, to the callee as a whole and through each argument.
#[derive(Clone, Debug)]
pub(crate) struct Permissions {
    whole: u32,
    arguments: Vec<u32>,
}

fn set(behaviours: impl IntoIterator<Item = (Behaviour, bool)>) -> u32 {
    behaviours.into_iter().filter(|(_, allowed)| *allowed).map(|(behaviour, _)| behaviour.bit()).sum()
}

impl Permissions {
    pub fn of(attributes: &Attributes, call: &Call, caller: &Function) -> Self {
        use Behaviour::*;
        let (flags, memory) = (&attributes.function, attributes.function.memory);
        let all = memory.argument.or(memory.inaccessible).or(memory.errno).or(memory.other);
        let argument = |parameter: &ValueAttributes, allowed: Access| {
            let access = if parameter.byval.is_some() { Access::NONE } else { parameter.access.and(allowed) };
            let by_value = parameter.byval.is_some();
            // With nowhere to write it and no way to throw it, the result is the only way out for a pointer.
            let can_keep = (all.write || !flags.nounwind) && !by_value;
            let captures = Part::ALL.map(|part| {
                let tells = !flags.willreturn && matches!(part, Part::Address | Part::Nullness) && !by_value;
                (Captures(part), (can_keep || tells) && part.is_in(parameter.captures.other))
            });
            let returns = parameter.captures.returned.read_provenance && !by_value;
            let frees = access.write && !parameter.nofree && !flags.nofree;
            set([(Reads, access.read), (Writes, access.write), (Frees, frees), (Returns, returns)]
                .into_iter()
                .chain(captures))
        };
        let whole = set([
            (Reads, memory.other.read),
            (Writes, memory.other.write),
            (ReadsHidden, memory.inaccessible.read),
            (WritesHidden, memory.inaccessible.write),
            (ReadsErrno, memory.errno.read),
            (WritesErrno, memory.errno.write),
            (Unwinds, !flags.nounwind && !flags.speculatable),
            (Diverges, !flags.willreturn && !flags.speculatable),
            (Frees, !flags.nofree && memory.other.write),
            // Ordered atomics and volatile accesses all count as writes.
            (Synchronises, !flags.nosync && (all.write || flags.convergent)),
            (CallsBack, !flags.norecurse && !flags.nocallback),
            (Aliases, !attributes.result.noalias),
        ]);
        let through = |(parameter, operand): (&ValueAttributes, _)| {
            let strays = set([(Strays, !parameter.returned || parameter.byval.is_some())]);
            strays
                | match caller.type_of(operand) {
                    ty if ty.is_pointer() => argument(parameter, memory.argument),
                    // LangRef does not say whether a pointer in an aggregate counts as an argument.
                    ty if ty.holds_pointer() => argument(parameter, memory.argument.or(memory.other)),
                    _ => 0,
                }
        };
        Self { whole, arguments: attributes.parameters.iter().zip(&call.arguments).map(through).collect() }
    }

    pub fn allows(&self, argument: Option<usize>, behaviour: Behaviour) -> bool {
        argument.map_or(self.whole, |index| self.arguments.get(index).copied().unwrap_or(u32::MAX)) & behaviour.bit()
            != 0
    }

    /// Whether the callee may write any memory, or synchronise.
    pub fn writes(&self) -> bool {
        use Behaviour::*;
        [Writes, WritesHidden, WritesErrno, Synchronises].into_iter().any(|behaviour| self.allows(None, behaviour))
            || self.arguments.iter().any(|argument| argument & Writes.bit() != 0)
    }

    /// Whether the callee may both read and write through some argument.
    pub fn updates_an_argument(&self) -> bool {
        (0..self.arguments.len())
            .any(|at| self.allows(Some(at), Behaviour::Reads) && self.allows(Some(at), Behaviour::Writes))
    }

    /// What both allow.
    pub fn meet(&self, other: &Self) -> Self {
        self.combine(other, |one, other| one & other)
    }

    /// What either allows.
    pub fn join(&self, other: &Self) -> Self {
        self.combine(other, |one, other| one | other)
    }

    fn combine(&self, other: &Self, combine: fn(u32, u32) -> u32) -> Self {
        let argument = |index| [self, other].iter().filter_map(|it| it.arguments.get(index).copied()).reduce(combine);
        Self { whole: combine(self.whole, other.whole), arguments: (0..).map_while(argument).collect() }
    }
}

/// A part of a pointer that can be captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Nullness,
    Address,
    ReadProvenance,
    Provenance,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Nullness, Self::Address, Self::ReadProvenance, Self::Provenance];

    pub fn is_in(self, components: Components) -> bool {
        match self {
            Self::Nullness => components.address_is_null,
            Self::Address => components.address,
            Self::ReadProvenance => components.read_provenance,
            Self::Provenance => components.provenance,
        }
    }
}
