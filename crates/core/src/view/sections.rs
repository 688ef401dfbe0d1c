//! Questions under their section headings.

use std::collections::HashMap;

use crate::Interview;

/// The heading over questions that name no section.
pub const DEFAULT_SECTION: &str = "General";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Section<'a> {
    /// `None` for questions without a section at the top of the list. Further down they get
    /// [`DEFAULT_SECTION`], or they would seem to belong to the section above.
    pub heading: Option<&'a str>,
    /// Positions in [`Interview::entries`]. Never empty.
    pub positions: Vec<usize>,
}

impl<'a> Section<'a> {
    /// For output in which every section needs a name.
    pub fn name(&self) -> &'a str {
        self.heading.unwrap_or(DEFAULT_SECTION)
    }
}

/// Gathers the questions at `positions` into one section for each name, in order of first use.
/// It suits a live interview, whose questions arrive in any order.
pub fn group_by_section(
    interview: &Interview,
    positions: impl IntoIterator<Item = usize>,
) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut places = HashMap::new();
    for position in positions {
        let name = interview.entries[position].question.section.as_deref();
        let place = *places.entry(name).or_insert_with(|| start(&mut sections, name));
        sections[place].positions.push(position);
    }
    sections
}

/// Keeps the questions at `positions` in order, and starts a section wherever the name changes.
/// It suits questions that are answered in the asker's order.
pub fn split_by_section(
    interview: &Interview,
    positions: impl IntoIterator<Item = usize>,
) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let (mut current, mut place) = (None, 0);
    for position in positions {
        let name = interview.entries[position].question.section.as_deref();
        if current.replace(name) != Some(name) {
            place = start(&mut sections, name);
        }
        sections[place].positions.push(position);
    }
    sections
}

/// Appends an empty section, and returns its index.
fn start<'a>(sections: &mut Vec<Section<'a>>, name: Option<&'a str>) -> usize {
    let heading = if sections.is_empty() { name } else { name.or(Some(DEFAULT_SECTION)) };
    sections.push(Section { heading, positions: Vec::new() });
    sections.len() - 1
}
