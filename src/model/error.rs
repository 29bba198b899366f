//! Why something could not be done.

/// Why something could not be done. The message names the cause and, where there is one, the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scenario, or a world under construction, is not valid.
    #[error("{0}")]
    Scenario(String),
    /// A command or a request cannot take effect. Nothing has changed.
    #[error("{0}")]
    Refused(String),
    /// A run to rest was asked of a world that will never rest.
    #[error("this world never comes to rest: {0}; give it an end time (`until`, or `--until`)")]
    Endless(String),
    /// A contact or a force has gone beyond what double precision can resolve.
    #[error("{0}")]
    Imprecise(String),
    /// A bond has grown too stiff for the field's step.
    #[error("{0}")]
    Unstable(String),
    /// A law or a formula gave a value that is not finite, or the clock cannot advance.
    #[error("{0}")]
    Numeric(String),
    /// A recording cannot be read.
    #[error("{0}")]
    Recording(String),
    /// A file could not be read or written.
    #[error("{0}")]
    Io(String),
}
