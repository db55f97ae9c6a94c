//! How values are laid out in bytes.

use llrefine_ir::Type;
use llrefine_semantics::Axis;
use llrefine_smt::{Sort, Term, TermSet};

use crate::tables::byte::Byte;
use crate::tables::symbols::EnvironmentStep;
use crate::tables::undefs::Shape;
use crate::value::{join, members, split};
use crate::{Lane, PairContext, Provenance, Role, Value};

/// How the names of the functions start that give the spare bits of a store.
const SPARE: &str = "spare";

/// A size that has been checked against the limits.
pub(crate) fn as_len(size: u64) -> usize {
    usize::try_from(size).unwrap_or(usize::MAX)
}

impl PairContext<'_> {
    /// Whether each byte of a pointer has its provenance, and a load gives it back only if they agree. Otherwise the
    /// first alone has it. The two differ only for a pair that takes pointers to or from memory.
    pub(crate) fn needs_whole_pointers(&self) -> bool {
        self.analysis.moves_pointers && self.reading.of(Axis::PUNNING).needs_whole_pointer()
    }

    pub(crate) fn leaves_spare_bits(&self) -> bool {
        self.analysis.target_leaves_spare_bits && !self.reading.of(Axis::ODD_STORES).clears_spare_bits()
    }

    /// That of a byte of a number.
    pub(crate) fn number_provenance(&self) -> Provenance {
        if self.needs_whole_pointers() { self.no_provenance() } else { self.any_provenance() }
    }

    pub(crate) fn plain_byte(&self, bits: Term) -> Byte {
        Byte { bits, poison: Term::FALSE, undef: Term::FALSE, provenance: self.number_provenance() }
    }

    pub(crate) fn poison_byte(&self) -> Byte {
        Byte { poison: Term::TRUE, ..self.plain_byte(self.t.zero(8)) }
    }

    pub(crate) fn uninitialised_byte(&self) -> Byte {
        let meaning = self.uninitialised();
        Byte { poison: meaning.poison, undef: meaning.undef, ..self.plain_byte(self.t.zero(8)) }
    }

    pub(crate) fn undef_byte(&self) -> Byte {
        if self.undef_exists() {
            Byte { undef: Term::TRUE, ..self.plain_byte(self.t.zero(8)) }
        } else {
            self.poison_byte()
        }
    }

    /// A byte that is undef as well when a condition holds.
    pub(crate) fn undef_when(&self, condition: Term, byte: Byte) -> Byte {
        let (t, undef) = (self.t, self.undef_byte());
        let (undef, poison) = (t.and(condition, undef.undef), t.and(condition, undef.poison));
        Byte { undef: t.or(byte.undef, undef), poison: t.or(byte.poison, poison), ..byte }
    }

    pub(crate) fn supplied_byte(&self, environment_step: &EnvironmentStep, object: Term, position: Term) -> Byte {
        let at = [object, position];
        let flag = |possible: bool, aspect, role| {
            if possible { self.outcome(environment_step, aspect, role, &at, Sort::Bool) } else { Term::FALSE }
        };
        let provenance = self.supplied_provenance(environment_step, "byte", &at);
        Byte {
            bits: self.outcome(environment_step, "byte", Role::Byte, &at, Sort::Bv(8)),
            poison: flag(self.settings.poison_inputs, "byte.poison", Role::Poison),
            undef: flag(self.environment_has_undef(), "byte.undef", Role::Undef),
            provenance,
        }
    }

    /// Some bits, filled up to whole bytes. LangRef leaves open how: the machine decides, unless only the source has such
    /// stores, and then it takes zeros.
    fn filled(&self, bits: Term) -> Term {
        let (t, width) = (self.t, self.t.width(bits));
        let spare = width.next_multiple_of(8) - width;
        if spare == 0 || !self.leaves_spare_bits() {
            return t.zext(bits, width + spare);
        }
        t.concat(self.observe(format!("{SPARE}{width}"), Role::Rare, &[self.member(bits)], Sort::Bv(spare)), bits)
    }

    pub(crate) fn mentions_spare_bits(&self, value: &[Lane]) -> bool {
        let symbols = self.symbols.borrow();
        let spare: Vec<_> =
            symbols.by_name.iter().filter(|(key, _)| key.0.starts_with(SPARE)).map(|it| *it.1).collect();
        let applications = self.t.applications(&value.iter().map(|lane| lane.bits).collect::<Vec<_>>());
        applications.into_iter().any(|it| self.t.as_apply(it).is_some_and(|(symbol, _)| spare.contains(&symbol)))
    }

    /// The bytes that storing a value writes.
    pub(crate) fn bytes_of(&self, value: &[Lane], ty: &Type) -> Vec<Byte> {
        self.bytes_and_spare_bits(value, ty).0
    }

    /// [`Self::bytes_of`], and when a bit that the value does not fill is set.
    pub(crate) fn bytes_and_spare_bits(&self, value: &[Lane], ty: &Type) -> (Vec<Byte>, Term) {
        let (t, mut spare) = (self.t, Vec::new());
        let members = members(ty, 0);
        let size = as_len(self.layout.store_size(ty));
        let is_padded = members.iter().map(|(member, _)| as_len(self.layout.store_size(member))).sum::<usize>() < size;
        let mut bytes = vec![if is_padded { self.uninitialised_byte() } else { self.poison_byte() }; size];
        // Lanes that share an undef choice must keep it, so they cannot become undef bytes.
        let mut taken = TermSet::default();
        let independent =
            value.iter().all(|lane| self.placeholders(&[lane.bits]).into_iter().all(|any| taken.insert(any)));
        let mut rest = value;
        for (member, offset) in members {
            let lanes;
            (lanes, rest) = rest.split_at(member.lanes().len());
            let width = self.layout.width(member.scalar());
            let packed = if width.is_multiple_of(8) {
                lanes.to_vec()
            } else {
                self.regroup(lanes, lanes.iter().map(|_| width).sum())
            };
            let written = packed.into_iter().flat_map(|lane| {
                let width = t.width(lane.bits).next_multiple_of(8);
                let shape = self.shape_of(lane.bits).filter(|_| independent && width == t.width(lane.bits));
                let plain = self.filled(lane.bits);
                spare.extend(
                    (width > t.width(lane.bits))
                        .then(|| t.ne(self.member(plain), self.member(t.zext(lane.bits, width)))),
                );
                self.lane_bytes(lane, shape.unwrap_or_else(|| Shape { plain, undef: vec![Term::FALSE] }))
            });
            bytes[as_len(offset)..].iter_mut().zip(written).for_each(|(slot, byte)| *slot = byte);
        }
        (bytes, t.any(spare))
    }

    fn lane_bytes(&self, lane: Lane, shape: Shape) -> Vec<Byte> {
        let byte = |(bits, &undef)| Byte { poison: lane.poison, undef, ..self.plain_byte(bits) };
        let mut bytes: Vec<_> =
            split(self.t, shape.plain, 8).into_iter().zip(shape.undef.iter().cycle()).map(byte).collect();
        if self.layout.big_endian {
            bytes.reverse();
        }
        if let Some(provenance) = lane.provenance {
            let count = if self.needs_whole_pointers() { bytes.len() } else { 1 };
            bytes[..count].iter_mut().for_each(|byte| byte.provenance = provenance);
        }
        bytes
    }

    /// Whether one of the bytes of a pointer is plainly from another place in some pointer.
    pub(crate) fn are_out_of_order(&self, bytes: &[Byte]) -> bool {
        let t = self.t;
        let is_misplaced = |(position, byte): (usize, &Byte)| match t.operands(byte.bits)[..] {
            [whole] if t.width(whole) as usize == 8 * bytes.len() => {
                let position = if self.layout.big_endian { bytes.len() - 1 - position } else { position };
                split(t, whole, 8)[position] != byte.bits
            }
            _ => false,
        };
        bytes.iter().enumerate().any(is_misplaced)
    }

    /// The value that loading some bytes gives.
    pub(crate) fn value_of(&self, bytes: &[Byte], ty: &Type) -> Value {
        let t = self.t;
        let mut taken: TermSet =
            self.placeholders(&bytes.iter().map(|byte| byte.bits).collect::<Vec<_>>()).into_iter().collect();
        let mut lane = |bytes: &[Byte], is_pointer: bool| {
            let mut ordered = bytes.to_vec();
            if self.layout.big_endian {
                ordered.reverse();
            }
            let shape = Shape {
                plain: join(t, ordered.iter().map(|byte| byte.bits)),
                undef: ordered.iter().map(|byte| byte.undef).collect(),
            };
            let provenance = is_pointer.then(|| {
                let Provenance { mut object, tags } = bytes[0].provenance;
                if self.needs_whole_pointers() {
                    let is_whole = t.all(bytes.iter().map(|byte| t.eq(byte.provenance.object, object)));
                    object = t.ite(is_whole, object, self.no_provenance().object);
                }
                let undef = if bytes[0].undef == Term::TRUE { self.no_provenance().object } else { object };
                Provenance { object: undef, tags }
            });
            Lane {
                bits: self.shaped(shape, &mut taken),
                poison: t.any(bytes.iter().map(|byte| byte.poison)),
                provenance,
            }
        };
        let mut value = Vec::new();
        for (member, offset) in members(ty, 0) {
            let bytes = &bytes[as_len(offset)..][..as_len(self.layout.store_size(member))];
            let width = self.layout.width(member.scalar());
            if width.is_multiple_of(8) {
                value.extend(bytes.chunks(width as usize / 8).map(|bytes| lane(bytes, member.holds_pointer())));
                continue;
            }
            let whole = lane(bytes, false);
            let bits = t.trunc(whole.bits, member.lanes().iter().map(|_| width).sum());
            // LangRef defines the result only for bytes that a store of this type wrote.
            let padded = self.member(whole.bits);
            let foreign = t.ne(self.filled(t.trunc(padded, t.width(bits))), padded);
            let lanes = self.regroup(&[Lane::new(bits, t.or(whole.poison, foreign))], width);
            let provenance = member.is_pointer().then_some(bytes[0].provenance);
            value.extend(lanes.into_iter().map(|lane| Lane { provenance, ..lane }));
        }
        value
    }
}
