//! The list of pending interviews.
