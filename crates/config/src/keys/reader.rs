//! The reader's own keys. While it is open they come before all others, and elsewhere they are free.

use self::ReaderAction::{DeleteComment, Extend, Go, Search, Select, Verdict};
use super::{Binding, bind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReaderAction {
    Verdict,
    Search,
    /// In this direction: 1 is on, and -1 is back.
    Go(Target, isize),
    Select,
    Extend(isize),
    DeleteComment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Match,
    /// A heading, or a hunk.
    Section,
    File,
    Comment,
    /// Since the last round.
    Change,
}

pub const READER_BINDINGS: &[Binding<ReaderAction>] = &[
    bind(Verdict, "verdict", &["tab"], "go to the verdict"),
    bind(Search, "search", &["/"], "search"),
    bind(Go(Target::Match, 1), "next_match", &["ctrl+f", "f3"], "next match"),
    bind(Go(Target::Match, -1), "previous_match", &["ctrl+b", "shift+f3"], "previous match"),
    bind(Go(Target::Section, 1), "next_section", &["]"], "next heading or hunk"),
    bind(Go(Target::Section, -1), "previous_section", &["["], "previous heading or hunk"),
    bind(Go(Target::File, 1), "next_file", &["}"], "next file"),
    bind(Go(Target::File, -1), "previous_file", &["{"], "previous file"),
    bind(Go(Target::Comment, 1), "next_comment", &[">"], "next comment"),
    bind(Go(Target::Comment, -1), "previous_comment", &["<"], "previous comment"),
    bind(Go(Target::Change, 1), "next_change", &[")"], "next change since the last round"),
    bind(Go(Target::Change, -1), "previous_change", &["("], "previous change"),
    bind(Select, "select", &["space"], "start or drop a range of lines"),
    bind(Extend(1), "select_down", &["shift+down"], "extend the range down"),
    bind(Extend(-1), "select_up", &["shift+up"], "extend the range up"),
    bind(DeleteComment, "delete_comment", &["delete"], "delete the comment on this line"),
];
