//! Which outcome a call that writes nothing has.
//!
//! Each of the target's has its own. One of the source's may repeat the outcome of a call whose inputs refine its own.

use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::{Argument, ChoiceKind, Interaction, Role, Side, mark};

const KEY_WIDTH: u32 = 24;

impl Encoder<'_, '_> {
    /// The outcome of a call may depend on what the source has chosen, so the source cannot choose to suit it.
    fn keyed_on_choices(&self, key: Term, query: &Interaction) -> Term {
        let (t, context) = (self.t, self.context);
        let bits: Vec<_> = query.arguments.iter().flat_map(Argument::lanes).map(|lane| lane.bits).collect();
        let mut chosen = t.variables(&bits, mark::SOURCE);
        if query.view.everything != Term::FALSE || !query.view.handed.is_empty() {
            let choices = context.choices.borrow();
            chosen.extend(choices.source.iter().map(|it| it.variable).filter(|&it| t.marks(it) == mark::SOURCE));
        }
        let sorts: Vec<_> = chosen.iter().map(|&it| t.sort(it)).collect();
        let name = format!("key{}{sorts:?}", self.run.queries.len());
        if chosen.is_empty() {
            key
        } else {
            t.bvxor(key, context.observe(name, Role::Rare, &chosen, Sort::Bv(KEY_WIDTH)))
        }
    }

    /// When the target has already made a call that may stop, with the same arguments.
    pub(super) fn repeats_query(&self, query: &Interaction) -> Term {
        let t = self.t;
        let bits = |it: &Interaction| Vec::from_iter(it.arguments.iter().flat_map(Argument::lanes).map(|it| it.bits));
        let is_repeated = |other: &Interaction| {
            let pairs = bits(other).into_iter().zip(bits(query)).filter(|it| t.sort(it.0) == t.sort(it.1));
            t.and(other.reach, self.context.member(t.all(pairs.map(|(old, new)| t.eq(old, new)))))
        };
        let earlier = self.run.queries.iter().filter(|_| self.side == Side::Target && query.may_stop);
        t.any(earlier.filter(|it| it.signature == query.signature).map(is_repeated))
    }

    pub(super) fn outcome_key(&mut self, query: &Interaction) -> Term {
        let (t, context) = (self.t, self.context);
        let own = t.int(KEY_WIDTH, (2 * self.run.queries.len() + self.side as usize) as u128);
        let Some(target) = self.target else { return own };
        let own = self.keyed_on_choices(own, query);
        let alike = |other: &&Interaction| other.signature == query.signature;
        let (theirs, earlier): (Vec<_>, Vec<_>) =
            (target.queries.iter().filter(alike).collect(), self.run.queries.iter().filter(alike).collect());
        // The call at the same place in the order is the likeliest partner, and then the calls not yet repeated.
        let mut candidates = theirs.clone();
        candidates.sort_by_key(|other| (other.reach != query.reach, earlier.iter().any(|used| used.key == other.key)));
        let is_twin = |other: &&&Interaction| {
            (other.reach, &other.arguments) == (query.reach, &query.arguments)
                && context.query_differs(query, Side::Target, other) == Term::FALSE
        };
        if context.settings.copy_choices
            && let Some(twin) = candidates.iter().find(is_twin)
        {
            context.choices.borrow_mut().copied |= theirs.len() + earlier.len() > 1;
            return twin.key;
        }
        let mut options = Vec::new();
        for (side, other) in candidates
            .iter()
            .map(|it| (Side::Target, it))
            .chain(earlier.iter().rev().take(8).map(|it| (Side::Source, it)))
        {
            let matches = t.not(context.query_differs(query, side, other));
            // The outcome of the target's only call is a possible one even if that call is not made.
            let made = if side == Side::Target && theirs.len() == 1 { Term::TRUE } else { other.reach };
            options.extend((matches != Term::FALSE).then(|| (t.and(made, matches), other.key)));
        }
        let first = options.iter().rev().fold(own, |rest, &(when, key)| t.ite(when, key, rest));
        if options.len() < 2 || theirs.len() < 2 {
            return first;
        }
        if context.settings.copy_choices {
            context.choices.borrow_mut().copied = true;
            return first;
        }
        let pick = self.choose(ChoiceKind::Other, own, t.zero(8));
        (1..256)
            .zip(&options)
            .fold(first, |rest, (number, &(when, key))| t.ite(t.and(t.eq(pick, t.int(8, number)), when), key, rest))
    }
}
