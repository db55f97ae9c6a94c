//! Moving lanes into and out of vectors, arrays and structures.

use std::ops::Range;

use llrefine_ir::{Operand, Type};
use llrefine_semantics::Axis;
use llrefine_smt::{Term, Terms};

use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Lane, Side, Value};

/// When an index of any width equals a position.
fn is_position(t: &Terms, index: Term, position: usize) -> Term {
    let width = t.width(index).max(32);
    t.eq(t.zext(index, width), t.int(width, position as u128))
}

/// The lanes of the member that a path leads to.
fn member_lanes(mut ty: &Type, path: &[u32]) -> Range<usize> {
    let mut start = 0;
    for &index in path {
        match ty {
            Type::Struct { fields, .. } => {
                start += fields[..index as usize].iter().map(|field| field.ty.lanes().len()).sum::<usize>();
                ty = &fields[index as usize].ty;
            }
            Type::Array { element, .. } => {
                start += element.lanes().len() * index as usize;
                ty = element;
            }
            _ => unreachable!("the verifier allows a path into arrays and structures only"),
        }
    }
    start..start + ty.lanes().len()
}

impl<'a> Encoder<'a, '_> {
    fn index_poison(&mut self, index: Lane, len: usize) -> Term {
        let (t, width) = (self.t, self.t.width(index.bits).max(32));
        let outside = t.ule(t.int(width, len as u128), t.zext(index.bits, width));
        t.or(index.poison, self.poison(outside, "", "the index is outside the vector"))
    }

    pub fn extract_element(&mut self, vector: &'a Operand, index: &'a Operand) -> Result<Value> {
        let t = self.t;
        let [vector, index] = self.operands([vector, index])?;
        let pick = |rest, (position, &lane)| Lane::select(t, is_position(t, index[0].bits, position), lane, rest);
        let lane = vector.iter().enumerate().skip(1).fold(vector[0], pick);
        Ok(vec![lane.or_poison(t, self.index_poison(index[0], vector.len()))])
    }

    pub fn insert_element(&mut self, vector: &'a Operand, element: &'a Operand, index: &'a Operand) -> Result<Value> {
        let t = self.t;
        let [vector, element, index] = self.operands([vector, element, index])?;
        let poison = self.index_poison(index[0], vector.len());
        let lane = |(position, &old)| {
            Lane::select(t, is_position(t, index[0].bits, position), element[0], old).or_poison(t, poison)
        };
        Ok(vector.iter().enumerate().map(lane).collect())
    }

    pub fn shuffle(&mut self, left: &'a Operand, right: &'a Operand, mask: &[Option<u32>]) -> Result<Value> {
        let poison = self.poison_value(self.type_of(left).scalar())?[0];
        let lanes = self.operands([left, right])?.concat();
        let mut taken = self.context.placeholders(&crate::value::terms_of(&lanes)).into_iter().collect();
        let mut is_used = vec![false; lanes.len()];
        let pick = |index: &Option<u32>| match index.map(|index| index as usize) {
            None => Ok(poison),
            Some(index) if !std::mem::replace(&mut is_used[index], true) => Ok(lanes[index]),
            Some(index) if !self.context.reading.of(Axis::UNDEF).splat_has_one_value() => {
                Ok(self.context.freshen_undef(vec![lanes[index]], &mut taken)?[0])
            }
            Some(index) => {
                // LangRef calls each copy undef, which LLVM relies on when it takes a splat apart.
                let is_undef = self.context.has_undef(&[lanes[index].bits]);
                self.approximate(
                    self.t.and(self.t.bool(self.side == Side::Source), is_undef),
                    "LangRef leaves open whether the copies of an undef lane may differ",
                );
                Ok(lanes[index])
            }
        };
        mask.iter().map(pick).collect()
    }

    pub fn extract_value(&mut self, aggregate: &'a Operand, path: &[u32]) -> Result<Value> {
        Ok(self.operand(aggregate)?[member_lanes(self.type_of(aggregate), path)].to_vec())
    }

    pub fn insert_value(&mut self, aggregate: &'a Operand, element: &'a Operand, path: &[u32]) -> Result<Value> {
        let [mut value, element] = self.operands([aggregate, element])?;
        value[member_lanes(self.type_of(aggregate), path)].copy_from_slice(&element);
        Ok(value)
    }
}
