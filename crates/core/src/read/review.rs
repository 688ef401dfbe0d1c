//! Reading a review's document, and the `file` of any other question.

use super::fields::{Field, Fields};
use super::names::{self, normalise};
use crate::review::Review;
use crate::{Kind, Question};

/// Where a call puts the document's text, besides `context`.
const DOCUMENT: names::Names = &["document", "plan", "diff", "patch", "code", "markdown"];
const FILE: names::Names = &["file", "filepath", "path", "planfile", "planfilepath"];
/// Labels of options that only repeat the two verdicts.
const VERDICTS: names::Names =
    &["approve", "approved", "accept", "yes", "requestchanges", "reject", "revise", "no"];

/// Call it once the type is known. A question with a `file` and nothing to say otherwise is a review.
pub fn read(fields: &mut Fields<'_>, question: &mut Question, has_type: bool) {
    let is_review = question.kind == Kind::Review
        || !has_type && question.kind == Kind::Text && fields.has(&["file"]);
    if !is_review {
        return name_file(fields.take(&["file"]), question);
    }
    let file = fields.take(FILE).and_then(Field::code).map(|file| file.trim().to_owned());
    let mut review = Review::of_file(file);
    if review.file.is_none()
        && let Some(text) = fields.take(DOCUMENT).and_then(Field::code)
    {
        review.set_copy(&text);
    }
    if review.file.is_none() && review.copy.is_none() && question.context.is_none() {
        let why = "missing; a review needs \"file\", or the document itself in \"context\"";
        fields.findings().problem(&fields.path_of("file"), why);
    }
    for name in [names::RECOMMENDED, names::DEFAULT] {
        if let Some(field) = fields.take(name) {
            field.repair("ignored; a review suggests no verdict");
        }
    }
    (question.kind, question.review, question.allow_other) = (Kind::Review, review, false);
}

/// Whether a review's options can be left out, because it has the same ones built in.
pub fn are_verdicts(question: &Question) -> bool {
    question.options.iter().all(|choice| {
        VERDICTS.contains(&normalise(&choice.label).as_str()) && choice.preview.is_none()
    })
}

fn name_file(field: Option<Field<'_>>, question: &mut Question) {
    let Some(field) = field else { return };
    field.repair("only its name is shown; the type review shows a file's text");
    if let Some(file) = field.code() {
        let named =
            format!("File: {}", crate::text::literal_markdown(&crate::text::one_line(&file)));
        let parts: Vec<String> = question.context.take().into_iter().chain([named]).collect();
        question.context = Some(parts.join("\n\n"));
    }
}
