//! Why an encoding ends early.

/// Why a function was not encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It uses a construct that is not modelled.
    Unsupported {
        /// The construct, in words.
        what: String,
        /// The instruction that has it, and its function.
        place: Option<String>,
    },
    /// An undef set is too large to spell out.
    TooManyUses,
    /// It is too large in this respect.
    Limit(String),
    /// The deadline passed.
    Timeout,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unsupported { what, place: Some(place) } => write!(out, "{what}, in {place}"),
            Self::Unsupported { what, place: None } | Self::Limit(what) => out.write_str(what),
            Self::TooManyUses => out.write_str("too many uses of one undef value meet in one expression"),
            Self::Timeout => out.write_str("timeout"),
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Stop>;

pub(crate) fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported { what: what.into(), place: None })
}
