//! Masked loads and stores, gathers and scatters: one conditional access for each lane, from the first to the last.

use llrefine_ir::Type;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Lane, Pointer, Value};

/// Where each lane lies.
#[derive(Clone, Copy, PartialEq)]
enum Placing {
    /// At its own position from one pointer.
    InPlace,
    /// Just after the previous lane that is on.
    Packed,
    /// At its own pointer.
    Scattered,
}

impl<'a> Encoder<'a, '_> {
    /// The result of a masked access, or `None` if the name is not one that is modelled.
    pub fn masked_access(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let (t, context) = (self.t, self.context);
        let (placing, stores) = match name {
            "masked.load" | "masked.store" => (Placing::InPlace, name == "masked.store"),
            "masked.expandload" | "masked.compressstore" => (Placing::Packed, name == "masked.compressstore"),
            "masked.gather" | "masked.scatter" => (Placing::Scattered, name == "masked.scatter"),
            _ => return Ok(None),
        };
        let first = usize::from(stores);
        let (pointers, mask, data) = (&arguments[first], &arguments[first + 1], &arguments[if stores { 0 } else { 2 }]);
        let whole = if stores { self.type_of(&site.call.arguments[0]) } else { ty };
        let (element, pointer_type) = (whole.scalar(), self.type_of(&site.call.arguments[first]).scalar());
        if context.layout.width(element) % 8 != 0 {
            return Ok(None);
        }
        let (size, align) = (context.layout.store_size(element), site.attributes.parameters[first].align.unwrap_or(1));
        let pointer = |this: &mut Self, lane: Lane| this.accessed_pointer(lane, pointer_type);
        let access = |this: &mut Self, at: Pointer, data: &[Lane], ty: &Type, align| match stores {
            true => this.write_value(at, data.to_vec(), ty, align).map(|()| Vec::new()),
            false => this.read_value(at, ty, align),
        };
        // As in a `select`, an undef lane of the mask is on or off, and a poison one gives poison.
        let is_select = !stores && placing != Placing::Packed;
        let mask_now = if is_select { mask.clone() } else { context.freeze(self.side, mask) };
        let on = mask_now.iter().map(|lane| context.possibly(self.side, t.or(t.to_bool(lane.bits), lane.poison)));
        let on: Vec<_> = on.collect();
        if placing != Placing::Scattered && mask.iter().all(|&lane| lane == Lane::defined(t.ones(1))) {
            let at = pointer(self, pointers[0]);
            return access(self, at, data, whole, align).map(Some);
        }
        let lane_align = if placing == Placing::Scattered { align } else { 1 << (align | size).trailing_zeros() };
        let (mut offset, mut result) = (context.size(0), Vec::new());
        for (index, (&on, mask)) in on.iter().zip(mask).enumerate() {
            let lane = [if stores { data[index].or_poison(t, mask.poison) } else { data[index] }];
            let run = |this: &mut Self| {
                let at = pointer(this, pointers[index.min(pointers.len() - 1)]).plus(t, offset);
                access(this, at, &lane, element, lane_align)
            };
            let value = self.either(on, run, if stores { Vec::new() } else { lane.to_vec() })?;
            let chosen =
                |loaded| if is_select { Lane::select(t, t.to_bool(mask.bits), loaded, lane[0]) } else { loaded };
            result.extend(value.into_iter().map(|loaded| chosen(loaded).or_poison(t, mask.poison)));
            let moves = if placing == Placing::Packed { on } else { t.bool(placing == Placing::InPlace) };
            offset = t.add(offset, t.ite(moves, context.size(size), context.size(0)));
        }
        Ok(Some(result))
    }
}
