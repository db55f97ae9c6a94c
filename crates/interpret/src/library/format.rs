//! One conversion of a `printf` format, apart from where its arguments come from.

/// The longest field or precision.
pub(super) const WIDEST_FIELD: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Conversion {
    pub flags: Vec<u8>,
    pub width: usize,
    pub precision: Option<usize>,
    pub letter: u8,
}

impl Conversion {
    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        match () {
            () if is_negative => "-",
            () if self.has(b'+') => "+",
            () if self.has(b' ') => " ",
            () => "",
        }
    }

    /// Fills the field. Zeros go between the prefix and the body.
    pub fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool) -> Vec<u8> {
        let (prefix, missing) = (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        match () {
            () if self.has(b'-') => [prefix, body, &vec![b' '; missing]].concat(),
            () if self.has(b'0') && may_use_zeros => [prefix, &vec![b'0'; missing], body].concat(),
            () => [&vec![b' '; missing], prefix, body].concat(),
        }
    }

    pub fn integer(&self, magnitude: u128, is_negative: bool) -> Vec<u8> {
        let is_marked = self.has(b'#') && magnitude != 0;
        let (prefix, digits) = match self.letter {
            b'x' | b'p' => (if is_marked || self.letter == b'p' { "0x" } else { "" }, format!("{magnitude:x}")),
            b'X' => (if is_marked { "0X" } else { "" }, format!("{magnitude:X}")),
            b'o' => ("", format!("{}{magnitude:o}", if is_marked { "0" } else { "" })),
            b'u' => ("", magnitude.to_string()),
            _ => (self.sign(is_negative), magnitude.to_string()),
        };
        let digits = format!("{:0>1$}", if magnitude == 0 { "" } else { &digits }, self.precision.unwrap_or(1));
        self.pad(prefix, digits.as_bytes(), self.precision.is_none())
    }

    pub fn float(&self, value: f64) -> Vec<u8> {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let scientific = |digits: usize| {
            let text = format!("{size:.digits$e}");
            let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
            (mantissa.to_owned(), exponent.parse::<isize>().unwrap_or_default())
        };
        let suffix = |exponent: isize| format!("e{exponent:+03}");
        let (mut mantissa, suffix) = match self.letter.to_ascii_lowercase() {
            _ if !value.is_finite() => ((if value.is_nan() { "nan" } else { "inf" }).to_owned(), String::new()),
            b'f' => (format!("{size:.precision$}"), String::new()),
            b'e' => (scientific(precision).0, suffix(scientific(precision).1)),
            _ => {
                let digits = precision.max(1) - 1;
                let (mantissa, exponent) = scientific(digits);
                match digits.checked_add_signed(-exponent).filter(|_| exponent >= -4) {
                    Some(decimals) => (format!("{size:.decimals$}"), String::new()),
                    None => (mantissa, suffix(exponent)),
                }
            }
        };
        if self.has(b'#') && value.is_finite() && !mantissa.contains('.') {
            mantissa.push('.');
        } else if self.letter.eq_ignore_ascii_case(&b'g') && !self.has(b'#') && mantissa.contains('.') {
            mantissa = mantissa.trim_end_matches('0').trim_end_matches('.').to_owned();
        }
        let text =
            if self.letter.is_ascii_uppercase() { (mantissa + &suffix).to_uppercase() } else { mantissa + &suffix };
        self.pad(self.sign(value.is_sign_negative()), text.as_bytes(), value.is_finite())
    }
}
