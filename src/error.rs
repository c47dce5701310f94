use std::fmt;

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an input was refused. The message names the input and never quotes a private value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    out_of_range: bool,
}

impl Error {
    /// The input has the wrong type or shape.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self { message: message.into(), out_of_range: false }
    }

    /// The input has the right type, but passes a bound or a limit.
    pub fn out_of_range(message: impl Into<String>) -> Self {
        Self { message: message.into(), out_of_range: true }
    }

    /// Whether this was made by [`Error::out_of_range`].
    pub fn is_out_of_range(&self) -> bool {
        self.out_of_range
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
