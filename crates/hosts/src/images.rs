//! Attachments as a model gets them.

use base64::prelude::{BASE64_STANDARD, Engine};
use querent_core::{AnswerReport, CorrectionReport, image, limits};
use querent_system::{OrLog, files};
use serde::Serialize;

/// An attachment, which the model gets to see and not only to read the path of.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Image {
    /// In Base64.
    pub data: String,
    pub mime_type: String,
}

/// An image that cannot be read any more is still named by its path in the text.
pub fn images<'a>(answers: impl IntoIterator<Item = &'a AnswerReport>) -> Vec<Image> {
    let load = |path: &String| {
        let bytes =
            files::read_up_to(path.as_ref(), limits::IMAGE_BYTES).or_log("read an attachment")?;
        let mime_type = image::check(&bytes).ok()?.media_type.to_owned();
        Some(Image { data: BASE64_STANDARD.encode(bytes), mime_type })
    };
    answers.into_iter().flat_map(|answer| &answer.content.attachments).filter_map(load).collect()
}

pub fn corrected_images(correction: &CorrectionReport) -> Vec<Image> {
    images(correction.answers.iter().map(|it| &it.answer))
}
