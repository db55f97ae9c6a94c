//! Where the model of a pair says less than LLVM does, or allows more.

use llrefine_smt::Term;

use super::runs::Runs;
use crate::{Annotation, Interaction, Promise, Promised};

impl Runs<'_, '_> {
    /// When the target may break a promise that is not modelled, and in words. No proof stands while one can arise.
    pub fn unchecked_obligations(&self) -> Vec<(Term, String)> {
        let (t, mut found) =
            (self.context.t, [&self.target.unchecked_obligations[..], &self.source.unchecked_obligations].concat());
        let lists =
            [(&self.source.events, &self.target.events, true), (&self.source.queries, &self.target.queries, false)];
        for (old, new, is_ordered) in lists {
            for (call, promise) in new.iter().flat_map(|call| call.promises.iter().map(move |it| (call, it))) {
                let is_same = |it: &Promise| (it.what, &it.detail) == (promise.what, &promise.detail);
                let alike = old.iter().filter(|it| it.signature == call.signature && it.promises.iter().any(is_same));
                let is_twin = |it: &Interaction| it.reach == call.reach && (!is_ordered || it.key == call.key);
                if promise.matters != Term::FALSE && !alike.clone().any(is_twin) {
                    let made = alike.map(|it| t.and(it.reach, t.implies(t.bool(is_ordered), t.eq(it.key, call.key))));
                    let why = format!("the target adds {} to {}, which is not modelled", promise.what, call.title);
                    found.push((t.all([call.reach, promise.matters, t.not(t.any(made))]), why));
                }
            }
        }
        if !self.target.events.is_empty() {
            let why = "the target reads through a `noalias` parameter what the source accesses another way";
            found.push((self.context.borrowed_protection(self.source, self.target), why.into()));
        }
        found.extend(self.new_promises());
        found.extend(self.unchecked_thread_obligations().map(|(when, why)| (when, why.into())));
        found
    }

    /// When a counterexample may be spurious, and why.
    pub fn approximations(&self) -> Vec<(Term, String)> {
        let mut found = [&self.source.approximations[..], &self.target.approximations].concat();
        let excuse = |it: &Annotation<'_>| {
            (
                it.reach,
                format!("the source's `!{}` is not modelled, and might excuse the difference", it.promised.kind()),
            )
        };
        found.extend(
            self.source.annotations.iter().filter(|it| !matches!(it.promised, Promised::Scopes(..))).map(excuse),
        );
        let moved = self.moved_into_critical_section();
        found.extend(
            (moved != Term::FALSE).then(|| (moved, "moving an access into a critical section is not modelled".into())),
        );
        found
    }
}
