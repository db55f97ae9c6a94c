//! The `printf` family, where the format has no conversion but `%c`, `%s` and `%%`.
//!
//! Each such call sends a sequence of characters and strings to a stream or a buffer. Calls that send the same to the
//! same stream are one event, whichever function makes them.

use std::rc::Rc;

use llrefine_ir::{Access, Type};
use llrefine_smt::{Sort, Term};

use super::Request;
use super::scan::OPEN_STEPS;
use crate::Assumption;
use crate::encoder::Encoder;
use crate::execution::Visitor;
use crate::frame::Effect;
use crate::history::Footprint;
use crate::memory::object::{self, TAG_WIDTH};
use crate::stop::Result;
use crate::tables::log::Reach;
use crate::tables::symbols::EnvironmentStep;
use crate::{Argument, Interaction, Lane, Pointer, Role, Value};

#[derive(Clone, Copy)]
enum Piece {
    Byte(Lane),
    /// A string that is not a constant.
    Text(Pointer),
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn output_call(&mut self, request: &Request<'a, '_>) -> Result<Option<Value>> {
        let (t, name) = (self.t, request.name.trim_end_matches("_unlocked"));
        let is_output = |name: &&str| name.contains("put") || name.contains("printf") || name.contains("fwrite");
        let is_empty = |index| name == "fwrite" && t.as_u64(request.lane(index).bits) == Some(0);
        if is_empty(1) || is_empty(2) {
            return self.zero_value(request.result).map(Some);
        }
        // Where no call was rewritten, the environment compares them as they are.
        if !name.starts_with('s') && !self.context.analysis.changed_library_calls.iter().any(is_output) {
            return Ok(None);
        }
        let byte = |lane: Lane| Piece::Byte(Lane { bits: t.trunc(lane.bits, 8), ..lane });
        let last = request.arguments.len() - 1;
        let (stream, pieces) = match name {
            "printf" => (None, self.formatted(request, 0)?),
            "fprintf" | "sprintf" => (Some(0), self.formatted(request, 1)?),
            "snprintf" => (Some(0), self.formatted(request, 2)?),
            "puts" => (None, Some([self.text(request, 0)?, vec![self.literal(b'\n')]].concat())),
            "fputs" => (Some(last), Some(self.text(request, 0)?)),
            "fwrite" => (Some(last), self.block(request)?),
            _ => ((last > 0).then_some(last), Some(vec![byte(request.lane(0))])),
        };
        match pieces {
            None => Ok(None),
            Some(pieces) if name.starts_with('s') => self.write_buffer(request, &pieces),
            Some(pieces) => self.write_stream(request, stream.map(|index| request.lane(index)), &pieces).map(Some),
        }
    }

    fn literal(&self, byte: u8) -> Piece {
        Piece::Byte(Lane::defined(self.t.int(8, byte.into())))
    }

    /// The string that an argument points to.
    fn text(&mut self, request: &Request<'a, '_>, index: usize) -> Result<Vec<Piece>> {
        let start = self.pointer_argument(request, index, Term::TRUE);
        let Some(text) = self.constant_string(start)? else {
            self.read_range(start, self.context.size(1))?;
            return Ok(vec![Piece::Text(start)]);
        };
        self.read_range(start, self.context.size(text.len() as u64 + 1))?;
        Ok(text.into_iter().map(|byte| self.literal(byte)).collect())
    }

    fn formatted(&mut self, request: &Request<'a, '_>, index: usize) -> Result<Option<Vec<Piece>>> {
        let start = self.pointer_argument(request, index, Term::TRUE);
        let Some(format) = self.constant_string(start)? else { return Ok(None) };
        let (mut pieces, mut bytes, mut next) = (Vec::new(), format.iter().copied(), index + 1);
        while let Some(byte) = bytes.next() {
            let conversion = if byte == b'%' { bytes.next() } else { Some(b'%') };
            match (conversion, request.types.get(next)) {
                (Some(b'%'), _) => pieces.push(self.literal(byte)),
                (Some(b's'), Some(Type::Ptr(_))) => pieces.extend(self.text(request, next)?),
                (Some(b'c'), Some(Type::Int(8..))) => {
                    let lane = self.defined(&request.arguments[next], "", "the character is poison or undef")[0];
                    pieces.push(Piece::Byte(Lane::defined(self.t.trunc(lane.bits, 8))));
                }
                _ => return Ok(None),
            }
            next += usize::from(conversion != Some(b'%'));
        }
        self.read_range(start, self.context.size(format.len() as u64 + 1))?;
        Ok(Some(pieces))
    }

    /// The bytes of an `fwrite`, if their number is a constant.
    fn block(&mut self, request: &Request<'a, '_>) -> Result<Option<Vec<Piece>>> {
        let [size, count] = [1, 2].map(|index| self.t.as_u64(request.lane(index).bits));
        let start = self.pointer_argument(request, 0, Term::FALSE);
        let is_short =
            |size: u64| size <= OPEN_STEPS || size <= 32 * OPEN_STEPS && self.room_after(start) <= 32 * OPEN_STEPS;
        let Some(size) =
            size.zip(count).and_then(|(size, count)| size.checked_mul(count)).filter(|&size| is_short(size))
        else {
            return Ok(None);
        };
        self.read_range(start, self.context.size(size))?;
        (0..size).map(|index| self.byte_at(start, index).map(Piece::Byte)).collect::<Result<_>>().map(Some)
    }

    /// `sprintf`, and `snprintf` where its limit and the length are constants.
    fn write_buffer(&mut self, request: &Request<'a, '_>, pieces: &[Piece]) -> Result<Option<Value>> {
        let (t, context) = (self.t, self.context);
        let is_plain = pieces.iter().all(|piece| matches!(piece, Piece::Byte(_)));
        let limit = match t.as_u64(request.lane(1).bits) {
            _ if request.name == "sprintf" => u64::MAX,
            Some(limit) if is_plain && limit <= i32::MAX.unsigned_abs().into() => limit,
            _ => return Ok(None),
        };
        let (start, mut length) = (self.pointer_argument(request, 0, t.bool(limit > 0)), context.size(0));
        let kept = usize::try_from(limit.saturating_sub(1)).unwrap_or(usize::MAX).min(pieces.len());
        for &piece in pieces[..kept].iter().chain((limit > 0).then_some(&self.literal(0))) {
            let (to, size) = (start.plus(t, length), context.size(1));
            let size = match piece {
                Piece::Byte(lane) => self.write_value(to, vec![lane], &Type::Int(8), 1).map(|()| size)?,
                Piece::Text(from) => {
                    let size = self.string_length(from, None)?;
                    self.write_string(to, from, size, size).map(|()| size)?
                }
            };
            length = t.add(length, size);
        }
        let length = if is_plain { context.size(pieces.len() as u64) } else { t.sub(length, context.size(1)) };
        Ok(Some(vec![Lane::defined(t.resize(length, context.layout.width(request.result), false))]))
    }

    /// Like a call to the environment, it sees and may change all captured memory.
    fn write_stream(&mut self, request: &Request<'a, '_>, stream: Option<Lane>, pieces: &[Piece]) -> Result<Value> {
        let (t, context, no_tags) = (self.t, self.context, self.t.zero(TAG_WIDTH));
        if pieces.is_empty() {
            return self.zero_value(request.result);
        }
        self.assume(Assumption::SameOutput);
        self.approximate(Term::TRUE, format!("the effect of {} on its stream is not modelled", request.site.title()));
        let stream = stream.map(|lane| self.resolve(context.pointer(context.member_of(&[lane])[0], &Type::Ptr(0))));
        let texts = pieces.iter().filter_map(|piece| if let Piece::Text(start) = piece { Some(*start) } else { None });
        let handed = texts.clone().chain(stream).map(|pointer| (pointer.object, Term::TRUE)).collect();
        let (view, found) = self.view(Term::TRUE, self.noalias_mask(no_tags), handed)?;
        let lane = |piece: Piece| match piece {
            Piece::Byte(lane) => lane,
            Piece::Text(start) => self.lane_of(Pointer { tags: no_tags, ..start }),
        };
        let lanes: Vec<_> = stream.map(Piece::Text).into_iter().chain(pieces.iter().copied()).map(lane).collect();
        let (key, widths) = (self.state.events, lanes.iter().map(|lane| t.width(lane.bits)).collect::<Vec<_>>());
        self.add_event(Interaction {
            reach: self.reach,
            key,
            signature: format!("output {} {} {widths:?}", stream.is_some(), request.name.ends_with("_unlocked")),
            title: format!("the call to {}", request.site.title()),
            arguments: vec![Argument::Value(lanes)],
            view,
            speculatable: false,
            may_stop: false,
            promises: Vec::new(),
            reads_hidden_state: true,
            earlier_faults: self.run.faults.len(),
            step: self.step,
        })?;
        self.keep_found(&found, true);
        texts.for_each(|start| self.check_callee_attributes(start, Access::READ, Term::TRUE));
        for pointer in stream.into_iter().chain([self.some_pointer(object::PLAIN, no_tags)]) {
            self.check_callee_attributes(pointer, Access::ANY, Term::TRUE);
        }
        self.check_hidden_memory_attributes(Effect::when(t, Access::ANY, Term::TRUE));
        self.state.hidden_writes = self.count(self.state.hidden_writes, Term::TRUE);
        self.state.epoch = self.count(self.state.epoch, Term::TRUE);

        let environment_step = EnvironmentStep { key: Some(key), ..context.entry_step("output") };
        self.check_kept_pointer_attributes(&environment_step, &found);
        self.check_escaped_pointer_attributes(&environment_step, &found, Effect::when(t, Access::ANY, Term::TRUE));
        let reach = |object, tags| Reach {
            object,
            writes: Term::TRUE,
            reads: Term::TRUE,
            noalias_mask: self.noalias_write_mask(tags),
        };
        let reaches: Vec<_> =
            stream.map(|it| reach(Some(it.object), it.tags)).into_iter().chain([reach(None, no_tags)]).collect();
        let locals = self.state.memory.each_local();
        let locals: Vec<_> =
            locals.map(|(index, it)| (index, Effect { read: it.captured, write: it.captured_for_writing })).collect();
        let visitor = Visitor { reach: self.reach, environment_step: environment_step.clone(), reaches, locals };
        let visitor = Rc::new(visitor);
        self.check_scopes(&Footprint::Callee(Rc::clone(&visitor), Rc::new([environment_step.clone()])));
        self.clobber(visitor, Term::TRUE, None)?;
        self.check_sync_attributes(context.does(&environment_step, "synchronises", Role::Rare));
        let blocks = context.does(&environment_step, "blocks", Role::Rare);
        self.diverge(blocks);
        self.reach = t.and(self.reach, t.not(blocks));
        // Each function reports in its own way.
        let (aspect, width) = (format!("result.{}", request.name), context.layout.width(request.result));
        let sizes: Vec<_> =
            (1..3).filter(|_| request.name.starts_with("fwrite")).map(|index| request.lane(index).bits).collect();
        Ok(vec![Lane::defined(context.outcome(&environment_step, &aspect, Role::Integer, &sizes, Sort::Bv(width)))])
    }
}
