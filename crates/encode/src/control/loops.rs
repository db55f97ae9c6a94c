//! Loops, and unrolling them.

use std::rc::Rc;

use llrefine_ir::Loop;
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::frame::{Edge, Round};
use crate::stop::Result;
use crate::value::identical;

/// The longest cycle of states that is recognised.
const PERIOD_LIMIT: usize = 4;

impl Encoder<'_, '_> {
    pub(super) fn run_loop(&mut self, index: usize) -> Result<()> {
        let nest = Rc::clone(&self.frame().nest);
        let info = &nest.loops[index];
        if info.blocks.iter().all(|block| self.frame().pending[block.0].is_empty()) {
            return Ok(());
        }
        if nest.loops_around(info.header).all(|around| nest.loops[around].reducible) {
            let forgotten = info
                .live_out
                .iter()
                .filter(|value| info.parent.is_none_or(|parent| !nest.loops[parent].live_out.contains(value)));
            forgotten.for_each(|value| self.frame_mut().latest[value.0] = None);
        }
        self.unroll(index)?;
        let frame = self.frame_mut();
        for value in &info.live_out {
            frame.values[value.0].clone_from(&frame.latest[value.0]);
        }
        Ok(())
    }

    fn unroll(&mut self, index: usize) -> Result<()> {
        let nest = Rc::clone(&self.frame().nest);
        let info = &nest.loops[index];
        let can_leave =
            info.blocks.iter().flat_map(|block| &nest.successors[block.0]).any(|to| !info.blocks.contains(to));
        let (mut arrivals, mut spent, mut certain) = (Vec::new(), 0, 0);
        let entered = self.run.steps.len();
        loop {
            self.frame_mut().rounds[index] = Round { entered, began: self.run.steps.len() };
            let arrival = self.arrive(info.header).and_then(|arrival| self.unless_repeated(info, arrival, &arrivals));
            if let Some(arrival) = arrival {
                if spent > self.context.settings.unroll {
                    self.run.exceeds_bound = self.t.or(self.run.exceeds_bound, arrival.reach);
                    break;
                }
                arrivals.push(arrival.clone());
                self.frame_mut().pending[info.header.0].push(arrival);
            } else if spent + certain > 0 {
                break;
            }
            let exits = self.frame().loop_exits[index];
            self.run_regions(&info.body)?;
            // An iteration that is certain to be followed by another does not count towards the bound.
            if can_leave
                && exits == self.frame().loop_exits[index]
                && certain < self.context.settings.certain_iterations
            {
                certain += 1;
            } else {
                spent += 1;
            }
        }
        Ok(())
    }

    /// A loop runs for ever with no event when `condition` holds.
    fn spin(&mut self, info: &Loop, condition: Term) {
        // An inner loop that runs for ever stops the outer ones too.
        let frame = self.frame();
        let is_marked = frame.nest.loops_around(info.header).any(|index| frame.nest.loops[index].mustprogress);
        // Under `willreturn`, diverging is undefined behavior already.
        let must_return = self.frames.iter().any(|frame| frame.attributes.function.willreturn);
        if !must_return && (is_marked || frame.attributes.function.mustprogress) {
            self.ub(condition, "", "the loop runs for ever with no effect, which breaks `mustprogress`");
        }
        self.diverge(condition);
    }

    /// Coming back to a state with no event in between is running for ever. Gives what remains of the arrival.
    fn unless_repeated(&mut self, info: &Loop, arrival: Edge, earlier: &[Edge]) -> Option<Edge> {
        let t = self.t;
        let values = arrival.values.concat();
        let repeats = |old: &Edge| {
            let old_values = old.values.concat();
            let has_sets = self.context.has_sets(&old_values) || self.context.has_sets(&values);
            match () {
                () if old.state != arrival.state || !info.reducible => Term::FALSE,
                () if has_sets => t.bool(old_values == values),
                () => identical(t, &old_values, &values),
            }
        };
        let repeated = t.any(earlier.iter().rev().take(PERIOD_LIMIT).map(repeats));
        if repeated != Term::FALSE {
            self.reach = arrival.reach;
            self.remark(t.and(arrival.reach, repeated), || {
                "the loop comes back to an earlier state, so it runs for ever".into()
            });
            self.spin(info, repeated);
        }
        let reach = t.and(arrival.reach, t.not(repeated));
        (reach != Term::FALSE).then_some(Edge { reach, ..arrival })
    }
}
