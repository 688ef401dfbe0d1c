//! Why a block cannot be drawn.

/// Each message completes a sentence such as "Cannot draw this chart: …".
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum DrawError {
    #[error("it takes too long")]
    TimedOut,
    #[error("the library that draws it failed")]
    Panicked,
    #[cfg(not(all(feature = "diagrams", feature = "highlighting")))]
    #[error("this build has no {0}")]
    MissingFeature(&'static str),
    #[cfg(feature = "highlighting")]
    #[error("the language is unknown")]
    UnknownLanguage,
    #[cfg(feature = "diagrams")]
    #[error("it is too large")]
    TooLarge,
    #[cfg(feature = "diagrams")]
    #[error("it is not Mermaid")]
    NotMermaid,
    #[cfg(feature = "diagrams")]
    #[error("it has a mistake, or only a browser can draw its kind")]
    NotDrawn,
    #[error("not JSON: {0}")]
    NotJson(String),
    #[error("it has no data.datasets")]
    NoDatasets,
    #[error("it has no values")]
    NoValues,
    #[error("it has more than 20,000 values")]
    TooManyValues,
}
