//! The agents that Querent works with. Each transport frames calls for the engine in
//! `querent_asking`, and puts its deliveries into words. [`table`] describes each host.

mod claude_transcript;
pub mod hooks;
mod images;
pub mod mcp;
pub mod pi;
pub mod setup;
pub mod shell;
pub mod table;
mod wording;
