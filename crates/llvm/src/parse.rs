//! From bytes to a module that LLVM has verified, by way of a translation if they are in a later release's syntax.

use inkwell::context::Context;
use inkwell::module::Module;

use crate::error::Error;
use crate::ffi;
use crate::newer::{Leniency, Translation, newer_syntax};

/// How the verifier's complaints about the signature of an intrinsic start.
const SIGNATURE_COMPLAINTS: [&str; 2] = ["Intrinsic has incorrect", "immarg operand has non-immediate"];
/// Each intrinsic whose signature has changed costs one more reading.
const MOST_CHANGED_INTRINSICS: usize = 16;

pub struct Parsed<'m> {
    pub module: Module<'m>,
    pub translation: Option<Translation>,
}

impl Parsed<'_> {
    /// Printed text, in the user's syntax.
    pub fn restore(&self, printed: String) -> String {
        self.translation.as_ref().map(|it| it.restore(&printed)).unwrap_or(printed)
    }
}

enum Refusal {
    Syntax(String),
    /// The name of a broken function, and the verifier's complaints.
    Invalid(Option<Vec<u8>>, String),
}

fn verified<'m>(context: &'m Context, bytes: &[u8], look: &mut impl FnMut(&Module<'m>)) -> Result<Module<'m>, Refusal> {
    let module = ffi::parse(context, bytes).map_err(Refusal::Syntax)?;
    look(&module);
    module.strip_debug_info();
    if let Err(message) = module.verify() {
        let function = ffi::functions(&module).find(|function| function.is_broken()).map(|it| it.name().to_vec());
        return Err(Refusal::Invalid(function, message.to_string_lossy().into_owned()));
    }
    Ok(module)
}

/// `look` sees the module before it loses its debug information. Each try has a context of its own, in which the names
/// of types are still free.
pub fn parse<'m>(
    contexts: &'m typed_arena::Arena<Context>,
    bytes: &[u8],
    name: &str,
    mut look: impl FnMut(&Module<'m>),
) -> Result<(&'m Context, Parsed<'m>), Error> {
    if bytes.trim_ascii().is_empty() {
        return Err(Error::whole(name, "the file is empty".to_owned()));
    }
    let (mut leniency, mut translation) = (Leniency::default(), None::<Translation>);
    loop {
        let (context, text) = (&*contexts.alloc(Context::create()), translation.as_ref().map_or(bytes, |it| &it.bytes));
        let refusal = match verified(context, text, &mut look) {
            Ok(module) => return Ok((context, Parsed { module, translation })),
            Err(refusal) => refusal,
        };
        let is_text = !bytes.starts_with(b"BC") && !bytes.starts_with(b"\xde\xc0");
        let tries_again = is_text && (relax(&mut leniency, &refusal, bytes) || translation.is_none());
        match tries_again.then(|| Translation::new(bytes, &leniency)).flatten() {
            Some(next) => translation = Some(next),
            None => return Err(error(refusal, translation.as_ref(), bytes, name)),
        }
    }
}

/// Gives up what LLVM 22 has refused, if a later release may well have written it. Returns whether that is news.
fn relax(leniency: &mut Leniency, refusal: &Refusal, bytes: &[u8]) -> bool {
    match refusal {
        Refusal::Syntax(diagnostic) => {
            let is_about_debugging =
                diagnostic.lines().nth(1).is_some_and(|line| line.contains("!DI") || line.contains("#dbg_"));
            is_about_debugging && !std::mem::replace(&mut leniency.drops_debug_information, true)
        }
        Refusal::Invalid(_, complaints) => {
            let intrinsic = crate::newer::tokens::lex(complaints).find(|it| it.text.starts_with("@llvm."));
            SIGNATURE_COMPLAINTS.iter().any(|start| complaints.starts_with(start))
                && leniency.hidden_intrinsics.len() < MOST_CHANGED_INTRINSICS
                && newer_syntax(&String::from_utf8_lossy(bytes)).is_some()
                && intrinsic.is_some_and(|it| leniency.hidden_intrinsics.insert(it.text.to_owned()))
        }
    }
}

/// An error that shows the user's own text.
fn error(refusal: Refusal, translation: Option<&Translation>, bytes: &[u8], name: &str) -> Error {
    let restore = |text: &str| translation.map_or_else(|| text.to_owned(), |it| it.restore(text));
    match refusal {
        Refusal::Invalid(function, complaints) => {
            Error::invalid(name, bytes, function.as_deref(), &restore(&complaints))
        }
        Refusal::Syntax(diagnostic) => {
            let moved = translation.and_then(|it| in_input(it, &diagnostic, bytes));
            Error::syntax(name, bytes, &moved.unwrap_or(diagnostic))
        }
    }
}

/// The parser's diagnostic about a translation, as if it were about the input.
fn in_input(translation: &Translation, diagnostic: &str, bytes: &[u8]) -> Option<String> {
    let (place, cause) = diagnostic.lines().next()?.split_once(": error: ")?;
    let mut numbers = place.split(':').filter_map(|part| part.parse::<usize>().ok());
    let (line, column) = (numbers.next()?.checked_sub(1)?, numbers.next()?.checked_sub(1)?);
    let lines = translation.bytes.split_inclusive(|&byte| byte == b'\n');
    let (before, after) =
        bytes.split_at(translation.origin(lines.take(line).map(<[u8]>::len).sum::<usize>() + column).min(bytes.len()));
    let start = before.rsplit(|&byte| byte == b'\n').next()?;
    let excerpt = [start, after.split(|byte| b"\r\n".contains(byte)).next()?].concat();
    let (line, column) = (before.iter().filter(|&&byte| byte == b'\n').count() + 1, start.len() + 1);
    let (cause, excerpt) = (translation.restore(cause), String::from_utf8_lossy(&excerpt).replace('\t', " "));
    Some(format!(":{line}:{column}: error: {cause}\n{excerpt}\n{:>column$}", "^"))
}
