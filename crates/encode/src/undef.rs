//! Undef: values that are sets.
//!
//! A set is a term over *placeholders*. Two values may share placeholders, which means nothing: they are renamed apart
//! when one instruction uses both, and replaced by real variables when something observes them. So an expression has
//! the same term on both sides, and equal terms are equal sets.

use llrefine_semantics::Axis;
use llrefine_smt::{Bv, Term, TermMap, TermSet};

use crate::partial::PICK_LIMIT;
use crate::stop::Result;
use crate::tables::choices::{Choice, ChoiceKind};
use crate::tables::undefs::Shape;
use crate::uses::{corresponding_uses, goals_by_answer};
use crate::value::{join, split, terms_of, with_terms};
use crate::{Lane, PairContext, Side, Stop, Value, mark};

/// The most uses of one undef value that may meet in one expression.
const USE_LIMIT: usize = 200;
/// How many undef values are tried for making a lane poison, and the most terms in a condition that comes of it.
const FORCING_LIMIT: usize = 6;
const PLAIN_CASE: usize = 4;

impl PairContext<'_> {
    fn placeholder(&self, plain: Term, index: usize) -> Term {
        let undefs = &mut *self.undefs.borrow_mut();
        let all = undefs.placeholders.entry(plain).or_default();
        while all.len() <= index {
            let placeholder = self.t.marked_var("undef", self.t.sort(plain), mark::PLACEHOLDER);
            undefs.plain.insert(placeholder, plain);
            all.push(placeholder);
        }
        all[index]
    }

    pub(crate) fn is_set(&self, term: Term) -> bool {
        self.t.marks(term) & mark::PLACEHOLDER != 0
    }

    pub(crate) fn has_sets(&self, value: &[Lane]) -> bool {
        value.iter().flat_map(|lane| lane.terms()).any(|term| self.is_set(term))
    }

    pub(crate) fn placeholders(&self, terms: &[Term]) -> Vec<Term> {
        if terms.iter().any(|&term| self.is_set(term)) {
            self.t.variables(terms, mark::PLACEHOLDER)
        } else {
            Vec::new()
        }
    }

    /// What a placeholder would be if no input were undef.
    pub fn plain_of(&self, placeholder: Term) -> Term {
        self.undefs.borrow().plain[&placeholder]
    }

    /// Whether the semantics has undef at all.
    pub(crate) fn undef_exists(&self) -> bool {
        self.reading.of(Axis::UNDEF).meaning(self.t, Term::TRUE).undef != Term::FALSE
    }

    /// The bits of a shape. `taken` holds placeholders that other lanes of the value use, and gains this one's.
    pub(crate) fn shaped(&self, shape: Shape, taken: &mut TermSet) -> Term {
        let t = self.t;
        if shape.undef.iter().all(|&undef| undef == Term::FALSE) {
            return shape.plain;
        }
        let plain = self.member(shape.plain);
        // A choice of the source's own is never an input.
        if !t.is_var(plain) || t.marks(plain) & mark::SOURCE == 0 {
            self.note_partial(plain, t.any(shape.undef.iter().map(|&undef| self.partly(self.member(undef)))));
        }
        let unused = (0..).map(|index| self.placeholder(plain, index)).find(|&any| taken.insert(any));
        let any = unused.expect("there is no end to the placeholders");
        let bits = if shape.undef.iter().all(|&undef| undef == shape.undef[0]) {
            self.undefs.borrow_mut().flags.insert(plain, shape.undef[0]);
            t.ite(shape.undef[0], any, shape.plain)
        } else {
            let pieces = split(t, any, 8).into_iter().zip(split(t, shape.plain, 8)).zip(&shape.undef);
            join(t, pieces.map(|((any, plain), &undef)| t.ite(undef, any, plain)))
        };
        if !self.is_set(shape.plain) {
            self.undefs.borrow_mut().shapes.insert(bits, shape);
        }
        bits
    }

    /// Takes bits apart again, if they have a shape.
    pub(crate) fn shape_of(&self, bits: Term) -> Option<Shape> {
        if !self.is_set(bits) {
            return Some(Shape { plain: bits, undef: vec![Term::FALSE] });
        }
        if self.t.is_var(bits) {
            return Some(Shape { plain: self.plain_of(bits), undef: vec![Term::TRUE] });
        }
        self.undefs.borrow().shapes.get(&bits).cloned()
    }

    /// One member of a set: the one it would be if no input were undef.
    pub fn member(&self, term: Term) -> Term {
        if self.is_set(term) { self.members(&[term])[0] } else { term }
    }

    fn members(&self, terms: &[Term]) -> Vec<Term> {
        self.t.substitute(terms, &self.placeholders(terms).into_iter().map(|any| (any, self.plain_of(any))).collect())
    }

    /// [`Self::member`], for each lane.
    pub fn member_of(&self, value: &[Lane]) -> Value {
        if self.has_sets(value) { with_terms(value, self.members(&terms_of(value))) } else { value.to_vec() }
    }

    /// New names for those of a value's placeholders that are in `taken`, which then gains the value's.
    fn renaming(&self, value: &[Lane], taken: &mut TermSet) -> Result<TermMap<Term>> {
        let own = self.placeholders(&terms_of(value));
        let clashing: Vec<_> = own.into_iter().filter(|&any| !taken.insert(any)).collect();
        let mut renaming = TermMap::default();
        for any in clashing {
            let plain = self.plain_of(any);
            let limit = if self.t.as_const(plain).is_some() { USE_LIMIT * 50 } else { USE_LIMIT };
            let Some(unused) = (0..limit).map(|index| self.placeholder(plain, index)).find(|&any| taken.insert(any))
            else {
                return Err(Stop::TooManyUses);
            };
            renaming.insert(any, unused);
        }
        Ok(renaming)
    }

    /// A value after its [`Self::renaming`].
    pub(crate) fn freshen_undef(&self, value: Value, taken: &mut TermSet) -> Result<Value> {
        let renaming = self.renaming(&value, taken)?;
        if renaming.is_empty() {
            return Ok(value);
        }
        let renamed = with_terms(&value, self.t.substitute(&terms_of(&value), &renaming));
        for (old, new) in value.iter().zip(&renamed) {
            if let Some(shape) = self.shape_of(old.bits) {
                self.undefs.borrow_mut().shapes.insert(new.bits, shape);
            }
        }
        Ok(renamed)
    }

    /// Replaces placeholders by the target's probes. Looks with the same `subject` and `look` share them.
    pub(crate) fn probed(&self, terms: &[Term], subject: Term, look: u8) -> Vec<Term> {
        let mut probes = TermMap::default();
        for any in self.placeholders(terms) {
            let undefs = &mut *self.undefs.borrow_mut();
            let probe = *undefs.probes.entry((subject, look, any)).or_insert_with(|| {
                let probe = self.probe("target.undef", self.t.sort(any));
                undefs.probes_of.entry(undefs.plain[&any]).or_default().push(probe);
                self.note_pick(undefs.plain[&any], probe, Term::TRUE);
                probe
            });
            probes.insert(any, probe);
        }
        if probes.is_empty() { terms.to_vec() } else { self.t.substitute(terms, &probes) }
    }

    /// Replaces placeholders by choices of the source. `rivals` are the placeholders that the target showed in the
    /// look being answered, and `goals` says what the first terms should come to.
    pub(crate) fn answered(
        &self,
        terms: &[Term],
        (subject, look): (Term, u8),
        rivals: &[Term],
        goals: &[Term],
    ) -> Vec<Term> {
        let own = self.placeholders(terms);
        if own.is_empty() {
            return terms.to_vec();
        }
        let t = self.t;
        let answers: TermMap<_> =
            own.iter().map(|&any| (any, t.marked_var("source.undef", t.sort(any), mark::ANSWER))).collect();
        let answered = t.substitute(terms, &answers);
        let (undefs, choices) = (self.undefs.borrow(), &mut *self.choices.borrow_mut());
        let probe = |any: &Term| undefs.probes.get(&(subject, look, *any)).copied();
        let own_plain: TermMap<_> = own.iter().map(|&any| (any, undefs.plain[&any])).collect();
        let rival_plain: TermMap<_> = rivals.iter().filter_map(|any| Some((probe(any)?, undefs.plain[any]))).collect();
        let is_repeated = rival_plain.values().copied().collect::<TermSet>().len() < rival_plain.len();
        let uses = if is_repeated {
            corresponding_uses(t, (terms, &own_plain), (goals, &rival_plain))
        } else {
            TermMap::default()
        };
        let mut goals_of = goals_by_answer(t, &answered, goals);
        let mut admitted = TermMap::default();
        for any in own {
            let plain = undefs.plain[&any];
            let mut guesses: Vec<_> = uses.get(&any).copied().into_iter().chain(probe(&any)).collect();
            guesses.extend(rivals.iter().filter(|rival| undefs.plain[rival] == plain).filter_map(probe));
            guesses.extend(choices.about(ChoiceKind::Freeze, plain).map(|index| choices.target[index].variable));
            if rivals.is_empty() {
                guesses.extend(undefs.probes_of.get(&plain).into_iter().flatten().skip(look.into()).take(8));
            }
            guesses.push(plain);
            guesses.extend(rivals.iter().filter_map(probe));
            guesses.retain(|&guess| t.sort(guess) == t.sort(any));
            let mut picks = self.picks(plain, &guesses, 0);
            let shown = rivals.iter().filter_map(|rival| Some((undefs.plain[rival], probe(rival)?)));
            picks.extend(
                shown.filter_map(|(other, pick)| Some((pick, self.is_same_set(plain, other)?))).take(PICK_LIMIT),
            );
            admitted.insert(any, self.admitted(plain, answers[&any], &picks));
            let more: Vec<_> = picks.iter().map(|pick| pick.0).filter(|pick| !guesses.contains(pick)).collect();
            guesses.extend(more.into_iter().chain(self.other_member(plain)));
            let mut choice = Choice::new(answers[&any], ChoiceKind::Undef, guesses);
            choice.goals = goals_of.remove(&choice.variable).unwrap_or_default();
            choices.source.push(choice);
        }
        if admitted == answers { answered } else { t.substitute(terms, &admitted) }
    }

    /// Plain cases in which some member of a set of conditions holds, as when a shift amount or a NaN is undef.
    fn forced(&self, condition: Term) -> Term {
        let (t, all) = (self.t, self.placeholders(&[condition]));
        let (mut inputs, mut found) = (all.iter().map(|&any| self.plain_of(any)).collect::<Vec<_>>(), Vec::new());
        inputs.sort_unstable();
        inputs.dedup();
        let usual = t.disjuncts(self.member(condition));
        for plain in inputs.into_iter().take(FORCING_LIMIT) {
            let Some(undef) = self.undefs.borrow().flags.get(&plain).copied() else { continue };
            for extreme in [Bv::signed_max, Bv::signed_min].map(|make| t.constant(make(t.width(plain)))) {
                let uses = all.iter().filter(|&&any| self.plain_of(any) == plain).map(|&any| (any, extreme));
                let holds = self.member(t.substitute(&[condition], &uses.chain([(undef, Term::TRUE)]).collect())[0]);
                let is_plain = |case: &Term| !usual.contains(case) && t.subterms(&[*case]).len() <= PLAIN_CASE;
                found.extend(
                    t.disjuncts(holds).into_iter().filter(is_plain).map(|case| t.and(self.wholly(undef), case)),
                );
            }
        }
        t.any(found)
    }

    fn lanes_per_placeholder(&self, value: &[Lane]) -> TermMap<usize> {
        let mut lanes_of = TermMap::default();
        for any in value.iter().flat_map(|&lane| self.placeholders(&terms_of(&[lane]))) {
            *lanes_of.entry(any).or_default() += 1;
        }
        lanes_of
    }

    /// The same set for the source, with each lane that it can plainly make poison said to be so. That spares a search.
    pub(crate) fn with_forced_poison(&self, value: &[Lane]) -> Value {
        if value.iter().all(|lane| !self.is_set(lane.poison)) {
            return value.to_vec();
        }
        // A placeholder that two lanes share is not free to serve one of them.
        let lanes_of = self.lanes_per_placeholder(value);
        let widen = |lane: &Lane| {
            let is_free = self.placeholders(&[lane.poison]).iter().all(|any| lanes_of[any] == 1);
            if is_free && self.is_set(lane.poison) { lane.or_poison(self.t, self.forced(lane.poison)) } else { *lane }
        };
        value.iter().map(widen).collect()
    }

    /// When some member of a set of conditions holds.
    pub(crate) fn possibly(&self, side: Side, condition: Term) -> Term {
        match side {
            _ if !self.is_set(condition) => condition,
            Side::Target => self.probed(&[condition], condition, 0)[0],
            Side::Source => self.t.or(self.answered(&[condition], (condition, 0), &[], &[])[0], self.member(condition)),
        }
    }

    /// When an undef value flows into some terms. It holds whenever they have more than one member, and needs no search.
    pub(crate) fn has_undef(&self, terms: &[Term]) -> Term {
        let (t, mut flows) = (self.t, TermMap::default());
        if !terms.iter().any(|&term| self.is_set(term)) {
            return Term::FALSE;
        }
        for term in t.marked(terms, mark::PLACEHOLDER) {
            let into = |operand: Term| flows.get(&operand).copied().unwrap_or(Term::FALSE);
            let when = match t.as_ite(term) {
                _ if t.is_var(term) => Term::TRUE,
                Some((test, then, otherwise)) if !self.is_set(test) => t.ite(test, into(then), into(otherwise)),
                _ => t.any(t.operands(term).iter().copied().map(into)),
            };
            flows.insert(term, when);
        }
        t.any(terms.iter().filter_map(|term| flows.get(term).copied()))
    }

    /// When a set of bits has more than one member.
    pub(crate) fn varies(&self, side: Side, bits: Term) -> Term {
        let t = self.t;
        if let Some(shape) = self.shape_of(bits) {
            return t.any(shape.undef);
        }
        if side == Side::Target {
            return t.ne(self.probed(&[bits], bits, 0)[0], self.probed(&[bits], bits, 1)[0]);
        }
        let usual = self.member(bits);
        let look = |look, goal| self.answered(&[bits], (bits, look), &[], &[goal])[0];
        // A few fixed members usually show the variation, which saves a search for the choices.
        let own = self.placeholders(&[bits]);
        let admitted = |any, wanted| self.admitted(self.plain_of(any), wanted, &[]);
        let fixed = [Bv::zero, Bv::ones, Bv::signed_min, Bv::signed_max].map(|make| {
            t.substitute(
                &[bits],
                &own.iter().map(|&any| (any, admitted(any, t.constant(make(t.width(any)))))).collect(),
            )[0]
        });
        let others = own.iter().take(4).filter_map(|&any| {
            let other = self.other_member(self.plain_of(any))?;
            Some(self.member(t.substitute(&[bits], &TermMap::from_iter([(any, other)]))[0]))
        });
        let solved = own.iter().take(4).filter_map(|&any| {
            let value = self.member(*t.solve_for(any, bits, t.bvnot(usual)).first()?);
            Some(self.member(t.substitute(&[bits], &TermMap::from_iter([(any, admitted(any, value))]))[0]))
        });
        let differs = t.ne(look(0, t.bvnot(usual)), look(1, usual));
        t.any(fixed.into_iter().chain(others).chain(solved).map(|member| t.ne(member, usual)).chain([differs]))
    }

    /// The member that a `freeze` of `lane` takes when it chooses `choice`.
    fn frozen_member(&self, side: Side, lane: Lane, plain: Term, choice: Term) -> Term {
        if side == Side::Target {
            // In place of poison the choice is any value, and need not be a member.
            self.note_pick(plain, choice, if self.is_set(lane.poison) { Term::TRUE } else { self.t.not(lane.poison) });
            self.partial_sets.borrow_mut().frozen.insert(choice, lane);
            return choice;
        }
        let is_same = self.partial_sets.borrow().frozen.get(&choice) == Some(&lane);
        let picks = self.picks(plain, &[choice], mark::PROBE);
        if is_same { choice } else { self.admitted(plain, choice, &picks) }
    }

    /// `freeze`: one member of the set, and any value in place of poison.
    pub(crate) fn freeze(&self, side: Side, value: &[Lane]) -> Value {
        let t = self.t;
        let mut chosen = TermMap::default();
        let mut choose = |any: Term| {
            let plain = self.plain_of(any);
            *chosen.entry(any).or_insert_with(|| self.choose(side, ChoiceKind::Freeze, plain, plain))
        };
        let lanes_of = self.lanes_per_placeholder(value);
        let freeze = |lane: &Lane| {
            let (plain, own) = (self.member(lane.bits), self.placeholders(&terms_of(&[*lane])));
            // One choice serves for the undef and for the poison only if neither the poison nor another lane constrains it.
            let is_independent = !self.is_set(lane.poison) && own.iter().all(|any| lanes_of[any] == 1);
            let members: TermMap<_> = own.iter().map(|&any| (any, choose(any))).collect();
            let picked =
                own.iter().map(|&any| (any, self.frozen_member(side, *lane, self.plain_of(any), members[&any])));
            let lane = with_terms(&[*lane], t.substitute(&terms_of(&[*lane]), &picked.collect()))[0];
            let any = match own[..] {
                _ if lane.poison == Term::FALSE => plain,
                [only] if is_independent && self.plain_of(only) == plain => members[&only],
                _ => self.choose(side, ChoiceKind::Freeze, plain, plain),
            };
            let provenance = lane.provenance.map(|_| self.no_provenance());
            let frozen = Lane::select(
                t,
                lane.poison,
                Lane { provenance, ..Lane::defined(any) },
                Lane { poison: Term::FALSE, ..lane },
            );
            if side == Side::Target && t.as_const(plain).is_none() && frozen.bits != plain {
                self.choices.borrow_mut().frozen.insert(plain, frozen.bits);
            }
            frozen
        };
        value.iter().map(freeze).collect()
    }
}
