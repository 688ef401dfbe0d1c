//! Settings, key bindings, trusted projects and folders.

pub mod keys;
