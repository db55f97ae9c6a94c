//! What must be refuted for a claim about two executions, and the proof once it is.

use std::collections::BTreeSet;

use llrefine_encode::{Execution, PairContext, Runs, Side, Stop, Variation, mark};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use super::causality;
use super::failure::{self, FailureCondition};
use super::obligation::{Obligation, Question};
use crate::{Claim, Proof, Rejection};

/// For each of the source's allocations in order, the target's that it stands for. The encoder pairs any further ones.
pub type Partners = Vec<Option<usize>>;

pub struct Region<'a> {
    context: &'a PairContext<'a>,
    claim: Claim,
    source: Execution<'a>,
    target: Execution<'a>,
    failures: Vec<FailureCondition>,
    /// When the source has no undefined behavior that counts, and when it has some after leaving the target's events.
    definedness: (Term, Term),
    /// When the source goes past the bound, if that matters to the claim.
    source_exceeds: Term,
}

impl<'a> Region<'a> {
    /// Runs both sides. The source runs again if `repair` has a better pairing once it has seen them.
    ///
    /// Any one-to-one pairing is sound, since an object's number means nothing to a program.
    pub fn new(
        context: &'a PairContext<'a>,
        claim: Claim,
        partners: &[Option<usize>],
        repair: impl FnOnce(Runs<'a, '_>) -> Option<Partners>,
    ) -> Result<Self, Rejection> {
        if claim == Claim::Replacement || (claim == Claim::Repeatable) != context.settings.repeat_target {
            return Err(Rejection::Incomplete);
        }
        let target = context.run_target().map_err(Rejection::Stopped)?;
        let run_source = |partners: &[Option<usize>]| {
            let mut taken = BTreeSet::new();
            if !partners.iter().flatten().all(|partner| taken.insert(partner)) {
                return Err(Rejection::SharedPartner);
            }
            context.run_source(&target, partners).map_err(Rejection::Stopped)
        };
        let mut source = run_source(partners)?;
        if let Some(better) = repair(Runs { context, source: &source, target: &target }) {
            source = run_source(&better)?;
        }
        let runs = Runs { context, source: &source, target: &target };
        let failures =
            if claim == Claim::Speculatable { failure::speculation(runs) } else { failure::refinement(runs) };
        if context.overran.get() {
            return Err(Rejection::Stopped(Stop::Timeout));
        }
        let (definedness, source_exceeds) = match claim {
            Claim::Speculatable => ((Term::TRUE, Term::FALSE), Term::FALSE),
            _ => (causality::premise(runs, &failures), source.exceeds_bound),
        };
        Ok(Self { context, claim, source, target, failures, definedness, source_exceeds })
    }

    pub fn runs(&self) -> Runs<'a, '_> {
        Runs { context: self.context, source: &self.source, target: &self.target }
    }

    pub fn failures(&self) -> &[FailureCondition] {
        &self.failures
    }

    /// When the source has undefined behavior that may or may not excuse a failure.
    pub fn unclear(&self) -> Term {
        self.definedness.1
    }

    /// When a loop or recursion goes past the bound.
    pub fn exceeds_bound(&self) -> Term {
        self.context.t.or(self.source_exceeds, self.target.exceeds_bound)
    }

    /// Can the target fail while the source is defined and stays within the bound?
    pub fn within_bound(&self) -> Question {
        let premise = self.context.t.and(self.definedness.0, self.context.t.not(self.source_exceeds));
        Question { premise, failures: self.failures.iter().map(|failure| failure.condition).collect() }
    }

    /// Can a defined execution go past the bound? If a choice of the source's bears on that, the same one must also
    /// avoid every failure.
    pub fn beyond_bound(&self) -> Question {
        let (t, premise, exceeds) = (self.context.t, self.definedness.0, self.exceeds_bound());
        let is_tied = (t.marks(exceeds) | t.marks(premise)) & mark::SOURCE != 0;
        let failures = if is_tied { &self.failures[..] } else { &[] };
        Question { premise, failures: failures.iter().map(|failure| failure.condition).chain([exceeds]).collect() }
    }

    /// The proof, if both questions are among the obligations and are refuted.
    pub fn conclude(&self, obligations: &[&Obligation<'a>]) -> Result<Proof, Rejection> {
        let (context, settings) = (self.context, &self.context.settings);
        let has_all_sets = settings.partial_sets || !context.reading.of(Axis::UNDEF).inputs_may_be_partial();
        let only_refutes = settings.variation.is_some_and(Variation::only_refutes);
        if !has_all_sets || only_refutes || settings.fixed_arguments.iter().any(Option::is_some) {
            return Err(Rejection::NarrowInputs);
        }
        let is_refuted = |question| obligations.iter().any(|it| it.refutes(context, &question));
        if !is_refuted(self.within_bound()) || self.exceeds_bound() != Term::FALSE && !is_refuted(self.beyond_bound()) {
            return Err(Rejection::Incomplete);
        }
        let mut proof = Proof::about(self.claim, [Side::Source, Side::Target].map(|side| context.subject(side)));
        proof.assumptions.extend(settings.assumptions());
        for run in [&self.source, &self.target] {
            proof.assumptions.extend(run.assumptions.iter().map(ToString::to_string));
            proof.opaque_bodies.extend(run.opaque_bodies.iter().map(|&name| name.to_owned()));
        }
        Ok(proof)
    }
}
