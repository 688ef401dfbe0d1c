//! Snapshots: an interview as a page that reads anywhere and can be asked again.
