//! The side where the person is.

mod calls;
mod connection;
mod counts;
mod diagnosis;
mod link;
mod machines;
mod outbox;
mod outbox_file;
mod process;
mod replica;
mod state;
mod status;
mod translation;
mod watchers;

pub use self::counts::Counts;
pub use self::machines::{Links, Machines};
pub use self::process::exec_without_terminal;
pub use self::replica::Replica;
pub use self::state::Health;
pub use self::status::StatusFiles;
