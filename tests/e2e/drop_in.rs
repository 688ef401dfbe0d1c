//! Standing in for the replaced tools.

mod formats;
