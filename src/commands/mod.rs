//! One module for each command, or for a few that belong together.

pub mod answer;
mod answer_secrets;
pub mod ask;
pub mod config;
pub mod devices;
pub mod doctor;
pub mod events;
pub mod export;
pub mod forget;
pub mod form;
pub mod inbox;
pub mod install;
pub mod list;
pub mod log;
pub mod remote;
pub mod review;
pub mod script;
pub mod status;
pub mod wait;
