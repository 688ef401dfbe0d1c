//! What a digit means in a list of options.

use crate::document::unstyled;
use crate::{Question, text};

impl Question {
    /// Whether its rows carry numbers. They do not where a label is itself a number, since a digit
    /// would then have two meanings.
    pub fn has_row_numbers(&self) -> bool {
        self.numeric_labels().next().is_none()
    }

    /// The labels that are numbers, each after its option's position. Where there are any, digits
    /// match these and not the rows.
    pub fn numeric_labels(&self) -> impl Iterator<Item = (usize, String)> {
        let labels = self.choices().iter().map(|choice| in_ascii(&unstyled(&choice.label)));
        labels.enumerate().filter(|(_, label)| is_number(label))
    }

    /// The option whose label is the number that was typed.
    pub fn option_labelled(&self, typed: &str) -> Option<usize> {
        let typed = in_ascii(typed);
        self.numeric_labels().find(|(_, label)| *label == typed).map(|(position, _)| position)
    }

    /// Whether more digits could make `typed` a label, as with `1` where there is a `16`.
    pub fn has_label_continuing(&self, typed: &str) -> bool {
        let typed = in_ascii(typed);
        self.numeric_labels().any(|(_, label)| label != typed && label.starts_with(&typed))
    }
}

fn in_ascii(text: &str) -> String {
    text.trim().chars().map(text::half_width).collect()
}

/// Such as `8`, `-1`, `0.5`, `1,000` or `3.11.2`.
fn is_number(label: &str) -> bool {
    let mut groups = label.strip_prefix(['-', '+']).unwrap_or(label).split(['.', ',']);
    groups.all(|group| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit()))
}
