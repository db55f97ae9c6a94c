//! "Vector Operations" and "Aggregate Operations".

use std::ops::Range;

use llrefine_ir::{Operand, Type};

use crate::bits::index;
use crate::machine::Machine;
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Scalar, Unlisted, Value};

/// The lanes of the member at a path.
fn lanes_at(mut ty: &Type, path: &[u32]) -> Range<usize> {
    let mut start = 0;
    for &step in path {
        match ty {
            Type::Array { element, .. } => (start, ty) = (start + element.lane_count() * u64::from(step), element),
            Type::Struct { fields, .. } => {
                start += fields[..step as usize].iter().map(|field| field.ty.lane_count()).sum::<u64>();
                ty = &fields[step as usize].ty;
            }
            _ => unreachable!("the verifier allows a path only into an aggregate"),
        }
    }
    index(start)..index(start + ty.lane_count())
}

impl<'m> Machine<'m, '_> {
    /// The lanes that an index may pick, or else the poison that results: "If `idx` exceeds the length of `val`, the
    /// result is a poison value."
    fn picked_lanes(&mut self, position: &'m Operand, len: usize) -> Result<std::result::Result<Vec<usize>, Scalar>> {
        let position = self.scalar(position)?;
        let lanes: Vec<_> = position.members().iter().map(|it| index(it.bits)).collect();
        Ok(match () {
            () if position.is_poison() => Err(position),
            () if lanes.iter().any(|&lane| lane >= len) => {
                Err(self.poison(cause("", "the index is past the last lane")))
            }
            () if position.unlisted() != Unlisted::NONE => return unmodelled("an index with too many members to list"),
            () => Ok(lanes),
        })
    }

    pub(super) fn extractelement(&mut self, vector: &'m Operand, position: &'m Operand) -> Result<Value> {
        let vector = self.operand(vector)?;
        let picked = self.picked_lanes(position, vector.len())?;
        Ok(picked.map_or_else(|poison| poison, |lanes| Scalar::union(lanes.iter().map(|&lane| &vector[lane]))).into())
    }

    pub(super) fn insertelement(
        &mut self,
        vector: &'m Operand,
        element: &'m Operand,
        position: &'m Operand,
    ) -> Result<Value> {
        let (mut vector, element) = (self.operand(vector)?, self.scalar(element)?);
        match self.picked_lanes(position, vector.len())?.as_deref() {
            Ok(&[lane]) => vector[lane] = element,
            Ok(lanes) => {
                for &lane in lanes {
                    vector[lane] = Scalar::union([&vector[lane], &element]);
                    self.tie(&vector[lane]);
                }
            }
            Err(poison) => vector.fill(poison.clone()),
        }
        Ok(vector)
    }

    /// "A `poison` element in the mask vector specifies that the resulting element is `poison`."
    pub(super) fn shufflevector(
        &mut self,
        ty: &Type,
        [left, right]: [&'m Operand; 2],
        mask: &[Option<u32>],
    ) -> Result<Value> {
        self.width(ty)?;
        let mut lanes = self.operand(left)?;
        lanes.extend(self.operand(right)?);
        let mut is_taken = vec![false; lanes.len()];
        let lane = |entry: &Option<u32>| match entry.map(|lane| lane as usize) {
            Some(lane) => {
                if std::mem::replace(&mut is_taken[lane], true) {
                    self.tie(&lanes[lane]);
                }
                lanes[lane].clone()
            }
            None => self.poison(cause("poison", "the mask is poison in this lane")),
        };
        Ok(mask.iter().map(lane).collect())
    }

    pub(super) fn extractvalue(&mut self, aggregate: &'m Operand, path: &[u32]) -> Result<Value> {
        Ok(self.operand(aggregate)?[lanes_at(self.type_of(aggregate), path)].iter().cloned().collect())
    }

    pub(super) fn insertvalue(&mut self, aggregate: &'m Operand, element: &'m Operand, path: &[u32]) -> Result<Value> {
        let mut value = self.operand(aggregate)?;
        value[lanes_at(self.type_of(aggregate), path)].clone_from_slice(&self.operand(element)?);
        Ok(value)
    }
}
