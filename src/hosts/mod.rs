//! The agents that Querent lives inside.

pub mod pi;
