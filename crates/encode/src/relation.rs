//! When a value of the target does not refine the source's. Values are compared as sets.

use llrefine_smt::{Sort, Term, TermSet};

use crate::memory::object;
use crate::tables::byte::Byte;
use crate::tables::undefs::Shape;
use crate::value::{terms_of, with_terms};
use crate::{Argument, Execution, Interaction, Lane, PairContext, Side, Value, mark};

/// The outcome of comparing two values.
#[derive(Clone, Debug)]
pub struct Difference {
    /// When the target has poison where the source does not.
    pub poison: Term,
    /// When it has another value.
    pub value: Term,
    /// The members of the source's and the target's sets that were compared.
    pub members: [Value; 2],
}

impl PairContext<'_> {
    /// Compares a value of the source's with one of the target's.
    pub fn difference(&self, source: &[Lane], target: &[Lane]) -> Difference {
        let t = self.t;
        if source == target {
            return Difference {
                poison: Term::FALSE,
                value: Term::FALSE,
                members: [self.member_of(source), self.member_of(target)],
            };
        }
        let (old, new) = (terms_of(&self.with_forced_poison(source)), terms_of(target));
        let rivals = self.placeholders(&new);
        let known = self.partial_sets.borrow().looks.get(target).copied();
        let subject = if rivals.is_empty() { Term::TRUE } else { known.unwrap_or_else(|| t.var("look", Sort::Bool)) };
        let new = self.probed(&new, subject, 0);
        let old = self.answered(&old, (subject, 0), &rivals, &new);
        let (source, target) = (with_terms(source, old), with_terms(target, new));
        let (mut poison, mut value) = (Vec::new(), Vec::new());
        for (old, new) in source.iter().zip(&target) {
            poison.push(t.and(t.not(old.poison), new.poison));
            value.push(t.and(t.not(old.poison), t.or(t.ne(old.bits, new.bits), self.provenance_differs(*old, *new))));
        }
        Difference { poison: t.any(poison), value: t.any(value), members: [source, target] }
    }

    /// Makes the target's picks for a value that it hands out, so that the source can be UB on one of them.
    pub(crate) fn look_ahead(&self, value: &[Lane]) {
        if self.has_sets(value) && self.has_partial_sets() && !self.partial_sets.borrow().looks.contains_key(value) {
            let subject = self.t.var("look", Sort::Bool);
            self.probed(&terms_of(value), subject, 0);
            self.partial_sets.borrow_mut().looks.insert(value.to_vec(), subject);
        }
    }

    /// When the target's value does not refine the source's.
    pub fn differs(&self, source: &[Lane], target: &[Lane]) -> Term {
        let difference = self.difference(source, target);
        self.t.or(difference.poison, difference.value)
    }

    /// For pointers with one address. Provenance may be gained or widened, and null needs none.
    fn provenance_differs(&self, source: Lane, target: Lane) -> Term {
        let t = self.t;
        let Some((old, new)) = source.provenance.zip(target.provenance) else { return Term::FALSE };
        if old.object == new.object {
            return Term::FALSE;
        }
        if self.analysis.has_bytes && t.width(source.bits) == 8 {
            return t.not(self.keeps_provenance(source.bits, old.object, new.object));
        }
        // `inttoptr` reaches only objects whose addresses have been taken.
        let exposed = if self.analysis.source_exposes {
            Term::TRUE
        } else {
            self.observe("object.exposed".into(), crate::Role::Common, &[old.object], Sort::Bool)
        };
        let is_only_one = |object| t.not(t.and(self.is_shared(object), self.objects_may_overlap()));
        let is_forged = t.all([self.is_object(new.object, object::ANY), exposed, is_only_one(old.object)]);
        let widened = t.or(self.is_object(old.object, object::NONE), is_forged);
        let narrowed = match self.is_object(old.object, object::ANY) {
            Term::FALSE => Term::FALSE,
            is_any => {
                let address = t.resize(target.bits, self.address_width(), false);
                let pointer = crate::Pointer { address, object: new.object, tags: new.tags, space: 0 };
                let is_inside = self.contains(Side::Target, pointer, self.size(0), true);
                t.all([is_any, is_inside, is_only_one(new.object)])
            }
        };
        t.not(t.any([t.eq(old.object, new.object), widened, narrowed, t.is_zero(source.bits)]))
    }

    /// When a byte of the target's is part of as good a pointer as the source's, which has these bits.
    fn keeps_provenance(&self, bits: Term, before: Term, after: Term) -> Term {
        let t = self.t;
        if !self.needs_whole_pointers() {
            return t.or(t.eq(before, after), self.has_no_object(before));
        }
        // Null needs no provenance, and any other pointer has a byte that is not zero.
        let narrows = t.and(
            self.is_object(before, object::ANY),
            t.or(t.not(self.is_object(after, object::NONE)), t.is_zero(bits)),
        );
        t.any([t.eq(before, after), self.is_object(before, object::NONE), narrows])
    }

    /// A byte as an `i8` with provenance, for showing.
    pub(crate) fn byte_lane(&self, byte: Byte) -> Lane {
        let bits = self.shaped(Shape { plain: byte.bits, undef: vec![byte.undef] }, &mut TermSet::default());
        Lane { bits, poison: byte.poison, provenance: Some(byte.provenance) }
    }

    /// When the source has a result of `inttoptr` in memory, and the target a pointer that cannot reach as much.
    fn narrowed_pointers(&self, source: &[Byte], target: &[Byte]) -> Vec<Term> {
        let (t, ty) = (self.t, llrefine_ir::Type::Ptr(0));
        let size = crate::memory::bytes::as_len(self.layout.store_size(&ty));
        let narrowed = |(source, target): (&[Byte], &[Byte])| {
            let (before, after) = (source[0].provenance.object, target[0].provenance.object);
            let applies = self.member(t.and(self.is_object(before, object::ANY), t.not(self.has_no_object(after))));
            (applies != Term::FALSE).then(|| {
                let [old, new] = [source, target].map(|bytes| self.member_of(&self.value_of(bytes, &ty))[0]);
                t.all([applies, t.not(old.poison), t.not(source[0].undef), self.provenance_differs(old, new)])
            })
        };
        source.chunks_exact(size).zip(target.chunks_exact(size)).filter_map(narrowed).collect()
    }

    pub(crate) fn bytes_differ(&self, source: &[Byte], target: &[Byte]) -> Term {
        let t = self.t;
        if source == target {
            return Term::FALSE;
        }
        let (mut old, mut new, mut direct) = (Vec::new(), Vec::new(), Vec::new());
        let mut taken: TermSet =
            self.placeholders(&target.iter().map(|byte| byte.bits).collect::<Vec<_>>()).into_iter().collect();
        if self.analysis.has_integer_pointers {
            direct.extend(self.narrowed_pointers(source, target));
        }
        for (source, target) in source.iter().zip(target) {
            if source == target && !self.is_set(source.bits) {
                continue;
            }
            let (before, after) = (source.provenance.object, target.provenance.object);
            let kept = self.keeps_provenance(source.bits, before, after);
            let whole = self.wholly(source.undef);
            if whole != source.undef {
                self.note_restriction();
            }
            direct.push(self.member(t.all([t.not(source.poison), t.not(whole), t.not(kept)])));
            // An undef byte is refined by any byte but poison, and refines no byte that is one value.
            let (bits, more_undef) = if self.is_set(source.bits) {
                (self.shaped(Shape { plain: target.bits, undef: vec![target.undef] }, &mut taken), Term::FALSE)
            } else {
                (target.bits, t.and(target.undef, t.not(source.undef)))
            };
            let seen = |bits| t.ite(whole, t.zero(8), bits);
            // A partial set has its plain value, and whatever the target has picked from it.
            let has_picks = t.marks(target.bits) & (mark::PLACEHOLDER | mark::TARGET) != 0;
            let undef = vec![if has_picks && whole != source.undef { source.undef } else { Term::FALSE }];
            let members = self.shaped(Shape { plain: source.bits, undef }, &mut taken);
            old.push(Lane::new(seen(members), source.poison));
            new.push(Lane::new(seen(bits), t.or(target.poison, more_undef)));
        }
        t.or(t.any(direct), self.differs(&old, &new))
    }

    /// When an argument of the target's does not refine the source's, and how if it is a value.
    pub fn argument_difference(&self, source: &Argument, target: &Argument) -> (Term, Option<Difference>) {
        match (source, target) {
            (Argument::Value(source), Argument::Value(target)) => {
                let difference = self.difference(source, target);
                (self.t.or(difference.poison, difference.value), Some(difference))
            }
            (Argument::Copy(_, _, false), Argument::Copy(..)) => (Term::FALSE, None),
            (Argument::Copy(source, size, _), Argument::Copy(target, ..)) => {
                (self.snapshots_differ(source, target, *size), None)
            }
            _ => (Term::TRUE, None),
        }
    }

    /// The constants in use whose initialisers were changed, and when the new one does not refine the old.
    pub fn changed_constants(&self, source: &Execution<'_>, target: &Execution<'_>) -> Vec<(String, Term)> {
        let differs = |(name, old): (&&str, &Argument)| {
            Some(((*name).to_owned(), self.argument_difference(old, target.changed_constants.get(name)?).0))
        };
        source.changed_constants.iter().filter_map(differs).collect()
    }

    /// When a call of `side`'s that writes nothing does not have inputs that refine those of the source's call.
    pub fn query_differs(&self, source: &Interaction, side: Side, other: &Interaction) -> Term {
        let t = self.t;
        let mut ways = Vec::new();
        for (source, other) in source.arguments.iter().zip(&other.arguments) {
            match self.argument_difference(source, other).0 {
                Term::TRUE => return Term::TRUE,
                differs => ways.push(differs),
            }
        }
        if source.reads_hidden_state {
            ways.push(t.ne(source.view.hidden_writes, other.view.hidden_writes));
        }
        if ways.contains(&Term::TRUE) {
            return Term::TRUE;
        }
        let anywhere = source.view.events != other.view.events;
        let mismatches = self.memory_mismatches(&source.view, (side, &other.view), anywhere);
        t.any(ways.into_iter().chain(mismatches.into_iter().map(|mismatch| mismatch.condition)))
    }
}
