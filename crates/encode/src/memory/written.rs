//! Which bytes a function has written so far, by itself or in a callee. `initializes` and write-only memory ask.

use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::tables::symbols::EnvironmentStep;
use crate::{Access, Pointer, Role};

/// Where a callee, or another thread, may have written.
#[derive(Clone, Debug)]
pub(crate) struct CalleeWrite {
    when: Term,
    /// `None` for any.
    object: Option<Term>,
    /// The parameters that its pointers may be based on.
    tags: Term,
    bytes: Bytes,
    step: usize,
}

#[derive(Clone, Debug)]
enum Bytes {
    /// Those that it `initializes`: the first address, and how many.
    Promised(Term, Term),
    /// Those that it likes.
    Chosen(EnvironmentStep),
}

impl Encoder<'_, '_> {
    /// Notes that the current call may write any bytes of an object, or of all.
    pub fn note_callee_write(&mut self, step: &EnvironmentStep, object: Option<Term>, tags: Term, writes: Term) {
        let when = self.t.and(self.reach, writes);
        if when != Term::FALSE {
            let bytes = Bytes::Chosen(step.clone());
            self.callee_writes.push(CalleeWrite { when, object, tags, bytes, step: self.step });
        }
    }

    /// Notes that the current call `initializes` some bytes, which it need do only when it `returns`.
    pub fn note_initialised(&mut self, Pointer { object, tags, address, .. }: Pointer, size: Term, returns: Term) {
        let (when, bytes) = (self.t.and(self.reach, returns), Bytes::Promised(address, size));
        self.callee_writes.push(CalleeWrite { when, object: Some(object), tags, bytes, step: self.step });
    }

    /// When a byte has been written for certain since a step, through a pointer with a tag if one is given.
    pub fn is_surely_written(&self, byte: Pointer, since: usize, tag: Option<u32>) -> Term {
        let t = self.t;
        let inside = |start, size| t.ult(t.sub(byte.address, start), size);
        let own = |it: &Access| {
            t.all([
                it.reach,
                self.may_be_at(Some(it.pointer.object), it.pointer.tags, byte, tag),
                inside(it.pointer.address, it.size),
            ])
        };
        let promised = |it: &CalleeWrite| match it.bytes {
            Bytes::Promised(start, size) => {
                t.all([it.when, self.may_be_at(it.object, it.tags, byte, tag), inside(start, size)])
            }
            Bytes::Chosen(_) => Term::FALSE,
        };
        let owns = self.run.accesses.iter().filter(|it| it.writes && it.step >= since).map(own);
        t.any(owns.chain(self.callee_writes.iter().filter(|it| it.step >= since).map(promised)))
    }

    /// When it has not been written. Where that is for a callee to choose, no counterexample may rest on it.
    pub fn is_unwritten(&mut self, byte: Pointer, since: usize, tag: Option<u32>, matters: Term) -> Term {
        let t = self.t;
        let open = t.and(matters, t.not(self.is_surely_written(byte, since, tag)));
        let (mut possible, mut chosen) = (Term::FALSE, Term::FALSE);
        for it in self.callee_writes.iter().filter(|it| open != Term::FALSE && it.step >= since) {
            if let Bytes::Chosen(step) = &it.bytes {
                let may = t.and(it.when, self.may_be_at(it.object, it.tags, byte, tag));
                let does = self.context.outcome(step, "initialises", Role::Common, &[byte.address], Sort::Bool);
                (possible, chosen) = (t.or(possible, may), t.or(chosen, t.and(may, does)));
            }
        }
        let unwritten = t.and(open, t.not(chosen));
        self.approximate(t.and(unwritten, possible), "which bytes a callee leaves unwritten is not modelled");
        unwritten
    }

    fn may_be_at(&self, object: Option<Term>, tags: Term, byte: Pointer, tag: Option<u32>) -> Term {
        let based = tag.map_or(Term::TRUE, |tag| self.context.has_tag(tags, tag));
        self.t.and(based, object.map_or(Term::TRUE, |it| self.t.eq(it, byte.object)))
    }
}
