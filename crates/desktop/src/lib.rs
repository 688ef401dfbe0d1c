//! What Querent does on the person's machine to reach them. Nothing here decides when.

pub mod alerts;
pub mod browser;
pub mod clipboard;
mod detached;
mod display;
pub mod tmux;
