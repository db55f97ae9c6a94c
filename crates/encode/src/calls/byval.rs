//! The caller's side of a `byval` argument, and the callee's if its body is not run.

use llrefine_ir::{self as ir, ValueAttributes};
use llrefine_semantics::Axis;
use llrefine_smt::Term;

use super::environment::Visit;
use super::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Provenance, Role, Value};

impl<'a> Encoder<'a, '_> {
    /// To make a copy is to read the original, for `noalias`, `initializes` and other threads. The `byval` axis says what it
    /// is for the attributes that forbid reading.
    pub(super) fn read_originals(&mut self, site: &Site<'a>, arguments: &[Value]) {
        let (t, context) = (self.t, self.context);
        for (index, argument) in arguments.iter().enumerate() {
            let Some((size @ 1.., _)) = site.attributes.parameters[index].byval else { continue };
            let original = context.pointer(context.member_of(argument)[0], self.type_of(&site.call.arguments[index]));
            let is_read =
                context.reading.of(Axis::BYVAL).caller_reads_original(t, t.bool(self.copy_access(site, index).read));
            if is_read != Term::FALSE {
                let original = self.resolve(original);
                let access = self.access_here(original, context.size(size), false);
                let early = self.precedes_initialisation(&access);
                self.unchecked_if_new(early, "a `byval` copy of what the function `initializes` later is not modelled");
                self.check_noalias(&access);
                self.run.accesses.push(access);
            }
        }
    }

    /// The callee gets the pointers that the copies hold.
    pub(super) fn hand_over_copies(
        &mut self,
        visit: &Visit<'a, '_>,
        arguments: &[Value],
        is_event: bool,
    ) -> Result<()> {
        let site = visit.site;
        for index in (0..arguments.len()).filter(|&index| site.attributes.parameters[index].byval.is_some()) {
            let lane = self.context.member_of(&arguments[index])[0];
            let original = self.resolve(self.context.pointer(lane, self.type_of(&site.call.arguments[index])));
            let found = self.follow_pointers(&[(original.object, Term::TRUE)], false)?;
            self.keep_found(&found, false);
            if is_event {
                self.check_kept_pointer_attributes(&visit.environment_step, &found);
            }
            self.observe_address(Provenance { object: original.object, tags: found.tags });
        }
        Ok(())
    }

    /// The attributes that describe the copy behind a `byval` argument.
    fn copy_attributes(&self, site: &Site<'a>, index: usize) -> ValueAttributes {
        if self.context.reading.of(Axis::BYVAL).call_site_describes_original() {
            site.callee.and_then(|callee| callee.attributes.parameters.get(index).cloned()).unwrap_or_default()
        } else {
            site.attributes.parameters[index].clone()
        }
    }

    /// What the callee may do to the copy.
    pub(super) fn copy_access(&self, site: &Site<'a>, index: usize) -> ir::Access {
        let is_local = self.context.reading.of(Axis::BYVAL).copy_is_local();
        self.copy_attributes(site, index).access.and(if is_local {
            ir::Access::ANY
        } else {
            site.attributes.function.memory.argument
        })
    }

    /// What the callee does to its `byval` copies, and what that means for the originals.
    pub(super) fn check_byval_attributes(&mut self, visit: &Visit<'a, '_>, arguments: &[Value]) {
        let (t, context, site) = (self.t, self.context, visit.site);
        for index in (0..arguments.len()).filter(|&index| site.attributes.parameters[index].byval.is_some()) {
            let (reading, allowed) = (context.reading.of(Axis::BYVAL), self.copy_access(site, index));
            let [reads, writes, captures] = ["reads", "writes", "captures"]
                .map(|act| context.does(&visit.environment_step, &format!("{act}_copy{index}"), Role::Common));
            let forbidden = |allowed: bool, act| t.and(t.bool(!allowed), act);
            self.ub(
                forbidden(allowed.read, t.or(reads, t.bool(reading.callee_reads_to_copy()))),
                "byval",
                "the copy is read, which the attributes forbid",
            );
            self.ub(
                forbidden(allowed.write, writes),
                "byval",
                "the callee writes its copy, which the attributes forbid",
            );
            let may_capture =
                !reading.may_be_captured() || self.copy_attributes(site, index).captures.other != ir::Components::NONE;
            self.ub(forbidden(may_capture, captures), "captures", "the callee captures its copy");
            self.check_byval_site_attributes(site, index);
            let original = self.resolve(
                context.pointer(context.member_of(&arguments[index])[0], self.type_of(&site.call.arguments[index])),
            );
            self.check_callee_attributes(original, ir::Access::READ, reading.caller_reads_original(t, reads));
        }
    }

    /// Where a call site's attributes describe the original of a `byval` argument, they must allow reading it.
    pub fn check_byval_site_attributes(&mut self, site: &Site<'a>, index: usize) {
        let own = &site.call.attributes;
        let may_read = own.parameters[index].access.and(own.function.memory.argument).read;
        if !may_read && self.context.reading.of(Axis::BYVAL).call_site_describes_original() {
            self.ub(Term::TRUE, "byval", "making the copy reads the original, which the call site's attributes forbid");
        }
    }
}
