//! Output to the standard streams and to strings.

use llrefine_ir::{FloatKind, Type};

use super::format::{Conversion, WIDEST_FIELD};
use crate::bits::{index, low8, low64, ones, signed};
use crate::calls::site::CallSite;
use crate::machine::Machine;
use crate::memory::Mode;
use crate::memory::objects::Byte;
use crate::stop::{Result, undefined, unmodelled};
use crate::value::{Scalar, Value};

impl<'m> Machine<'m, '_> {
    /// The file descriptor behind a `FILE *`, which is the address of `stdout` or `stderr` itself.
    fn stream(&self, file: &Scalar) -> Result<u8> {
        match self.memory.object(file.provenance).map(|it| it.name) {
            Some("stdout") => Ok(1),
            Some("stderr") => Ok(2),
            _ => unmodelled("a stream other than `stdout` and `stderr`"),
        }
    }

    fn count(&self, site: &CallSite<'m>, count: u128) -> Result<Value> {
        Ok(Scalar::from(count & ones(self.width(site.ty)?)).into())
    }

    /// The functions that write without a format.
    pub(super) fn put(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let last = site.scalar(site.arguments.len() - 1);
        let (stream, bytes, result) = match site.name() {
            "puts" => (1, [self.string(site, 0)?, vec![b'\n']].concat(), None),
            "fputs" => (self.stream(last)?, self.string(site, 0)?, Some(1)),
            "fflush" => return self.count(site, 0),
            "fwrite" => {
                let (size, count) = (self.number(site, 1)?, self.number(site, 2)?);
                (
                    self.stream(last)?,
                    self.text(site, 0, u64::try_from(size * count).unwrap_or(u64::MAX), None)?,
                    Some(count * size.min(1)),
                )
            }
            "write" => match (self.number(site, 0)?, self.number(site, 2)?) {
                (stream @ (1 | 2), len) => (low8(stream), self.text(site, 1, low64(len), None)?, None),
                _ => return unmodelled("a file other than standard output and standard error"),
            },
            name => {
                let byte = low8(self.number(site, 0)?);
                (if name == "putchar" { 1 } else { self.stream(last)? }, vec![byte], Some(byte.into()))
            }
        };
        self.host.output(stream, &bytes);
        self.count(site, result.unwrap_or(bytes.len() as u128))
    }

    pub(super) fn printf(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let position = site.callee.map_or(0, |it| it.parameter_count - 1);
        let text = self.format(site, position)?;
        match site.name() {
            "printf" => self.host.output(1, &text),
            "fprintf" => self.host.output(self.stream(site.scalar(0))?, &text),
            name => {
                let room = if name == "snprintf" { index(self.number(site, 1)?) } else { usize::MAX };
                if room > 0 {
                    let bytes: Vec<_> = text.iter().copied().take(room - 1).chain([0]).map(Byte::Bits).collect();
                    self.write(site.scalar(0), &bytes, Mode::PLAIN)?;
                }
            }
        }
        self.count(site, text.len() as u128)
    }

    /// Applies the format at an argument's position to the arguments after it.
    fn format(&mut self, site: &CallSite<'m>, mut position: usize) -> Result<Vec<u8>> {
        let (mut format, mut out) = (self.string(site, position)?.into_iter().peekable(), Vec::new());
        let mut next = |this: &Self, fits: fn(&Type) -> bool| {
            position += 1;
            match site.call.arguments.get(position).map(|it| this.type_of(it)) {
                Some(ty) if fits(ty) => Ok((position, this.width(ty)?)),
                _ => undefined("", "an argument is missing, or is not of the type that the format wants"),
            }
        };
        let is_integer: fn(&Type) -> bool = |ty| matches!(ty, Type::Int(_));
        while let Some(byte) = format.next() {
            if byte != b'%' || format.next_if_eq(&b'%').is_some() {
                out.push(byte);
                continue;
            }
            let flags = std::iter::from_fn(|| format.next_if(|it| b"-+ #0".contains(it))).collect();
            let mut it = Conversion { flags, ..Conversion::default() };
            let mut numbers = [None; 2];
            for (number, is_precision) in numbers.iter_mut().zip([false, true]) {
                if is_precision && format.next_if_eq(&b'.').is_none() {
                    break;
                }
                *number = Some(if format.next_if_eq(&b'*').is_some() {
                    let (position, width) = next(self, is_integer)?;
                    signed(self.number(site, position)?, width)
                } else {
                    let digits = std::iter::from_fn(|| format.next_if(u8::is_ascii_digit));
                    digits.fold(0i128, |number, digit| number.saturating_mul(10).saturating_add((digit - b'0').into()))
                });
            }
            it.flags.extend(numbers[0].filter(|&width| width < 0).map(|_| b'-'));
            it.width = index(numbers[0].unwrap_or(0).unsigned_abs());
            it.precision = numbers[1].filter(|&precision| precision >= 0).map(index);
            let size: Vec<_> = std::iter::from_fn(|| format.next_if(|it| b"hlzjtL".contains(it))).collect();
            it.letter = format.next().unwrap_or(0);
            if it.width.max(it.precision.filter(|_| it.letter != b's').unwrap_or(0)) > WIDEST_FIELD {
                return unmodelled("so wide a field in a format");
            }
            out.extend(match it.letter {
                b'd' | b'i' | b'u' | b'x' | b'X' | b'o' | b'c' => {
                    let (position, width) = next(self, is_integer)?;
                    let width = match &size[..] {
                        b"hh" => 8,
                        b"h" => 16,
                        [] => width.min(32),
                        _ => width,
                    };
                    let bits = self.number(site, position)? & ones(width);
                    match it.letter {
                        b'c' => it.pad("", &[low8(bits)], false),
                        b'd' | b'i' => it.integer(signed(bits, width).unsigned_abs(), signed(bits, width) < 0),
                        _ => it.integer(bits, false),
                    }
                }
                b'p' => it.integer(self.number(site, next(self, |ty| matches!(ty, Type::Ptr(_)))?.0)?, false),
                b's' if size.is_empty() => {
                    let (position, _) = next(self, |ty| matches!(ty, Type::Ptr(_)))?;
                    it.pad(
                        "",
                        &self.text(site, position, it.precision.map_or(u64::MAX, |it| it as u64), Some(0))?,
                        false,
                    )
                }
                b'f' | b'F' | b'e' | b'E' | b'g' | b'G' if size != b"L" => {
                    let (position, _) = next(self, |ty| *ty == Type::Float(FloatKind::Double))?;
                    it.float(f64::from_bits(low64(self.number(site, position)?)))
                }
                letter => return unmodelled(format!("`%{}` in a format", letter.escape_ascii())),
            });
            self.reserve(out.len() as u64)?;
        }
        self.spend(out.len() as u64 / 8)?;
        Ok(out)
    }
}
