//! Values as a user reads them.

use std::cell::RefCell;

use llrefine_encode::{Lane, ObjectName, PairContext, Side, mark};
use llrefine_ir::{FloatKind, Type};
use llrefine_smt::{Bv, Evaluator, FloatOp, Format, Model, Term, TermMap};

use crate::search::Inputs;

/// Both executions, evaluated on one counterexample.
pub(super) struct Replay<'a> {
    context: &'a PairContext<'a>,
    pub model: Model,
    /// With undef as it would be if it were a plain value, and then with other choices for it.
    looks: Vec<Evaluator>,
    /// The caller's objects, in the order of their first mention.
    pub objects: RefCell<Vec<u64>>,
}

impl<'a> Replay<'a> {
    /// Evaluates `roots`, with the source's choices as in `guess`.
    pub fn new(context: &'a PairContext<'a>, mut model: Model, guess: &TermMap<Term>, roots: &[Term]) -> Self {
        let t = context.t;
        let placeholders = t.variables(roots, mark::PLACEHOLDER);
        let mut guess: Vec<_> = guess.iter().map(|(&variable, &term)| (variable, term)).collect();
        guess.sort_unstable();
        for settings in [guess, placeholders.iter().map(|&any| (any, context.plain_of(any))).collect()] {
            let values = Inputs::complete(context, &settings.iter().map(|it| it.1).collect::<Vec<_>>(), &mut model);
            settings.iter().for_each(|&(variable, term)| model.set(variable, values.value(term)));
        }
        let mut looks = vec![Inputs::complete(context, roots, &mut model)];
        let members: [fn(u32, usize) -> Bv; 4] = [
            |width, _| Bv::new(width, 1),
            |width, _| Bv::ones(width),
            |width, index| Bv::new(width, index as u128 % 2),
            |width, _| Bv::signed_max(width),
        ];
        for member in members.into_iter().filter(|_| !placeholders.is_empty()) {
            let mut other = model.clone();
            placeholders.iter().enumerate().for_each(|(index, &any)| other.set(any, member(t.width(any), index)));
            looks.push(Inputs::complete(context, roots, &mut other));
        }
        Self { context, model, looks, objects: RefCell::default() }
    }

    pub fn value(&self, term: Term) -> Bv {
        self.looks[0].value(term)
    }

    /// Whether a condition holds for some choice of undef.
    pub fn holds(&self, condition: Term) -> bool {
        self.looks.iter().any(|look| look.holds(condition))
    }

    pub fn varies(&self, lane: &Lane) -> bool {
        !self.holds(lane.poison) && self.looks.iter().any(|look| look.value(lane.bits) != self.value(lane.bits))
    }

    /// Some members of a lane that varies.
    pub fn members(&self, lane: &Lane) -> Vec<Bv> {
        self.looks.iter().map(|look| look.value(lane.bits)).collect()
    }

    /// Whether a lane that varies seems to take every value.
    pub fn is_undef(&self, lane: &Lane) -> bool {
        let (width, members) = (self.context.t.width(lane.bits), self.members(lane));
        [Bv::new(width, 1), Bv::ones(width), Bv::signed_max(width)].iter().all(|it| members.contains(it))
            || lane.provenance.is_some()
    }

    pub fn show(&self, side: Side, ty: &Type, value: &[Lane]) -> String {
        let mut rest = value;
        let mut list = |members: Vec<&Type>| {
            let mut shown: Vec<_> = (members.iter().take(32))
                .map(|member| {
                    let own;
                    (own, rest) = rest.split_at(member.lanes().len());
                    self.show(side, member, own)
                })
                .collect();
            shown.extend((members.len() > 32).then(|| "...".to_owned()));
            shown.join(", ")
        };
        match ty {
            _ if value.len() > 1 && value.iter().all(|lane| self.holds(lane.poison)) => "poison".into(),
            Type::Vector { .. } if ty.holds_bytes() => self.byte_value(side, value),
            Type::Vector { .. } => format!("<{}>", list(ty.lanes())),
            Type::Array { element, len, .. } => format!("[{}]", list((0..*len.min(&33)).map(|_| &**element).collect())),
            Type::Struct { fields, .. } => format!("{{ {} }}", list(fields.iter().map(|field| &field.ty).collect())),
            _ => value.first().map_or_else(String::new, |lane| self.lane(side, ty, lane)),
        }
    }

    /// Lanes whose types are not at hand.
    pub fn show_lanes(&self, side: Side, value: &[Lane]) -> String {
        let is_byte = |lane: &Lane| lane.provenance.is_some() && self.context.t.width(lane.bits) == 8;
        if !value.is_empty() && value.iter().all(is_byte) && self.context.store_size(&Type::Ptr(0)) > 1 {
            return self.byte_value(side, value);
        }
        let ty = |lane: &Lane| {
            if lane.provenance.is_some() { Type::Ptr(0) } else { Type::Int(self.context.t.width(lane.bits)) }
        };
        let shown: Vec<_> = value.iter().map(|lane| self.lane(side, &ty(lane), lane)).collect();
        if shown.len() == 1 { shown.concat() } else { format!("<{}>", shown.join(", ")) }
    }

    /// A value of a byte type, with the objects that the pointers in it are to.
    fn byte_value(&self, side: Side, bytes: &[Lane]) -> String {
        let owner = |lane: &Lane| self.object(side, self.value(lane.provenance?.object).to_u64()?).map(|it| it.0);
        let mut owners: Vec<_> = bytes.iter().filter(|lane| !self.holds(lane.poison)).filter_map(owner).collect();
        owners.dedup();
        let of = if owners.is_empty() { String::new() } else { format!(" of a pointer to {}", owners.join(" and ")) };
        self.show_bytes(bytes) + &of
    }

    pub fn show_bytes(&self, bytes: &[Lane]) -> String {
        let byte = |lane: &Lane| match () {
            () if self.holds(lane.poison) => "poison".into(),
            () if self.varies(lane) => "undef".into(),
            () => format!("{:02x}", self.value(lane.bits).to_big()),
        };
        format!("[{}]", bytes.iter().map(byte).collect::<Vec<_>>().join(" "))
    }

    fn lane(&self, side: Side, ty: &Type, lane: &Lane) -> String {
        if self.holds(lane.poison) {
            return "poison".into();
        }
        let show = |look: &Evaluator| match (ty, lane.provenance) {
            (Type::Float(kind), _) => float(*kind, &look.value(lane.bits)),
            (_, Some(provenance)) => self.pointer(side, &look.value(provenance.object), &look.value(lane.bits)),
            _ => integer(&look.value(lane.bits)),
        };
        if !self.varies(lane) {
            return show(&self.looks[0]);
        }
        if self.is_undef(lane) {
            return "undef".into();
        }
        let mut members = Vec::new();
        for member in self.looks.iter().map(show) {
            members.extend((!members.contains(&member)).then_some(member));
        }
        format!("undef, such as {}", members.join(" or "))
    }

    /// An object's name and first address.
    pub fn object(&self, side: Side, id: u64) -> Option<(String, Bv)> {
        let t = self.context.t;
        match self.context.name_object(side, id) {
            ObjectName::None => None,
            ObjectName::Named(name, base) => Some((name, self.model.eval(t, base))),
            ObjectName::Foreign(low, ..) => {
                let objects = &mut *self.objects.borrow_mut();
                objects.extend((!objects.contains(&id)).then_some(id));
                let number = objects.iter().position(|&known| known == id)? + 1;
                Some((format!("object{number}"), self.model.eval(t, low)))
            }
        }
    }

    pub fn pointer(&self, side: Side, object: &Bv, address: &Bv) -> String {
        match object.to_u64().filter(|_| !address.is_zero()).and_then(|id| self.object(side, id)) {
            Some((name, base)) => offset_from(&name, &address.sub(&base.resize(address.width(), false))),
            None if address.is_zero() => "null".into(),
            None => format!("address {:#x}", address.to_big()),
        }
    }
}

pub(super) fn offset_from(name: &str, offset: &Bv) -> String {
    match () {
        () if offset.is_zero() => format!("&{name}"),
        () if offset.is_negative() => format!("&{name} - {}", offset.neg().to_big()),
        () => format!("&{name} + {}", offset.to_big()),
    }
}

fn integer(value: &Bv) -> String {
    if value.width() == 1 { value.is_one().to_string() } else { value.to_signed_big().to_string() }
}

fn float(kind: FloatKind, bits: &Bv) -> String {
    let hex = format!("{:#x}", bits.to_big());
    let format = match kind {
        FloatKind::Half => Format::HALF,
        FloatKind::BFloat => Format::BFLOAT,
        FloatKind::Float => Format::SINGLE,
        FloatKind::Double => Format::DOUBLE,
        FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128 => return hex,
    };
    let t = llrefine_smt::Terms::new(llrefine_smt::Config::default());
    let wide = t.float(FloatOp::Convert(Format::DOUBLE), format, &[t.constant(bits.clone())]);
    match t.as_u64(wide).map(f64::from_bits) {
        Some(value) if value.is_nan() => format!("NaN ({hex})"),
        #[expect(clippy::cast_possible_truncation, reason = "the value came from a format that `f32` holds")]
        Some(value) if kind != FloatKind::Double => format!("{:?}", value as f32),
        Some(value) => format!("{value:?}"),
        None => hex,
    }
}
