//! The image files that an interview names.

use std::collections::HashSet;

use crate::document::{NewPath, image_paths_in, move_in};
use crate::review::Format;
use crate::{Entry, Interview, Question};

/// Every attachment and every local image in the Markdown, once each, as it is written there.
pub fn image_paths(interview: &Interview) -> Vec<String> {
    let answers = interview.entries.iter().filter_map(|entry| entry.answer());
    let attached = interview.attachments().chain(answers.flat_map(|answer| &answer.attachments));
    let mut paths: Vec<String> = attached.cloned().collect();

    let mut sources = vec![interview.meta.context.as_ref()];
    for Entry { question, .. } in &interview.entries {
        sources.extend(question.options.iter().map(|choice| choice.preview.as_ref()));
        sources.push(question.introduction());
        let document = question.document().filter(|it| it.format == Format::Markdown);
        sources.push(document.map(|it| &it.source));
    }
    paths.extend(sources.into_iter().flatten().flat_map(|markdown| image_paths_in(markdown)));
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.clone()));
    paths
}

/// Does [`move_in`] to the question's context and to each option's preview.
pub fn move_in_question(question: &mut Question, new_path: NewPath<'_>) {
    for choice in &mut question.options {
        move_in(&mut choice.preview, new_path);
    }
    move_in(&mut question.context, new_path);
}
