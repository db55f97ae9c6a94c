//! The matrix intrinsics, on vectors that hold one column after another.

use std::sync::Arc;

use llrefine_ir::{BinaryOp, Flags, Op, Type};
use llrefine_smt::{Term, TermSet};

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Lane, Side, Value};

/// The most multiplications in one product.
const MOST_PRODUCTS: usize = 1 << 14;

impl<'a> Encoder<'a, '_> {
    /// The result of a matrix intrinsic, or `None` if the name is not one that is modelled.
    pub fn matrix_intrinsic(
        &mut self,
        name: &str,
        site: &Site<'a>,
        arguments: &[Value],
        ty: &'a Type,
    ) -> Result<Option<Value>> {
        let Some(name) = name.strip_prefix("matrix.") else { return Ok(None) };
        let number = |value: &Value| usize::try_from(self.t.as_u64(value.first()?.bits)?).ok();
        let last: Vec<_> = arguments.iter().rev().take(3).map(number).collect();
        Ok(match (name, &last[..]) {
            ("transpose", &[Some(columns), Some(rows), _]) => {
                Some((0..rows * columns).map(|it| arguments[0][it % columns * rows + it / columns]).collect())
            }
            ("multiply", &[Some(columns), Some(inner), Some(rows)]) if rows * inner * columns <= MOST_PRODUCTS => {
                Some(self.multiply(site, arguments, ty.scalar(), [rows, inner, columns])?)
            }
            // The third from the end says whether it is volatile.
            ("column.major.load", &[Some(columns), Some(rows), Some(0)]) => {
                self.by_columns(site, arguments, ty, [rows, columns])?
            }
            ("column.major.store", &[Some(columns), Some(rows), Some(0)]) => {
                self.by_columns(site, arguments, self.type_of(&site.call.arguments[0]), [rows, columns])?
            }
            _ => None,
        })
    }

    /// Whether this is the target, and the source calls no intrinsic of a family.
    fn is_new_in_target(&self, family: &str) -> bool {
        let is_member =
            |op: &Op| matches!(op, Op::Call(it) if it.callee_name().is_some_and(|it| it.starts_with(family)));
        self.side == Side::Target
            && !self.context.subject(Side::Source).function.instructions().any(|it| is_member(&it.op))
    }

    /// LangRef does not say in what order a sum is taken, or how often an undef element is used. Summing from the left,
    /// with a use for each product, is one way, so it is right for a source and refutes nothing.
    fn multiply(
        &mut self,
        site: &Site<'a>,
        arguments: &[Value],
        element: &Type,
        [rows, inner, columns]: [usize; 3],
    ) -> Result<Value> {
        let (context, is_float) = (self.context, matches!(element, Type::Float(_)));
        let terms: Vec<_> = arguments[..2].iter().flatten().map(|lane| lane.bits).collect();
        let why = "the steps by which `llvm.matrix.multiply` reaches its result are not modelled";
        self.approximate(if is_float { Term::TRUE } else { context.has_undef(&terms) }, why);
        if is_float && self.is_new_in_target("llvm.matrix.multiply") {
            self.unchecked_obligation(Term::TRUE, why);
        }
        let (mut taken, mut result) = (TermSet::default(), Vec::new());
        let apply = |this: &mut Self, (op, name): (BinaryOp, &str), [a, b]: [Lane; 2]| -> Result<Lane> {
            Ok(match is_float {
                true => this
                    .float_function(name, &[vec![a], vec![b]], element, element, site.call.fast_math)?
                    .expect("it is an operation")[0],
                false => this.binary(op, Flags::default(), a, b),
            })
        };
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            let mut sum = None;
            for step in 0..inner {
                let a = context.freshen_undef(vec![arguments[0][step * rows + row]], &mut taken)?[0];
                let b = context.freshen_undef(vec![arguments[1][column * inner + step]], &mut taken)?[0];
                let product = apply(self, (BinaryOp::Mul, "fmul"), [a, b])?;
                sum = Some(sum.map_or(Ok(product), |sum| apply(self, (BinaryOp::Add, "fadd"), [sum, product]))?);
            }
            result.extend(sum);
        }
        Ok(result)
    }

    /// Loads or stores each column as one vector. A store has its value before its pointer.
    fn by_columns(
        &mut self,
        site: &Site<'a>,
        arguments: &[Value],
        whole: &Type,
        [rows, columns]: [usize; 2],
    ) -> Result<Option<Value>> {
        let (t, context, first, element) = (self.t, self.context, arguments.len() - 5, whole.scalar());
        let (size, Ok(len)) = (context.layout.store_size(element), u32::try_from(rows)) else { return Ok(None) };
        if !size.is_power_of_two() || u64::from(context.layout.width(element)) != 8 * size {
            return Ok(None);
        }
        let mut stride = context.size(0);
        if columns > 1 {
            let given = self.defined(&arguments[first + 1], "", "the stride is poison or undef")[0].bits;
            stride = t.resize(given, context.address_width(), false);
            let is_odd = t.or(t.ult(stride, context.size(len.into())), t.is_negative(given));
            let why = "LangRef does not say what a stride below the number of rows means";
            self.approximate(is_odd, why);
            if self.is_new_in_target("llvm.matrix.column.major") {
                self.unchecked_obligation(is_odd, why);
            }
        } else {
            self.approximate(
                self.ill_defined(&arguments[first + 1]),
                "LangRef does not say if an unused stride may be poison",
            );
        }
        let start = self.accessed_pointer(arguments[first][0], self.type_of(&site.call.arguments[first]));
        let column = Type::Vector { element: Arc::new(element.clone()), len, scalable: false };
        let (align, mut result) = (site.attributes.parameters[first].align.unwrap_or(1), Vec::new());
        for index in 0..columns {
            let at = start.plus(t, t.mul(stride, context.size(index as u64 * size)));
            let align = if index == 0 { align } else { align.min(size) };
            match first {
                0 => result.extend(self.read_value(at, &column, align)?),
                _ => self.write_value(at, arguments[0][index * rows..][..rows].to_vec(), &column, align)?,
            }
        }
        Ok(Some(result))
    }
}
