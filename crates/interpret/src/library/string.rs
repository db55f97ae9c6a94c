//! `<string.h>`.

use llrefine_ir::Type;

use crate::bits::{low8, low64, ones, wrap};
use crate::calls::site::CallSite;
use crate::machine::Machine;
use crate::memory::Mode;
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Member, Scalar, Unlisted, Value};

const CHAR: Type = Type::Int(8);

fn after(pointer: Member, offset: u64) -> Scalar {
    Member { bits: low64(pointer.bits).wrapping_add(offset).into(), ..pointer }.into()
}

impl<'m> Machine<'m, '_> {
    fn pointer(&mut self, site: &CallSite<'m>, index: usize) -> Result<Member> {
        self.decisive(site.scalar(index), cause("", "the pointer is poison or undef"))
    }

    fn character(&mut self, pointer: Member, offset: u64) -> Result<u8> {
        self.spend(1)?;
        let value = self.read_value(&after(pointer, offset), &CHAR, Mode::PLAIN)?;
        if !value[0].is_plain() && self.world.is_some() {
            // C leaves it undefined, but LLVM's folds take the result to be poison or undef.
            return unmodelled("a library function that reads poison or undef");
        }
        Ok(low8(self.decisive(&value[0], cause("", "a library function reads poison or undef"))?.bits))
    }

    /// Up to `limit` bytes behind an argument, and none from the first `stop` on.
    pub(super) fn text(&mut self, site: &CallSite<'m>, index: usize, limit: u64, stop: Option<u8>) -> Result<Vec<u8>> {
        let (pointer, mut text) = (self.pointer(site, index)?, Vec::new());
        while (text.len() as u64) < limit {
            match self.character(pointer, text.len() as u64)? {
                byte if Some(byte) == stop => break,
                byte => text.push(byte),
            }
        }
        Ok(text)
    }

    pub(super) fn string(&mut self, site: &CallSite<'m>, index: usize) -> Result<Vec<u8>> {
        self.text(site, index, u64::MAX, Some(0))
    }

    /// `memcpy`, `memmove` and `memset`.
    pub(super) fn bulk(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let len = self.length(site.scalar(2))?;
        if len == 0 {
            self.doubt("whether C wants valid pointers with a length of zero")?;
        }
        match site.name() {
            "memset" => self.set_bytes(site.scalar(0), site.scalar(1), len)?,
            name => self.copy_bytes(site.scalar(0), site.scalar(1), len, name == "memmove")?,
        }
        Ok(site.arguments[0].clone())
    }

    pub(super) fn strlen(&mut self, site: &CallSite<'m>) -> Result<Value> {
        Ok(Scalar::from(self.string(site, 0)?.len() as u128 & ones(self.width(site.ty)?)).into())
    }

    /// Only the sign of the result is specified, and of `bcmp` not even that.
    pub(super) fn compare_strings(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let limit = if site.arguments.len() > 2 { self.length(site.scalar(2))? } else { u64::MAX };
        let (is_string, width) = (site.name().starts_with("str"), self.width(site.ty)?);
        let pointers = [self.pointer(site, 0)?, self.pointer(site, 1)?];
        let mut difference = 0;
        for offset in 0..limit {
            let (a, b) = (self.character(pointers[0], offset)?, self.character(pointers[1], offset)?);
            if difference == 0 {
                difference = i128::from(a) - i128::from(b);
            }
            // `memcmp` may read all of both objects.
            if is_string && (difference != 0 || a == 0) {
                break;
            }
        }
        let result = Scalar::from(wrap(difference, width));
        let free = Unlisted::bits(ones(width - u32::from(site.name() != "bcmp")));
        Ok(if difference == 0 { result } else { self.loosen(result, free, "the size of a comparison's result") }.into())
    }

    /// `strcpy` and `strcat`.
    pub(super) fn copy_string(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let start = if site.name() == "strcat" { self.string(site, 0)?.len() as u64 } else { 0 };
        let (to, len) = (after(self.pointer(site, 0)?, start), self.string(site, 1)?.len() as u64);
        self.copy_bytes(&to, site.scalar(1), len + 1, false)?;
        Ok(site.arguments[0].clone())
    }

    /// `strchr` and `memchr`.
    pub(super) fn find_byte(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let (pointer, wanted) = (self.pointer(site, 0)?, low8(self.number(site, 1)?));
        let text = match site.name() {
            "strchr" => [self.string(site, 0)?, vec![0]].concat(),
            _ => {
                let limit = self.length(site.scalar(2))?;
                let before = self.text(site, 0, limit, Some(wanted))?;
                let is_found = (before.len() as u64) < limit;
                before.into_iter().chain(is_found.then_some(wanted)).collect()
            }
        };
        let found = text.iter().position(|&byte| byte == wanted);
        Ok(found.map_or_else(Scalar::default, |offset| after(pointer, offset as u64)).into())
    }
}
