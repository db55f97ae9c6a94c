//! What holds of every layout of objects in the address space.
//!
//! Facts are added for the objects that a formula mentions. Those that relate two objects are many, so they are added
//! only when a model breaks them.

use llrefine_smt::{Bv, Model, Sort, Term, TermSet};

use crate::memory::object;
use crate::tables::objects::Storage;
use crate::{Allocation, Choice, PairContext, Role, Side, mark};

enum Owner {
    /// One of the caller's objects, by its number.
    Shared(Term),
    /// A global that the functions name.
    Global(u64),
    Local(Side, Allocation),
}

struct Extent {
    owner: Owner,
    low: Term,
    high: Term,
}

impl PairContext<'_> {
    /// The objects whose addresses a formula depends on, and the addresses that it looks up.
    fn extents(&self, formula: &[Term]) -> (Vec<Extent>, Vec<Term>) {
        let t = self.t;
        let applications = t.applications(formula);
        let mut mentioned: TermSet = t.variables(formula, mark::ADDRESS).into_iter().collect();
        let (mut extents, mut lookups, mut seen) = (Vec::new(), Vec::new(), TermSet::default());
        for application in applications {
            let Some((symbol, arguments)) = t.as_apply(application) else { continue };
            match self.role_of_symbol(symbol) {
                Some(Role::Low | Role::High) if seen.insert(arguments[0]) => {
                    let (low, high) = self.extent(arguments[0]);
                    extents.push(Extent { owner: Owner::Shared(arguments[0]), low, high });
                }
                Some(Role::Lookup) => lookups.push(application),
                Some(Role::Placement) => mentioned.extend([application]),
                _ => {}
            }
        }
        let objects = self.objects.borrow();
        let mut add = |owner, placement, low, size| {
            if mentioned.remove(&placement) {
                extents.push(Extent { owner, low, high: t.add(low, size) });
            }
        };
        for global in &objects.globals {
            add(Owner::Global(global.id), global.placement, global.address, global.size);
        }
        for side in [Side::Target, Side::Source] {
            for allocation in &objects.allocations[side as usize] {
                add(
                    Owner::Local(side, allocation.clone()),
                    allocation.placement,
                    allocation.address,
                    self.occupied(allocation),
                );
            }
        }
        for &(place, address, placement) in &objects.spare_placements {
            let allocation = Allocation { vacated: None, ..objects.allocations[Side::Source as usize][place].clone() };
            let size = self.occupied(&allocation);
            add(Owner::Local(Side::Source, allocation), placement, address, size);
        }
        (extents, lookups)
    }

    /// The bytes that an allocation takes up. One that is too large fails or is UB, and takes none.
    fn occupied(&self, allocation: &Allocation) -> Term {
        self.t.ite(self.t.is_negative(allocation.size), self.size(0), allocation.size)
    }

    fn fact_of_one(&self, extent: &Extent) -> Term {
        let (t, Extent { low, high, .. }) = (self.t, extent);
        let fits = t.and(t.ule(*low, *high), t.not(t.is_negative(t.sub(*high, *low))));
        let not_null = t.not(t.is_zero(*low));
        match extent.owner {
            Owner::Shared(object) => {
                let real = t.and(fits, t.or(t.bool(self.analysis.null_is_valid), not_null));
                t.ite(self.is_object(object, object::NONE), t.and(t.is_zero(*low), t.is_zero(*high)), real)
            }
            Owner::Global(_) | Owner::Local(..) => t.and(fits, not_null),
        }
    }

    /// Whether the environment's objects may lie on top of each other. No counterexample rests on that.
    ///
    /// Two pointers to one address need not be interchangeable. A callee may make an object where a freed one lay, and a
    /// caller may have restricted one of two pointers, as with `noalias` or `readonly`. A proof takes both for two objects,
    /// and a pointer that is made from their address for a third.
    pub(crate) fn objects_may_overlap(&self) -> Term {
        self.observe("object.overlap".into(), Role::Rare, &[], Sort::Bool)
    }

    /// When an object is not known to be older than the call, as an argument's is.
    pub(crate) fn is_no_argument(&self, object: Term) -> Term {
        let arguments = self.arguments.iter().flatten().filter_map(|lane| lane.provenance);
        self.t.all(arguments.map(|it| self.t.ne(it.object, object)))
    }

    fn fact_of_two(&self, first: &Extent, second: &Extent) -> Term {
        let t = self.t;
        let apart = || t.or(t.ule(first.high, second.low), t.ule(second.high, first.low));
        let occupies = |object| t.and(self.is_shared(object), self.is_alive_on_entry(object));
        match (&first.owner, &second.owner) {
            (Owner::Shared(one), Owner::Shared(other)) => {
                let are_apart = t.not(self.objects_may_overlap());
                t.implies(t.all([t.ne(*one, *other), occupies(*one), occupies(*other), are_apart]), apart())
            }
            (Owner::Shared(object), Owner::Global(id)) => {
                let coincide = t.and(t.eq(first.low, second.low), t.eq(first.high, second.high));
                // No restriction keeps a function from reading a constant by its name.
                let is_view =
                    t.all([self.objects_may_overlap(), coincide, t.not(self.is_constant(self.object_id(*id)))]);
                t.ite(self.is_object(*object, *id), coincide, t.implies(occupies(*object), t.or(apart(), is_view)))
            }
            (Owner::Shared(object), Owner::Local(side, new)) => {
                let is_gone = new.vacated.as_ref().map_or(Term::FALSE, |it| {
                    let is_replaced = it.replaced.map_or(Term::FALSE, |old| t.eq(old, *object));
                    t.or(t.not(self.is_alive(it.life, *object)), t.and(is_replaced, self.is_shared_heap(*object)))
                });
                let reuses = t.all([
                    t.bool(*side == Side::Target && new.is_heap()),
                    self.is_no_argument(*object),
                    self.objects_may_overlap(),
                ]);
                t.implies(t.all([occupies(*object), t.not(is_gone), t.not(reuses)]), apart())
            }
            (Owner::Global(one), Owner::Global(other)) if self.may_be_merged([*one, *other]) => {
                t.or(apart(), t.eq(first.low, second.low))
            }
            (Owner::Local(side, one), Owner::Local(other_side, other)) => {
                // The source has room for its own allocations beside the target's, but need not keep clear of its partner.
                let reused =
                    side == other_side && (one.reuses.contains(&other.index) || other.reuses.contains(&one.index));
                let partners = side != other_side && one.index == other.index;
                let foreign =
                    side != other_side && (one.storage == Storage::Supplied || other.storage == Storage::Supplied);
                if reused || partners || foreign {
                    Term::TRUE
                } else {
                    let follows = |new: &Allocation, old: &Allocation| match &new.vacated {
                        Some(vacated) if side == other_side && old.is_heap() => {
                            let dead = vacated.allocations.iter().filter(|it| it.0 == old.index).map(|it| it.1);
                            t.any(dead.chain(vacated.replaced.map(|it| self.is_allocation(it, old.index))))
                        }
                        _ => Term::FALSE,
                    };
                    t.implies(
                        t.all([one.reach, other.reach, t.not(follows(one, other)), t.not(follows(other, one))]),
                        apart(),
                    )
                }
            }
            (Owner::Global(_) | Owner::Local(..), _) => apart(),
        }
    }

    /// The facts about single objects that a formula needs.
    pub fn facts(&self, formula: Term) -> Term {
        self.t.all(self.extents(&[formula]).0.iter().map(|extent| self.fact_of_one(extent)))
    }

    /// The facts about the objects in some terms that a model breaks.
    pub fn broken_facts(&self, roots: &[Term], model: &Model) -> Vec<Term> {
        let t = self.t;
        let (extents, lookups) = self.extents(roots);
        let ends: Vec<_> = extents.iter().flat_map(|extent| [extent.low, extent.high]).collect();
        let ends: Vec<_> = model.eval_all(t, &ends).iter().map(Bv::to_big).collect();
        let mut suspects: Vec<_> = extents.iter().map(|extent| self.fact_of_one(extent)).collect();
        for (index, first) in extents.iter().enumerate() {
            for (other, second) in extents.iter().enumerate().skip(index + 1) {
                if ends[2 * index] < ends[2 * other + 1] && ends[2 * other] < ends[2 * index + 1] {
                    suspects.push(self.fact_of_two(first, second));
                }
            }
        }
        let shared = extents
            .iter()
            .filter_map(|extent| if let Owner::Shared(object) = extent.owner { Some((object, extent)) } else { None });
        let shared: Vec<_> = shared.collect();
        let numbers = model.eval_all(t, &shared.iter().map(|(object, _)| *object).collect::<Vec<_>>());
        for (&(_, extent), number) in shared.iter().zip(numbers) {
            if let Some(global) = number.to_u64().and_then(|id| self.global_by_id(id)) {
                let named = Extent {
                    owner: Owner::Global(global.id),
                    low: global.address,
                    high: t.add(global.address, global.size),
                };
                suspects.push(self.fact_of_two(extent, &named));
            }
        }
        for lookup in lookups {
            let address = t.as_apply(lookup).expect("a lookup is an application").1[0];
            for extent in &extents {
                let object = match extent.owner {
                    Owner::Shared(object) => object,
                    Owner::Global(id) => self.object_id(id),
                    Owner::Local(..) => continue,
                };
                let holds = t.all([
                    t.not(self.objects_may_overlap()),
                    self.is_shared(object),
                    self.is_alive_on_entry(object),
                    t.ule(extent.low, address),
                    t.ult(address, extent.high),
                ]);
                suspects.push(t.implies(holds, t.eq(t.zext(lookup, object::WIDTH), object)));
            }
        }
        let values = model.eval_all(t, &suspects);
        suspects.into_iter().zip(values).filter(|(_, value)| value.is_zero()).map(|(fact, _)| fact).collect()
    }

    /// When the addresses that the source chooses in a formula are ones that it may choose.
    pub fn source_placement_is_valid(&self, formula: Term) -> Term {
        let (extents, _) = self.extents(&[formula]);
        let is_chosen = |extent: &Extent| matches!(&extent.owner, Owner::Local(_, it) if it.address == extent.low && self.t.marks(it.placement) & mark::SOURCE != 0);
        let is_obstacle = |extent: &Extent| match &extent.owner {
            Owner::Local(_, allocation) => {
                is_chosen(extent) || self.t.marks(allocation.placement) & (mark::SOURCE | mark::TARGET) == 0
            }
            Owner::Shared(_) | Owner::Global(_) => true,
        };
        let mut facts = Vec::new();
        for (index, chosen) in extents.iter().enumerate().filter(|(_, extent)| is_chosen(extent)) {
            facts.push(self.fact_of_one(chosen));
            facts.extend(
                extents[..index].iter().filter(|other| is_obstacle(other)).map(|other| self.fact_of_two(other, chosen)),
            );
        }
        self.t.all(facts)
    }

    /// Whether a term for one of the source's address choices is a place that the allocation can have: any that the
    /// facts allow, that of a suitable allocation of the target's, or a spare one.
    pub fn may_place(&self, choice: Term, term: Term) -> bool {
        let objects = self.objects.borrow();
        let is_spare = |&(place, address, _): &(usize, Term, Term)| {
            let fixed = self.address_width() - self.t.width(choice);
            objects.allocations[Side::Source as usize][place].placement == choice
                && self.aligned(1 << fixed, |_| term).0 == address
        };
        let is_offered = |it: &Choice| it.variable == choice && it.guesses.iter().any(|&it| self.member(it) == term);
        term == choice
            || self.choices.borrow().source.iter().any(is_offered)
            || objects.spare_placements.iter().any(is_spare)
    }

    /// Another value for one of the source's address choices, clear of every other object and with the low bits of
    /// `like`. The address space is taken to have room for it.
    pub fn spare_placement(&self, choice: Term, like: &Bv) -> Option<Term> {
        let (t, width) = (self.t, self.address_width());
        let place =
            self.objects.borrow().allocations[Side::Source as usize].iter().position(|it| it.placement == choice)?;
        let fixed = width - t.width(choice);
        let copied = 12.min(width / 2).saturating_sub(fixed);
        let variable =
            self.variable("spare", Sort::Bv(t.width(choice) - copied), Role::Placement, mark::INPUT | mark::ADDRESS);
        let placement = if copied == 0 { variable } else { t.concat(variable, t.constant(like.trunc(copied))) };
        let (address, _) = self.aligned(1 << fixed, |_| placement);
        self.objects.borrow_mut().spare_placements.push((place, address, variable));
        Some(placement)
    }
}
