//! Running the two sides, one after the other.

use llrefine_smt::Term;

use crate::Execution;
use crate::context::PairContext;
use crate::encoder::Encoder;
use crate::ops::float::{guess, licence};
use crate::side::Side;
use crate::stop::Result;

impl<'a> PairContext<'a> {
    /// Runs the target. It goes first, because the source's choices may depend on it.
    ///
    /// # Errors
    /// See [`Stop`].
    pub fn run_target(&'a self) -> Result<Execution<'a>> {
        let target = Encoder::new(self, Side::Target, None, &[]).run()?;
        let arguments = target.events.iter().flat_map(|event| &event.arguments).map(crate::Argument::lanes);
        target.returns.iter().map(|exit| &exit.value[..]).chain(arguments).for_each(|value| self.look_ahead(value));
        Ok(target)
    }

    /// Runs the source. `partners` gives, for each of its allocations in order, the target's allocation that it stands
    /// for. Those beyond the list are paired by name and size.
    ///
    /// # Errors
    /// See [`Stop`].
    pub fn run_source<'r>(&'a self, target: &'r Execution<'a>, partners: &'r [Option<usize>]) -> Result<Execution<'a>> {
        self.choices.borrow_mut().forget_source();
        self.objects.borrow_mut().forget_source();
        let mut source = Encoder::new(self, Side::Source, Some(target), partners).run()?;
        source.faults.extend(target.excluded_inputs.iter().map(|&excluded| (excluded, 0)));
        // Two types never have one selector.
        let (t, selectors) = (self.t, Vec::from_iter(source.selectors.union(&target.selectors).copied()));
        for (index, &(ty, selector)) in selectors.iter().enumerate() {
            let clash = t.any(selectors[..index].iter().map(|it| t.and(t.ne(it.0, ty), t.eq(it.1, selector))));
            source.faults.extend((clash != Term::FALSE).then_some((clash, 0)));
        }
        licence::unchecked_new_licences(self.t, target, &mut source);
        guess::improve_guesses(self, target, &source);
        Ok(source)
    }
}
