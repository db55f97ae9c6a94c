//! The names that C++ and Rust programmers know their functions by.

use cpp_demangle::{DemangleOptions, Symbol};

/// A mangled name in full, and for C++ also without its parameters. Any other name has no spellings.
pub fn spellings(name: &str) -> Vec<String> {
    // Rust's older names are valid C++ names too, but end with a hash.
    if let Ok(rust) = rustc_demangle::try_demangle(name)
        && (name.starts_with("_R") || format!("{rust:#}") != rust.to_string())
    {
        return vec![format!("{rust:#}")];
    }
    if !name.starts_with("_Z") {
        return Vec::new();
    }
    let options = [DemangleOptions::new(), DemangleOptions::new().no_params().no_return_type()];
    let symbol = Symbol::new(name).ok();
    options.iter().filter_map(|options| symbol.as_ref()?.demangle_with_options(options).ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_has_its_spellings() {
        assert_eq!(spellings("_ZN3geo4areaEii"), ["geo::area(int, int)", "geo::area"]);
        assert_eq!(spellings("_ZN8httparse11parse_token17hee3a6b307786aaa1E"), ["httparse::parse_token"]);
        assert!(["f", "i", "_Z", "main"].iter().all(|name| spellings(name).is_empty()));
    }
}
