//! What Querent does on the person's machine to reach them. Nothing here decides when.

pub mod alerts;
pub mod browser;
pub mod clipboard;
pub mod detached;
pub mod devices;
mod display;
pub mod tmux;
mod web_folder;
