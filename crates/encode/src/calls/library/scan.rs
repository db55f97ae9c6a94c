//! Walking along strings until a byte says to stop.
//!
//! The walk is spelt out where constants or the objects' sizes bound it. Otherwise only its first step is, and the
//! rest is a query: an unknown function of the arguments and of the memory that they point to.

use llrefine_ir::{Access, Type};
use llrefine_smt::{Sort, Term, TermSet};

use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::memory::object::TAG_WIDTH;
use crate::stop::Result;
use crate::tables::symbols::EnvironmentStep;
use crate::value::any_poison;
use crate::{Argument, Interaction, Lane, Pointer, Role, Side};

/// The most steps whose outcome is not a constant, and the most in all.
pub(super) const OPEN_STEPS: u64 = 128;
const STEPS: u64 = 4096;

/// What to look for.
pub(super) struct Walk<'w, const N: usize> {
    /// Walks with the same name, arguments and memory have the same outcome.
    pub name: &'static str,
    pub starts: [Pointer; N],
    /// The most bytes to look at.
    pub limit: Option<Term>,
    /// What `stops` depends on, besides the bytes.
    pub sought: &'w [Term],
    pub stops: &'w dyn Fn([Term; N]) -> Term,
    /// Whether every byte up to the limit is read, and may be poison or undef. Otherwise such a byte is UB.
    pub reads_all: bool,
}

/// Where a walk ends.
pub(super) struct Stop<const N: usize> {
    /// How many bytes it passed.
    pub index: Term,
    /// Whether it stopped before the limit.
    pub found: Term,
    /// The bytes that it stopped at.
    pub bytes: [Term; N],
    pub poison: Term,
}

impl Encoder<'_, '_> {
    /// Checks and records a read of any number of bytes.
    pub(super) fn read_range(&mut self, start: Pointer, size: Term) -> Result<()> {
        self.when(self.t.not(self.t.is_zero(size)), |this| {
            let (_, unreadable) = this.access(start, size, 1, Access::READ);
            this.ub(unreadable, "", "the string is not readable");
            Ok(())
        })
    }

    /// The most bytes that can lie at or after a pointer.
    pub(super) fn room_after(&self, pointer: Pointer) -> u64 {
        let (t, context) = (self.t, self.context);
        let size = context.by_extent(self.side, pointer.object, |_, size| size, |_, _| t.ones(context.address_width()));
        self.greatest(size)
    }

    pub(super) fn greatest(&self, size: Term) -> u64 {
        self.t.unsigned_range(size).1.to_u64().unwrap_or(u64::MAX)
    }

    pub(super) fn byte_at(&mut self, start: Pointer, index: u64) -> Result<Lane> {
        let bytes = self.peek(start.at(self.t, index), 1, 1)?;
        Ok(self.context.value_of(&bytes, &Type::Int(8))[0])
    }

    /// The string at a pointer, if its bytes and its end are constants. Nothing is checked.
    pub(super) fn constant_string(&mut self, start: Pointer) -> Result<Option<Vec<u8>>> {
        let mut text = Vec::new();
        for index in 0..self.room_after(start).min(STEPS) {
            let lane = self.byte_at(start, index)?;
            match self
                .t
                .as_u64(lane.bits)
                .filter(|_| lane.poison == Term::FALSE)
                .and_then(|byte| u8::try_from(byte).ok())
            {
                Some(0) => return Ok(Some(text)),
                Some(byte) => text.push(byte),
                None => break,
            }
        }
        Ok(None)
    }

    /// `strlen`, or `strnlen` with a limit.
    pub(super) fn string_length(&mut self, start: Pointer, limit: Option<Term>) -> Result<Term> {
        let t = self.t;
        let stops = &|[byte]: [Term; 1]| t.is_zero(byte);
        Ok(self.walk(&Walk { name: "strlen", starts: [start], limit, sought: &[], stops, reads_all: false })?.index)
    }

    pub(super) fn walk<const N: usize>(&mut self, walk: &Walk<'_, N>) -> Result<Stop<N>> {
        let (t, context) = (self.t, self.context);
        let rooms = walk.starts.iter().map(|&start| self.room_after(start));
        let bound = rooms.chain(walk.limit.map(|limit| self.greatest(limit))).min().unwrap_or(u64::MAX);
        let within = |index| walk.limit.map_or(Term::TRUE, |limit| t.ult(context.size(index), limit));
        let (mut steps, mut open_steps, mut going) =
            (Vec::new(), if bound <= OPEN_STEPS { bound } else { 1 }, Term::TRUE);
        let (mut poison, mut late_poison, mut taken) = (Vec::new(), Vec::new(), TermSet::default());
        // A short range is read as the integer that LLVM would load, so that the two have the same undef choices.
        let mut words = Vec::new();
        if let Some(count @ 1..=16) = walk.limit.filter(|_| walk.reads_all).and_then(|limit| t.as_u64(limit)) {
            for start in walk.starts {
                let ty = Type::Int(8 * u32::try_from(count).expect("the count is small"));
                let word = context.value_of(&self.peek(start, as_len(count), 1)?, &ty);
                words.push(context.regroup(&context.freshen_undef(word, &mut taken)?, 8));
            }
        }
        for index in 0..bound.min(STEPS) {
            let active = t.and(going, within(index));
            if open_steps == 0 || active == Term::FALSE && !(walk.reads_all && bound <= OPEN_STEPS) {
                break;
            }
            let mut lanes = Vec::new();
            for (side, start) in walk.starts.into_iter().enumerate() {
                let lane = self.byte_at(start, index)?;
                lanes.push(match words.get(side) {
                    Some(bytes) => Lane { bits: bytes[as_len(index)].bits, ..lane },
                    None => context.freshen_undef(vec![lane], &mut taken)?[0],
                });
            }
            if walk.reads_all {
                poison.push(t.and(within(index), any_poison(t, &lanes)));
                late_poison.push(t.all([within(index), t.not(going), any_poison(t, &lanes)]));
            } else {
                self.ub(t.and(active, self.ill_defined(&lanes)), "", "a byte of the string is poison or undef");
                lanes = self.assumed_defined(&lanes);
            }
            let bytes = std::array::from_fn(|side| lanes[side].bits);
            let stops = (walk.stops)(bytes);
            open_steps -= u64::from(t.as_bool(stops).is_none() || lanes.iter().any(|lane| !t.is_const(lane.bits)));
            steps.push((t.and(within(index), stops), bytes));
            going = t.and(going, t.not(stops));
        }
        self.approximate(t.any(late_poison), "`memcmp` need not look at a poison byte after the first difference");

        let passed = steps.len() as u64;
        let beyond = t.and(going, within(passed));
        let end = walk.limit.unwrap_or(context.size(passed));
        let mut stop = Stop { index: end, found: Term::FALSE, bytes: [t.zero(8); N], poison: t.any(poison) };
        if passed == bound {
            self.ub(beyond, "", "the string does not end within its object");
        } else if beyond != Term::FALSE {
            stop = self.rest_of_walk(walk, passed, beyond, stop)?;
        }
        for (index, &(stops, bytes)) in steps.iter().enumerate().rev() {
            stop.index = t.ite(stops, context.size(index as u64), stop.index);
            stop.found = t.or(stops, stop.found);
            stop.bytes = std::array::from_fn(|side| t.ite(stops, bytes[side], stop.bytes[side]));
        }
        let size = match walk.limit.filter(|_| walk.reads_all) {
            Some(limit) => limit,
            None => t.add(stop.index, t.zext(t.to_bv(stop.found), context.address_width())),
        };
        walk.starts.into_iter().try_for_each(|start| self.read_range(start, size))?;
        Ok(stop)
    }

    /// What happens after `passed` steps, when `beyond` holds. Otherwise the walk ends as `ended` says.
    fn rest_of_walk<const N: usize>(
        &mut self,
        walk: &Walk<'_, N>,
        passed: u64,
        beyond: Term,
        ended: Stop<N>,
    ) -> Result<Stop<N>> {
        let (t, context, width) = (self.t, self.context, self.context.address_width());
        self.approximate(beyond, format!("`{}` is not modelled on a string of unbounded length", walk.name));
        let environment_step = self.ask(walk, t.and(self.reach, context.member(beyond)))?;
        let aspect = |name: &str, role, sort| context.outcome(&environment_step, name, role, &[], sort);
        // No object fills half of the address space.
        let index = t.zext(aspect("index", Role::Integer, Sort::Bv(width - 1)), width);
        let index = t.ite(t.ult(index, context.size(passed)), context.size(passed), index);
        let found = walk.limit.map_or(Term::TRUE, |limit| t.ult(index, limit));
        if walk.name == "strlen" && self.side == Side::Source {
            // An outcome that the real function cannot have is left out, in the way that undefined behavior is.
            let last = self.peek(walk.starts[0].plus(t, index), 1, 1)?[0];
            let ends = t.all([t.is_zero(context.member(last.bits)), t.not(last.poison), t.not(last.undef)]);
            self.ub(t.all([beyond, found, t.not(ends)]), "", "the string does not end where it is taken to");
        }
        let same_place = if N == 2 { t.eq(walk.starts[0].address, walk.starts[N - 1].address) } else { Term::FALSE };
        let bytes = std::array::from_fn(|side| aspect(&format!("byte{side}"), Role::Integer, Sort::Bv(8)));
        let bytes = bytes.map(|byte| t.ite(same_place, t.zero(8), byte));
        let found = t.and(beyond, found);
        let poison =
            if walk.reads_all { t.and(beyond, aspect("poison", Role::Poison, Sort::Bool)) } else { Term::FALSE };
        Ok(Stop { index: t.ite(found, index, ended.index), found, bytes, poison: t.or(ended.poison, poison) })
    }

    /// Makes the query for a walk.
    fn ask<const N: usize>(&mut self, walk: &Walk<'_, N>, reach: Term) -> Result<EnvironmentStep> {
        let (t, no_tags) = (self.t, self.t.zero(TAG_WIDTH));
        let handed = walk.starts.iter().map(|start| (start.object, Term::TRUE)).collect();
        let (view, _) = self.view(Term::FALSE, self.noalias_mask(no_tags), handed)?;
        let pointers = walk.starts.iter().map(|&start| self.lane_of(Pointer { tags: no_tags, ..start }));
        let numbers = walk.limit.iter().chain(walk.sought).map(|&number| Lane::defined(number));
        let lanes: Vec<_> = pointers.chain(numbers).collect();
        let mut query = Interaction {
            reach,
            key: self.state.events,
            signature: format!("{} {:?}", walk.name, lanes.iter().map(|lane| t.width(lane.bits)).collect::<Vec<_>>()),
            title: format!("the call to @{}", walk.name),
            arguments: lanes.into_iter().map(|lane| Argument::Value(vec![lane])).collect(),
            view,
            speculatable: false,
            may_stop: false,
            promises: Vec::new(),
            reads_hidden_state: false,
            earlier_faults: self.run.faults.len(),
            step: self.step,
        };
        query.key = self.outcome_key(&query);
        let environment_step =
            EnvironmentStep { key: Some(query.key), ..self.context.entry_step(&format!("walk.{}", walk.name)) };
        self.run.queries.push(query);
        Ok(environment_step)
    }
}
