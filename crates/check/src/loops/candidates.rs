//! Facts that may hold in every iteration of a loop, and quantities that may shrink in each.

use llrefine_encode::induction::{Cut, Part};
use llrefine_encode::{Access, Lane, Side, mark};
use llrefine_ir::Type;
use llrefine_smt::{Term, TermMap, TermSet, Terms};

use super::site::{Site, share_variables};
use crate::failure::Runs;

/// The most counters, bounds and places in memory that facts are made about, in one loop.
const COUNTER_LIMIT: usize = 8;
const BOUND_LIMIT: usize = 6;
const CELL_LIMIT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Numeric,
    /// Concrete runs do not keep track of it.
    Memory,
    /// It is not assumed. If it holds after every step, the loop ends.
    Rank,
}

/// A fact, as it reads in any iteration, on entry, and after one step.
pub(super) struct Candidate {
    pub head: Term,
    pub first: Term,
    pub next: Term,
    pub usage: Use,
    pub text: String,
    /// Unknowns at the head whose values it gives.
    pub defines: Vec<(Term, Term)>,
}

/// A carried integer or address.
struct Counter {
    name: String,
    variable: Term,
    first: Term,
    next: Term,
    /// When the source has poison in it, or the target if only that has it.
    poison: Term,
    /// What each step adds, if that is always the same.
    step: Option<Term>,
}

struct Maker<'a, 'r, 's> {
    t: &'a Terms,
    runs: Runs<'a, 'r>,
    site: &'s Site<'r>,
    /// The terms that are known before the loop.
    earlier: TermSet,
    /// Facts over the loop's variables.
    facts: Vec<(Term, String)>,
    /// The variable that a fact gives the value of.
    definitions: TermMap<(Term, Term)>,
    made: Vec<Candidate>,
}

pub(super) fn candidates(runs: Runs<'_, '_>, site: &Site<'_>, must_end: bool) -> Vec<Candidate> {
    let (world, t) = (runs.world, runs.world.t);
    let mut roots: Vec<_> = world.arguments().iter().flatten().flat_map(|lane| lane.terms()).collect();
    for (side, cut) in site.each() {
        let first = runs.of(side).cuts.iter().find(|other| share_variables(cut, other)).unwrap_or(cut);
        let results = runs.of(side).steps[..first.entry.step].iter().flat_map(|step| &step.result).flat_map(|it| &it.1);
        roots.extend(results.flat_map(|lane| lane.terms()));
        roots.extend(cut.entry.values.iter().flatten().flat_map(|lane| lane.terms()));
    }
    let earlier = t.subterms(&roots).into_iter().collect();
    let mut maker =
        Maker { t, runs, site, earlier, facts: Vec::new(), definitions: TermMap::default(), made: Vec::new() };
    let counters = maker.counters();
    for (index, one) in counters.iter().enumerate() {
        counters
            .iter()
            .enumerate()
            .filter(|&(at, _)| at != index)
            .for_each(|(at, other)| maker.relate(one, other, index < at));
    }
    maker.flags();
    maker.memory();
    counters.iter().for_each(|counter| maker.bound(counter, must_end));

    let mut seen = TermSet::default();
    maker.facts.retain(|(fact, _)| !t.is_const(*fact) && seen.insert(*fact));
    let heads: Vec<_> = maker.facts.iter().map(|fact| fact.0).collect();
    let instances = t.substitute(&heads, &site.first).into_iter().zip(t.substitute(&heads, &site.next));
    let numeric = maker.facts.into_iter().zip(instances).map(|((head, text), (first, next))| Candidate {
        head,
        first,
        next,
        usage: Use::Numeric,
        defines: maker.definitions.get(&head).copied().into_iter().collect(),
        text,
    });
    numeric.chain(maker.made).filter(|candidate| candidate.first != Term::FALSE).collect()
}

impl<'r> Maker<'_, 'r, '_> {
    /// Whether a term has one value in all iterations.
    fn is_fixed(&self, term: Term) -> bool {
        let (t, mut seen, mut pending) = (self.t, TermSet::default(), vec![term]);
        while let Some(next) = pending.pop() {
            if self.site.first.contains_key(&next) {
                return false;
            }
            if !seen.insert(next) || self.earlier.contains(&next) {
                continue;
            }
            if (t.is_var(next) || t.as_apply(next).is_some()) && !self.runs.world.is_fixed_on_entry(next) {
                return false;
            }
            pending.extend(t.operands(next));
        }
        t.marks(term) & (mark::PLACEHOLDER | mark::PROBE | mark::ANSWER) == 0
    }

    /// The lanes that are one value in each iteration: the side, the name, the type and the lane at the head.
    fn lanes(&self) -> Vec<(Side, String, &'r Type, Lane)> {
        let mut found = Vec::new();
        for (side, cut) in self.site.each() {
            for (slot, value) in cut
                .slots
                .iter()
                .zip(&cut.head.values)
                .filter(|(slot, _)| slot.plan.variable.is_some() && !slot.plan.set)
            {
                let name = format!("{}{}", slot.name, if side == Side::Target { "'" } else { "" });
                found.extend(
                    slot.ty.lanes().into_iter().zip(value).take(4).map(|(ty, &lane)| (side, name.clone(), ty, lane)),
                );
            }
        }
        found
    }

    fn counters(&self) -> Vec<Counter> {
        let mut counters: Vec<Counter> = Vec::new();
        for (_, name, ty, lane) in self.lanes() {
            if !matches!(ty, Type::Float(_)) && counters.iter().all(|known| known.variable != lane.bits) {
                let (variable, next) = (lane.bits, self.site.next[&lane.bits]);
                let step = Some(self.t.sub(next, variable)).filter(|&step| self.is_fixed(step));
                counters.push(Counter {
                    name,
                    variable,
                    first: self.site.first[&variable],
                    next,
                    poison: lane.poison,
                    step,
                });
            }
        }
        counters.retain(|counter| self.is_fixed(counter.first));
        counters.sort_by_key(|counter| counter.step.is_none());
        counters.truncate(COUNTER_LIMIT);
        counters
    }

    /// Adds a fact, and the weaker one that it holds unless something is poison.
    fn add(&mut self, fact: Term, poison: Term, text: String) {
        self.facts.push((fact, text.clone()));
        self.facts.push((self.t.or(poison, fact), format!("{text}, unless it is poison")));
    }

    /// Adds the fact that a variable has a value.
    fn define(&mut self, variable: Term, value: Term, poison: Term, text: String) {
        self.definitions.entry(self.t.eq(variable, value)).or_insert((variable, value));
        self.add(self.t.eq(variable, value), poison, text);
    }

    fn show(&self, term: Term) -> String {
        self.t.as_const(term).map_or_else(|| self.t.display(term, 3), |value| value.to_signed_big().to_string())
    }

    fn flags(&mut self) {
        let (t, lanes) = (self.t, self.lanes());
        for (side, name, _, lane) in &lanes {
            self.facts.push((t.not(lane.poison), format!("{name} is not poison")));
            self.definitions.extend(t.is_var(lane.poison).then(|| (t.not(lane.poison), (lane.poison, Term::FALSE))));
            for (_, other_name, _, other) in
                lanes.iter().filter(|other| (*side, other.0) == (Side::Target, Side::Source)).take(COUNTER_LIMIT)
            {
                self.facts
                    .push((t.implies(lane.poison, other.poison), format!("{name} is poison only if {other_name} is")));
            }
            for variable in lane.provenance.iter().flat_map(|it| [it.object, it.tags]) {
                if let Some(&first) = self.site.first.get(&variable).filter(|&&first| self.is_fixed(first)) {
                    self.define(variable, first, lane.poison, format!("{name} keeps its provenance"));
                }
            }
        }
    }

    /// How `y` may follow from `x`.
    fn relate(&mut self, x: &Counter, y: &Counter, is_first: bool) {
        let (t, width) = (self.t, self.t.width(y.variable));
        let poison = t.or(x.poison, y.poison);
        let widenings: &[bool] = if t.width(x.variable) < width { &[true, false] } else { &[true] };
        for &signed in widenings {
            let cast = |term| t.resize(term, width, signed);
            let (moved, own) = (t.sub(cast(x.variable), cast(x.first)), t.sub(y.variable, y.first));
            let name = match t.width(x.variable).cmp(&width) {
                std::cmp::Ordering::Less => format!("{}({})", if signed { "sext" } else { "zext" }, x.name),
                std::cmp::Ordering::Equal => x.name.clone(),
                std::cmp::Ordering::Greater => format!("trunc({})", x.name),
            };
            if is_first || t.width(x.variable) != width {
                self.define(y.variable, cast(x.variable), poison, format!("{} = {name}", y.name));
            }
            let steps = x.step.map(|step| t.resize(step, width, true)).zip(y.step);
            let (dx, dy) = steps.unwrap_or((t.int(width, 1), t.int(width, 1)));
            let Some(unit) = t.as_const(dx).filter(|unit| !unit.is_zero()) else { continue };
            let (fact, ratio) = match t.as_const(dy) {
                Some(step) if step.srem(&unit).is_zero() => {
                    let ratio = t.constant(step.sdiv(&unit));
                    let value = t.add(y.first, t.mul(moved, ratio));
                    self.definitions.entry(t.eq(y.variable, value)).or_insert((y.variable, value));
                    (t.eq(y.variable, value), self.show(ratio))
                }
                _ => (t.eq(t.mul(own, dx), t.mul(moved, dy)), format!("{}/{}", self.show(dy), self.show(dx))),
            };
            self.add(fact, poison, format!("{} has moved {ratio} times as far as {name}", y.name));
        }
    }

    /// What the loop compares things with, in one width.
    fn limits(&self, width: u32) -> Vec<Term> {
        let (t, mut found) = (self.t, Vec::new());
        for (side, cut) in self.site.each() {
            let compared = self.runs.of(side).comparisons.iter().filter(|(step, _)| is_within(cut, *step));
            for limit in compared
                .map(|&(_, term)| self.runs.world.member(term))
                .filter(|&it| t.width(it) > 1 && self.is_fixed(it))
            {
                for limit in [true, false].map(|signed| t.resize(limit, width, signed)) {
                    found.extend((!found.contains(&limit)).then_some(limit));
                }
            }
        }
        found.truncate(BOUND_LIMIT);
        found
    }

    fn bound(&mut self, x: &Counter, must_end: bool) {
        let (t, width, name, value) = (self.t, self.t.width(x.variable), &x.name, x.variable);
        self.define(value, x.first, x.poison, format!("{name} does not change"));
        let zeros = x.step.and_then(|step| t.as_const(step)).map_or(0, |step| step.trailing_zeros());
        if (1..width).contains(&zeros) {
            self.add(
                t.is_zero(t.trunc(t.sub(value, x.first), zeros)),
                x.poison,
                format!("{name} keeps its low {zeros} bits"),
            );
        }
        let limits = self.limits(width);
        for &limit in limits.iter().chain(&[x.first, t.zero(width)]) {
            let facts = [
                ("<u", t.ult(value, limit)),
                ("<s", t.slt(value, limit)),
                (">u", t.ult(limit, value)),
                (">s", t.slt(limit, value)),
                ("<=u", t.ule(value, limit)),
                ("<=s", t.sle(value, limit)),
                (">=u", t.ule(limit, value)),
                (">=s", t.sle(limit, value)),
                ("!=", t.ne(value, limit)),
            ];
            facts
                .into_iter()
                .for_each(|(sign, fact)| self.add(fact, x.poison, format!("{name} {sign} {}", self.show(limit))));
        }
        for &limit in limits.iter().filter(|_| x.step.is_some()) {
            for (gone, whole) in
                [(t.sub(value, x.first), t.sub(limit, x.first)), (t.sub(x.first, value), t.sub(x.first, limit))]
            {
                self.add(t.ule(gone, whole), x.poison, format!("{name} has not passed {}", self.show(limit)));
            }
        }
        if !must_end {
            return;
        }
        let ends = [t.zero(width), t.constant(llrefine_smt::Bv::signed_min(width))];
        let nearby = limits.iter().flat_map(|&limit| [limit, t.add(limit, t.ones(width)), t.sub(limit, t.ones(width))]);
        for end in ends.into_iter().chain(ends.map(|end| t.bvnot(end))).chain(nearby) {
            for shrinks in [t.ult(t.sub(end, x.next), t.sub(end, value)), t.ult(t.sub(x.next, end), t.sub(value, end))]
            {
                let text = format!("{name} gets closer to {}, so the loop ends", self.show(end));
                self.made.push(Candidate {
                    head: Term::TRUE,
                    first: Term::TRUE,
                    next: shrinks,
                    usage: Use::Rank,
                    defines: Vec::new(),
                    text,
                });
            }
        }
    }

    /// Memory at a fixed address may stay as it is, or hold what a carried value does. It is the target's memory that
    /// the two sides share at the head.
    fn memory(&mut self) {
        let (t, world, lanes) = (self.t, self.runs.world, self.lanes());
        let Some(cut) = self.site.cuts[1] else { return };
        let parts = &world.settings.plan.groups[cut.group].parts;
        let Some(latch) =
            cut.latch.as_ref().filter(|_| parts.keys().any(|it| matches!(it, Part::Memory | Part::Contents(_))))
        else {
            return;
        };
        // An address may be loaded from memory that stays as it is.
        let (mut kept, mut seen) = (TermMap::default(), Vec::new());
        for (side, own) in self.site.each() {
            let run = self.runs.of(side);
            for access in run.accesses.iter().filter(|access| !access.writes && is_within(own, access.step)) {
                let [address, object, tags] =
                    t.substitute(&[access.pointer.address, access.pointer.object, access.pointer.tags], &kept)[..]
                else {
                    continue;
                };
                if seen.len() == CELL_LIMIT
                    || seen.contains(&(address, access.size))
                    || ![address, object, tags].iter().all(|&it| self.is_fixed(it))
                {
                    continue;
                }
                seen.push((address, access.size));
                let access = Access {
                    pointer: llrefine_encode::Pointer { address, object, tags, ..access.pointer },
                    ..access.clone()
                };
                let [Some(first), Some(head), Some(next)] =
                    [&cut.entry, &cut.head, latch].map(|at| world.bytes_at(Side::Target, at, &access))
                else {
                    continue;
                };
                let step = &run.steps[access.step];
                if first != head && first.iter().chain(&next).all(|&it| t.marks(it) & mark::PLACEHOLDER == 0) {
                    let same = |now: &[Term]| {
                        t.all(now.iter().zip(&first).map(|(&now, &first)| world.holds_at_head(now, first)))
                    };
                    let text = format!("what `{}` reads does not change", step.text);
                    // An object's number is the one field that is wider than what memory holds.
                    let unknown = |head: Term| {
                        t.applications(&[head]).pop().filter(|&it| {
                            it == head
                                || t.width(it) > 1 && t.width(it) < t.width(head) && t.zext(it, t.width(head)) == head
                        })
                    };
                    let value = |it: Term, first: Term| {
                        if t.width(it) < t.width(first) { t.trunc(first, t.width(it)) } else { first }
                    };
                    let fields = head
                        .iter()
                        .zip(&first)
                        .filter(|&(&head, &first)| world.holds_at_head(head, first) == t.eq(head, first));
                    let defines: Vec<_> =
                        fields.filter_map(|(&head, &first)| unknown(head).map(|it| (it, value(it, first)))).collect();
                    kept.extend(defines.iter().copied());
                    self.made.push(Candidate {
                        head: same(&head),
                        first: Term::TRUE,
                        next: same(&next),
                        usage: Use::Memory,
                        text,
                        defines,
                    });
                    self.earlier.extend(t.subterms(&first));
                }
                let Some((ty, _)) = step
                    .result
                    .as_ref()
                    .filter(|(ty, value)| value.len() == 1 && t.as_u64(access.size) == Some(world.store_size(ty)))
                else {
                    continue;
                };
                let [Some(first), Some(head), Some(next)] =
                    [&cut.entry, &cut.head, latch].map(|at| world.value_at(Side::Target, at, &access, ty))
                else {
                    continue;
                };
                let values = [head[0], first[0], next[0]];
                if values.iter().flat_map(|lane| lane.terms()).any(|it| t.marks(it) & mark::PLACEHOLDER != 0) {
                    continue;
                }
                for (holder, name, _, lane) in lanes.iter().filter(|lane| lane.2 == *ty && lane.0 != side) {
                    let refines = |cell: Lane, meaning: Option<&TermMap<Term>>| {
                        let terms: Vec<_> = lane.terms().collect();
                        let own = meaning.map_or_else(|| terms.clone(), |meaning| t.substitute(&terms, meaning));
                        let equal = t.all(cell.terms().zip(&own).enumerate().filter(|&(field, _)| field != 1).map(
                            |(field, (one, &other))| {
                                if field == 2 { world.holds_at_head(one, other) } else { t.eq(one, other) }
                            },
                        ));
                        let (old, new) =
                            if *holder == Side::Target { (cell.poison, own[1]) } else { (own[1], cell.poison) };
                        t.or(old, t.and(t.not(new), equal))
                    };
                    let (head, first, next) = (
                        refines(values[0], None),
                        refines(values[1], Some(&self.site.first)),
                        refines(values[2], Some(&self.site.next)),
                    );
                    self.made.push(Candidate {
                        head,
                        first,
                        next,
                        usage: Use::Memory,
                        defines: Vec::new(),
                        text: format!("{name} is what `{}` reads", step.text),
                    });
                }
            }
        }
    }
}

fn is_within(cut: &Cut, step: usize) -> bool {
    cut.latch.as_ref().is_some_and(|latch| (cut.entry.step..latch.step).contains(&step))
}
